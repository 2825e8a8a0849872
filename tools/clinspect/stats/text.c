#include "base/text/escape.h"
#include "base/text/human.h"
#include "base/text/kernel_name.h"
#include "tools/clinspect/stats/print.h"
#include "tools/common/table.h"

#include <inttypes.h>
#include <string.h>

static clc_status end_table(struct clc_table *table, size_t count, uint64_t top)
{
    CLC_TRY(clc_table_end(table));
    if (stats_rows(count, top) < count)
        printf("  and %zu more; --top 0 shows them\n", count - stats_rows(count, top));
    return clc_ok();
}

static void time_cell(struct clc_table *table, bool known, uint64_t ns)
{
    clc_table_cell(table, "%s", known ? clc_human_duration(ns).text : "-");
}

static void print_total(struct clc_table *table, const struct total *total, uint64_t sum,
                        bool kernel)
{
    time_cell(table, total->timed, total->ns);
    clc_table_cell(table, total->timed ? "%.1f%%" : "-", percent(total->ns, sum));
    clc_table_cell(table, "%s", clc_human_count(total->count).text);
    time_cell(table, total->timed, total_mean(total));
    time_cell(table, total->timed, total->min_ns);
    time_cell(table, total->timed, total->max_ns);
    clc_table_cell(table, "%s", clc_human_size(total->bytes).text);
    double rate = total->ns && total->timed == total->count
                      ? (double)total->bytes * 1e9 / (double)total->ns
                      : 0;
    clc_table_cell(table, "%s%s",
                   rate >= 1 && rate < 1e18 ? clc_human_size((uint64_t)rate).text : "-",
                   rate >= 1 && rate < 1e18 ? "/s" : "");
    time_cell(table, total->device_ns, total->device_ns);
    clc_table_cell(table, "%u", total->choice.process);
    clc_table_cell(table, "%" PRIu64, total->choice.id);
    clc_table_cell(table, "%s",
                   kernel ? clc_human_kernel(total_name(total)).text : total_name(total));
}

static clc_status print_table(const struct stats *stats, enum stats_table which, uint64_t top,
                              bool several_processes)
{
    static const struct {
        const char *title, *count, *name;
    } words[] = {
        [STATS_KERNELS] = {"Kernels", "Launches", "Kernel"},
        [STATS_OPERATORS] = {"Operators", "Launches", "Operator"},
        [STATS_FUNCTIONS] = {"API functions", "Calls", "Function"},
        [STATS_COPIES] = {"Copies", "Count", "Direction"},
        [STATS_MARKERS] = {"Markers", "Count", "Marker"},
        [STATS_DEVICE_CALLERS] = {"Device time by call path", "Count", "Call path"},
        [STATS_HOST_CALLERS] = {"Host time by call path", "Samples", "Call path"},
        [STATS_IDLE_CALLERS] = {"Host time while the device was idle", "Samples", "Call path"},
    };
    const struct clc_dictionary *totals = &stats->tables[which];
    bool is_path = which >= STATS_DEVICE_CALLERS;
    const struct clc_column columns[] = {
        {"Total", true, false},
        {"Share", true, false},
        {words[which].count, true, false},
        {"Mean", true, is_path},
        {"Min", true, is_path},
        {"Max", true, is_path},
        {"Bytes", true, which != STATS_COPIES},
        {"Rate", true, which != STATS_COPIES},
        {"In kernels", true, which != STATS_MARKERS},
        {"Process", true, which > STATS_OPERATORS || !several_processes},
        {"Look at", true, which > STATS_OPERATORS},
        {words[which].name, false, false},
    };
    struct clc_table table = CLC_TABLE(columns, 2);
    if (totals->count == 0)
        return clc_ok();
    clc_print_heading(words[which].title);
    /* Ranges nest, so their times do not add up. */
    uint64_t sum = which == STATS_MARKERS ? stats->run_ns : totals_sum(totals);
    for (size_t i = 0; i < stats_rows(totals->count, top); i++)
        print_total(&table, clc_dictionary_at(totals, i), sum, which == STATS_KERNELS);
    return end_table(&table, totals->count, top);
}

static clc_status print_functions(const struct functions *sampled, uint64_t top)
{
    static const struct clc_column columns[] = {
        {"Self", true, false},  {"Share", true, false}, {"Total", true, false},
        {"Share", true, false}, {.title = "Function"},
    };
    struct clc_table table = CLC_TABLE(columns, 2);
    if (sampled->times.count == 0)
        return clc_ok();
    clc_print_heading("Host time by function");
    for (size_t i = 0; i < stats_rows(sampled->times.count, top); i++) {
        const struct function_time *time = clc_dictionary_at(&sampled->times, i);
        time_cell(&table, time->self_ns, time->self_ns);
        clc_table_cell(&table, "%.1f%%", percent(time->self_ns, sampled->ns));
        time_cell(&table, true, time->total_ns);
        clc_table_cell(&table, "%.1f%%", percent(time->total_ns, sampled->ns));
        clc_table_cell(&table, "%s", (const char *)clc_dictionary_key(time));
    }
    return end_table(&table, sampled->times.count, top);
}

static void print_finding(struct clc_table *table, const struct finding *finding)
{
    struct clc_buffer message = {0};
    finding_describe(finding, &message);
    time_cell(table, finding->ns, finding->ns);
    clc_table_cell(table, "%s", finding->bytes ? clc_human_size(finding->bytes).text : "-");
    clc_table_cell(table, "%u", finding->process);
    if (finding->kind == FINDING_NO_EFFECT)
        clc_table_cell(table, "launch %" PRIu64, finding->launch);
    else
        clc_table_cell(table, "call %" PRIu64, finding->call);
    clc_table_cell(table, "%s%s%s", finding->place ? finding->place : "",
                   finding->place ? ": " : "", clc_buffer_text(&message));
    clc_buffer_free(&message);
}

static clc_status print_waste(const struct stats *stats, uint64_t top, bool several_processes)
{
    const struct clc_dictionary *findings = &stats->waste.findings;
    const struct clc_column columns[] = {
        {"Time", true, false}, {"Bytes", true, false}, {"Process", true, !several_processes},
        {.title = "First"},    {.title = "Finding"},
    };
    struct clc_table table = CLC_TABLE(columns, 2);
    clc_print_heading("Waste");
    if (findings->count == 0)
        printf("  none found\n");
    for (size_t i = 0; i < stats_rows(findings->count, top); i++)
        print_finding(&table, clc_dictionary_at(findings, i));
    return end_table(&table, findings->count, top);
}

static const char *how_to_avoid(const struct stats *stats, const char *activity)
{
    if (strstr(activity, "binaries"))
        return "; --binaries none avoids it";
    if (strstr(activity, "call path"))
        return "; only --call-paths needs it";
    return stats->with_memory ? "; --memory none takes the least" : "";
}

static void print_overhead(const struct stats *stats)
{
    const struct total *most = clc_dictionary_at(&stats->tables[STATS_OVERHEAD], 0);
    printf("Capture took %s, which widens the gaps. %.0f%% of it is '",
           clc_human_duration(stats->overhead_ns).text, percent(most->ns, stats->overhead_ns));
    clc_write_escaped(stdout, CLC_ESCAPE_LINE, total_name(most));
    printf("'%s\n", how_to_avoid(stats, total_name(most)));
}

static void print_overview(const struct stats *stats, bool several_processes)
{
    printf("Run          %s\n", clc_human_duration(stats->run_ns).text);
    bool known = stats->busy_ns || !stats->untimed;
    printf("Device busy  %s", known ? clc_human_duration(stats->busy_ns).text : "unknown");
    if (stats->untimed)
        printf("; %s no device times",
               clc_human_plural(stats->untimed, "command has", "commands have").text);
    printf("\nDevice idle  %s between commands",
           known ? clc_human_duration(stats->idle_ns).text : "unknown");
    for (size_t i = 0; i < 3 && stats->gaps[i].ns; i++) {
        printf("%s %s at %s",
               i ? "," : "; longest gaps:", clc_human_duration(stats->gaps[i].ns).text,
               clc_human_duration(stats->gaps[i].start_ns).text);
        if (several_processes)
            printf(" (process %u)", stats->gaps[i].process);
    }
    printf("\nHost waited  %s for the device\n", clc_human_duration(stats->waiting_ns).text);
    if (stats->overhead_ns)
        print_overhead(stats);
}

clc_status stats_print(const struct stats *stats, uint64_t top, bool several_processes)
{
    print_overview(stats, several_processes);
    for (enum stats_table which = 0; which <= STATS_IDLE_CALLERS; which++)
        CLC_TRY(print_table(stats, which, top, several_processes));
    CLC_TRY(print_functions(&stats->sampled, top));
    return print_waste(stats, top, several_processes);
}
