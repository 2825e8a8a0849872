/* Adds up the medians of many launches by kernel name. */
#include "base/text/kernel_name.h"
#include "tools/clreplay/workbench.h"
#include "tools/common/table.h"

#include <math.h>
#include <string.h>

struct total {
    uint64_t launches, recorded_ns;
    double ns, original_ns, least_ns, most_ns;
    bool wrong; /* a variant among them has no speed-up */
};

clc_status kernels_add(struct clc_dictionary *kernels, const struct clc_launch_view *view,
                       const struct examination *facts)
{
    kernels->value_size = sizeof(struct total);
    struct total *total = clc_dictionary_add(kernels, view->kernel.name, strlen(view->kernel.name));
    if (!total)
        return clc_no_memory();
    double median = facts->measurement.timing.times.median;
    total->least_ns = total->launches++ ? fmin(total->least_ns, median) : median;
    total->most_ns = fmax(total->most_ns, median);
    total->ns += median;
    total->original_ns += facts->measurement.original.times.median;
    total->wrong |= !facts->measurement.speedup.count;
    uint64_t recorded;
    if (clc_launch_duration(view, &recorded))
        total->recorded_ns += recorded;
    return clc_ok();
}

static int longest_first(const void *left, const void *right)
{
    const struct total *a = left;
    const struct total *b = right;
    return (a->ns < b->ns) - (a->ns > b->ns);
}

static void print_json(const struct clc_dictionary *kernels, struct clc_json *json)
{
    clc_json_begin_array(json, "kernels");
    for (size_t i = 0; i < kernels->count; i++) {
        const struct total *total = clc_dictionary_at(kernels, i);
        clc_json_begin_object(json, NULL);
        clc_json_string(json, "kernel", clc_dictionary_key(total));
        clc_json_unsigned(json, "launches", total->launches);
        clc_json_unsigned(json, "total_ns", (uint64_t)llround(total->ns));
        clc_json_unsigned(json, "recorded_ns", total->recorded_ns);
        if (total->original_ns > 0)
            clc_json_unsigned(json, "original_ns", (uint64_t)llround(total->original_ns));
        clc_json_end_object(json);
    }
    clc_json_end_array(json);
}

static clc_status print_table(const struct clc_dictionary *kernels, const struct total *all)
{
    const struct clc_column columns[] = {
        {.title = "kernel"},
        {.title = "launches", .right = true},
        {.title = "total", .right = true},
        {.title = "share", .right = true},
        {.title = "fastest", .right = true},
        {.title = "slowest", .right = true},
        {.title = "recorded", .right = true},
        {.title = "speed-up", .right = true, .hidden = all->original_ns <= 0},
    };
    struct clc_table table = {
        .out = stdout, .columns = columns, .column_count = CLC_COUNT(columns)};
    putchar('\n');
    for (size_t i = 0; i < kernels->count; i++) {
        const struct total *total = clc_dictionary_at(kernels, i);
        clc_table_cell(&table, "%s", clc_human_kernel(clc_dictionary_key(total)).text);
        clc_table_cell(&table, "%s", clc_human_count(total->launches).text);
        clc_table_cell(&table, "%s", human_ns(total->ns).text);
        clc_table_cell(&table, "%.1f%%", 100 * total->ns / fmax(all->ns, 1));
        clc_table_cell(&table, "%s", human_ns(total->least_ns).text);
        clc_table_cell(&table, "%s", human_ns(total->most_ns).text);
        clc_table_cell(&table, "%s",
                       total->recorded_ns ? clc_human_duration(total->recorded_ns).text : "-");
        clc_table_cell(&table, total->wrong ? "-" : "%.2fx",
                       total->original_ns / fmax(total->ns, 1));
    }
    return clc_table_end(&table);
}

clc_status kernels_print(struct clc_dictionary *kernels, struct clc_json *json)
{
    clc_dictionary_sort(kernels, longest_first);
    if (json) {
        print_json(kernels, json);
        return clc_ok();
    }
    struct total all = {0};
    for (size_t i = 0; i < kernels->count; i++) {
        const struct total *total = clc_dictionary_at(kernels, i);
        all.launches += total->launches;
        all.ns += total->ns;
        all.original_ns += total->original_ns;
    }
    return all.launches > 1 ? print_table(kernels, &all) : clc_ok();
}
