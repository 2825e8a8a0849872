#include "analysis/timeline/totals.h"

#include <string.h>

struct total *totals_row(struct clc_dictionary *totals, const char *name)
{
    totals->value_size = sizeof(struct total);
    if (totals->count >= MOST_TOTALS && !clc_dictionary_find(totals, name, strlen(name)))
        name = "(others)";
    return clc_dictionary_add(totals, name, strlen(name));
}

void total_add(struct total *total, bool timed, uint64_t ns)
{
    if (!total)
        return;
    total->count++;
    if (!timed)
        return;
    if (total->timed++ == 0 || ns < total->min_ns)
        total->min_ns = ns;
    if (ns > total->max_ns)
        total->max_ns = ns;
    total->ns += ns;
}

void total_add_launch(struct total *total, unsigned process, const struct clc_launch_view *view)
{
    if (!total)
        return;
    struct launch_choice launch = {process, view->launch.id, 0,
                                   view->launch.saved && !*view->launch.reason};
    bool timed = clc_launch_duration(view, &launch.ns);
    if (total->count == 0 || launch.saved > total->choice.saved ||
        (launch.saved == total->choice.saved && timed && launch.ns > total->choice.ns))
        total->choice = launch;
    total_add(total, timed, launch.ns);
}

static int longest_first(const void *a, const void *b)
{
    const struct total *first = a, *second = b;
    return (first->ns < second->ns) - (first->ns > second->ns);
}

void totals_sort(struct clc_dictionary *totals)
{
    clc_dictionary_sort(totals, longest_first);
}

uint64_t totals_sum(const struct clc_dictionary *totals)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < totals->count; i++)
        sum += ((const struct total *)clc_dictionary_at(totals, i))->ns;
    return sum;
}

void total_write_json(struct clc_json *json, const struct total *total)
{
    clc_json_unsigned(json, "count", total->count);
    clc_json_unsigned(json, "timed", total->timed);
    const char *const keys[] = {"total_ns", "mean_ns", "min_ns", "max_ns"};
    const uint64_t times[] = {total->ns, total_mean(total), total->min_ns, total->max_ns};
    for (size_t i = 0; i < CLC_COUNT(keys); i++) {
        if (total->timed)
            clc_json_unsigned(json, keys[i], times[i]);
        else
            clc_json_null(json, keys[i]);
    }
}

void total_write_choice(struct clc_json *json, const struct total *kernel)
{
    clc_json_begin_object(json, "look_at");
    clc_json_unsigned(json, "process", kernel->choice.process);
    clc_json_unsigned(json, "id", kernel->choice.id);
    clc_json_end_object(json);
}
