#include "tools/clinspect/stats/print.h"

static void write_table(const struct stats *stats, enum stats_table which, uint64_t top,
                        struct clc_json *json)
{
    static const char *const keys[] = {
        [STATS_KERNELS] = "kernels",           [STATS_OPERATORS] = "operators",
        [STATS_FUNCTIONS] = "functions",       [STATS_COPIES] = "copies",
        [STATS_MARKERS] = "markers",           [STATS_DEVICE_CALLERS] = "device_callers",
        [STATS_HOST_CALLERS] = "host_callers", [STATS_IDLE_CALLERS] = "idle_callers",
        [STATS_DEVICE_PATHS] = "device_paths", [STATS_HOST_PATHS] = "host_paths",
        [STATS_IDLE_PATHS] = "idle_paths",     [STATS_OVERHEAD] = "overhead",
    };
    const struct clc_dictionary *table = &stats->tables[which];
    clc_json_begin_array(json, keys[which]);
    for (size_t i = 0; i < stats_rows(table->count, top); i++) {
        const struct total *total = clc_dictionary_at(table, i);
        clc_json_begin_object(json, NULL);
        clc_json_string(json, "name", total_name(total));
        total_write_json(json, total);
        if (which <= STATS_OPERATORS)
            total_write_choice(json, total);
        else if (which == STATS_COPIES)
            clc_json_unsigned(json, "bytes", total->bytes);
        else if (which == STATS_MARKERS)
            clc_json_unsigned(json, "device_ns", total->device_ns);
        clc_json_end_object(json);
    }
    clc_json_end_array(json);
}

static void write_functions(const struct clc_dictionary *times, uint64_t top, struct clc_json *json)
{
    clc_json_begin_array(json, "host_functions");
    for (size_t i = 0; i < stats_rows(times->count, top); i++) {
        const struct function_time *time = clc_dictionary_at(times, i);
        clc_json_begin_object(json, NULL);
        clc_json_string(json, "name", clc_dictionary_key(time));
        clc_json_unsigned(json, "self_ns", time->self_ns);
        clc_json_unsigned(json, "total_ns", time->total_ns);
        clc_json_end_object(json);
    }
    clc_json_end_array(json);
}

static void write_finding(const struct finding *finding, struct clc_json *json)
{
    struct clc_buffer message = {0};
    finding_describe(finding, &message);
    clc_json_begin_object(json, NULL);
    clc_json_string(json, "kind", finding_name(finding));
    clc_json_string(json, "subject", finding->subject);
    clc_json_string(json, "place", finding->place);
    clc_json_unsigned(json, "count", finding->count);
    clc_json_unsigned(json, "bytes", finding->bytes);
    clc_json_unsigned(json, "total_ns", finding->ns);
    clc_json_unsigned(json, "process", finding->process);
    clc_json_unsigned(json, "call", finding->call);
    if (finding->kind == FINDING_NO_EFFECT)
        clc_json_unsigned(json, "launch", finding->launch);
    clc_json_string(json, "message", clc_buffer_text(&message));
    clc_json_end_object(json);
    clc_buffer_free(&message);
}

void stats_write_json(const struct stats *stats, uint64_t top, struct clc_json *json)
{
    clc_json_unsigned(json, "run_ns", stats->run_ns);
    clc_json_unsigned(json, "device_busy_ns", stats->busy_ns);
    clc_json_unsigned(json, "device_idle_ns", stats->idle_ns);
    clc_json_unsigned(json, "untimed", stats->untimed);
    clc_json_unsigned(json, "waiting_ns", stats->waiting_ns);
    clc_json_unsigned(json, "overhead_ns", stats->overhead_ns);
    for (enum stats_table which = 0; which < STATS_TABLE_COUNT; which++)
        write_table(stats, which, top, json);
    clc_json_unsigned(json, "sampled_ns", stats->sampled.ns);
    write_functions(&stats->sampled.times, top, json);
    clc_json_begin_array(json, "idle_gaps");
    for (size_t i = 0; i < LONGEST_GAPS && stats->gaps[i].ns; i++) {
        clc_json_begin_object(json, NULL);
        clc_json_unsigned(json, "process", stats->gaps[i].process);
        clc_json_unsigned(json, "at_ns", stats->gaps[i].start_ns);
        clc_json_unsigned(json, "duration_ns", stats->gaps[i].ns);
        clc_json_end_object(json);
    }
    clc_json_end_array(json);
    clc_json_begin_array(json, "waste");
    for (size_t i = 0; i < stats_rows(stats->waste.findings.count, top); i++)
        write_finding(clc_dictionary_at(&stats->waste.findings, i), json);
    clc_json_end_array(json);
}
