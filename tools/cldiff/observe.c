/* A difference keeps only its first elements. This finds them all, for pictures. */
#include "tools/cldiff/report.h"

#include <string.h>

struct choice {
    const struct clc_difference *difference; /* NULL: any */
    clc_observer observer;
    void *context;
};

static void pass_on(const struct clc_observed *element, void *context)
{
    const struct choice *choice = context;
    const struct clc_difference *wanted = choice->difference, *own = element->difference;
    if (!wanted || (own->argument == wanted->argument &&
                    (own->argument >= 0 || strcmp(own->name, wanted->name) == 0)))
        choice->observer(element, choice->context);
}

bool can_observe(const struct finding *finding, const struct clc_difference *difference)
{
    return (finding->sides || finding->pair) && difference->count;
}

clc_status observe_difference(const struct finding *finding,
                              const struct clc_difference *difference, bool input,
                              clc_observer observer, void *context)
{
    struct choice choice = {finding->pair ? NULL : difference, observer, context};
    const struct clc_side *sides = input ? finding->input_sides : finding->sides;
    struct clc_differences again = {0};
    clc_comparer_observe(finding->comparer, pass_on, &choice);
    clc_status status = finding->pair ? clc_compare_pieces(finding->comparer, finding->pair, &again)
                                      : clc_compare_launch(finding->comparer, &sides[EXPECTED],
                                                           &sides[ACTUAL], &again);
    clc_comparer_observe(finding->comparer, NULL, NULL);
    clc_differences_free(&again);
    return status;
}
