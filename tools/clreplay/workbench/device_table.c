/* Presents, by kernel, how each later device differs from the first. */
#include "tools/clreplay/workbench/device_contrast.h"

#include "base/text/escape.h"
#include "tools/clreplay/workbench.h"
#include "tools/common/table.h"

#include <inttypes.h>
#include <math.h>

static const char *const results[] = {
    [CONTRAST_SAME] = "same",   [CONTRAST_UNKNOWN] = "unknown", [CONTRAST_VARIES] = "varies",
    [CONTRAST_FIXED] = "fixed", [CONTRAST_CHANGED] = "changed", [CONTRAST_BROKEN] = "broken",
    [CONTRAST_FAILS] = "fails"};

static const char *time_word(const struct contrast_times *times)
{
    static const char *const words[] = {
        [CLC_CHANGE_NONE] = "same", [CLC_CHANGE_FASTER] = "faster", [CLC_CHANGE_SLOWER] = "slower"};
    return times->speedup.bounded ? words[times->change] : "unknown";
}

static void write_kernel(const struct lane *lane, const struct contrast *kernel,
                         const struct contrast_times *times, struct clc_json *json)
{
    clc_json_begin_object(json, NULL);
    clc_json_string(json, "kernel", clc_dictionary_key(kernel));
    clc_json_string(json, "device", lane->clreplay.session.device);
    clc_json_unsigned(json, "launches", kernel->launches);
    clc_json_string(json, "result", results[kernel->result]);
    if (kernel->result != CONTRAST_SAME) {
        clc_json_unsigned(json, "affected", kernel->affected);
        clc_json_begin_object(json, "first");
        clc_json_unsigned(json, "process", kernel->process);
        clc_json_unsigned(json, "id", kernel->id);
        clc_json_end_object(json);
    }
    clc_json_string(json, "remark", kernel->remark);
    clc_json_string(json, "time", time_word(times));
    clc_json_unsigned(json, "timed", kernel->timed);
    if (kernel->timed) {
        clc_json_unsigned(json, "before_ns", (uint64_t)llround(times->first.median));
        clc_json_unsigned(json, "after_ns", (uint64_t)llround(times->own.median));
        clc_json_double(json, "speedup", times->speedup.median);
    }
    clc_json_end_object(json);
}

static void add_kernel(struct clc_table *table, const struct contrast *kernel,
                       const struct contrast_times *times)
{
    clc_table_cell(table, "%s", (const char *)clc_dictionary_key(kernel));
    clc_table_cell(table, "%s", clc_human_count(kernel->launches).text);
    bool good = kernel->result == CONTRAST_SAME || kernel->result == CONTRAST_FIXED;
    clc_table_styled(table, good ? CLC_STYLE_GOOD : CLC_STYLE_BAD, results[kernel->result]);
    clc_table_cell(table, "%s", kernel->timed ? human_ns(times->first.median).text : "-");
    clc_table_cell(table, "%s", kernel->timed ? human_ns(times->own.median).text : "-");
    double speedup = times->speedup.median;
    if (times->change == CLC_CHANGE_NONE)
        clc_table_cell(table, "%s", times->speedup.bounded ? "within noise" : "unknown");
    else
        clc_table_cell(table, "%.2fx %s", fmax(speedup, 1 / speedup), time_word(times));
    if (kernel->result == CONTRAST_SAME)
        clc_table_cell(table, "%s", kernel->remark ? "neither matches the capture" : "");
    else
        clc_table_cell(table, "%s, from launch %" PRIu64 "%s%s",
                       clc_human_plural(kernel->affected, "launch", "launches").text, kernel->id,
                       kernel->remark ? ": " : "", kernel->remark ? kernel->remark : "");
}

static void print_lane(const char *label, struct lane *lane)
{
    clc_write_escaped(stdout, CLC_ESCAPE_LINE,
                      clc_message("%s%s%s%s", label, lane->clreplay.session.device,
                                  lane->device.size ? ": " : "", clc_buffer_text(&lane->device)));
    putchar('\n');
}

static int worst_first(const void *left, const void *right)
{
    const struct contrast *a = left, *b = right;
    return (int)b->result - (int)a->result;
}

static clc_status print_kernels(struct lane *first, struct lane *lane, struct clc_json *json)
{
    static const struct clc_column columns[] = {{.title = "kernel"},
                                                {.title = "launches", .right = true},
                                                {.title = "result"},
                                                {.title = "before", .right = true},
                                                {.title = "after", .right = true},
                                                {.title = "time"},
                                                {.title = ""}};
    struct clc_table table = {
        .out = stdout, .columns = columns, .column_count = CLC_COUNT(columns)};
    if (!json && lane->kernels.count) {
        putchar('\n');
        print_lane("before  ", first);
        print_lane("after   ", lane);
    }
    clc_dictionary_sort(&lane->kernels, worst_first);
    clc_status status = clc_ok();
    for (size_t i = 0; i < lane->kernels.count; i++) {
        const struct contrast *kernel = clc_dictionary_at(&lane->kernels, i);
        struct contrast_times times;
        CLC_TRY_CLEANUP(contrast_times(kernel, &times));
        if (json)
            write_kernel(lane, kernel, &times, json);
        else
            add_kernel(&table, kernel, &times);
    }
cleanup:;
    clc_status printed = clc_table_end(&table);
    return clc_failed(status) ? status : printed;
}

clc_status device_table_print(struct lane *lanes, size_t count, struct clc_json *json)
{
    clc_status status = clc_ok();
    if (json)
        clc_json_begin_array(json, "kernels");
    for (size_t i = 1; i < count && !clc_failed(status); i++)
        status = print_kernels(lanes, &lanes[i], json);
    if (json)
        clc_json_end_array(json);
    return status;
}
