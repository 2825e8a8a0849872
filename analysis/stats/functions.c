#include "analysis/stats/stats.h"

#include "analysis/timeline/totals.h"

#include <string.h>

void functions_add_sample(struct functions *functions, const char *folded, uint64_t ns)
{
    struct clc_dictionary *times = &functions->times;
    times->value_size = sizeof(struct function_time);
    functions->samples++;
    functions->ns += ns;
    while (*folded) {
        size_t length = strcspn(folded, ";");
        struct function_time *time = times->count < MOST_TOTALS
                                         ? clc_dictionary_add(times, folded, length)
                                         : clc_dictionary_find(times, folded, length);
        folded += length + (folded[length] == ';');
        if (!time)
            continue;
        /* A function that is on the stack twice has the sample once. */
        time->total_ns += time->last_sample == functions->samples ? 0 : ns;
        time->last_sample = functions->samples;
        time->self_ns += *folded ? 0 : ns;
    }
}

static int longest_first(const void *left, const void *right)
{
    const struct function_time *a = left, *b = right;
    if (a->self_ns != b->self_ns)
        return a->self_ns < b->self_ns ? 1 : -1;
    return (a->total_ns < b->total_ns) - (a->total_ns > b->total_ns);
}

clc_status functions_sort(struct functions *functions)
{
    clc_dictionary_sort(&functions->times, longest_first);
    return functions->times.failed ? clc_no_memory() : clc_ok();
}
