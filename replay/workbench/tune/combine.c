#include "replay/workbench/tune/combine.h"

struct search {
    struct clc_point *point;
    clc_status (*visit)(void *context, const uint32_t *picks);
    void *context;
    uint32_t picks[CLC_MAX_AXES];
    uint64_t steps;
};

static bool may_pick(struct search *search, size_t axis, uint32_t choice)
{
    search->steps++;
    clc_point_pick(search->point, axis, search->picks[axis] = choice);
    return clc_point_may_be_allowed(search->point);
}

/* The open axis with the fewest choices left, or the number of axes. Dead ends then show early. */
static size_t tightest_axis(struct search *search)
{
    const struct clc_space *space = search->point->space;
    size_t best = space->axis_count, fewest = SIZE_MAX;
    for (size_t axis = 0; axis < space->axis_count && fewest > 1; axis++) {
        if (search->picks[axis] != CLC_ANY_CHOICE)
            continue;
        if (!space->constraints)
            return axis;
        size_t left = 0;
        for (uint32_t choice = 0; choice < space->axes[axis].count && left < fewest; choice++)
            left += may_pick(search, axis, choice);
        clc_point_pick(search->point, axis, search->picks[axis] = CLC_ANY_CHOICE);
        best = left < fewest ? axis : best;
        fewest = left < fewest ? left : fewest;
    }
    return best;
}

// NOLINTNEXTLINE(misc-no-recursion): CLC_MAX_AXES bounds it.
static clc_status extend(struct search *search)
{
    const struct clc_space *space = search->point->space;
    if (search->steps > CLC_MAX_COMBINING_STEPS)
        return clc_fail(CLC_UNSUPPORTED,
                        "finding the space's candidates passes the limit of %d steps; list fewer "
                        "values",
                        CLC_MAX_COMBINING_STEPS);
    size_t axis = tightest_axis(search);
    if (axis == space->axis_count) {
        CLC_TRY(clc_point_move(search->point, search->picks));
        return search->point->allowed ? search->visit(search->context, search->picks) : clc_ok();
    }
    for (uint32_t choice = 0; choice < space->axes[axis].count; choice++)
        if (may_pick(search, axis, choice))
            CLC_TRY(extend(search));
    clc_point_pick(search->point, axis, search->picks[axis] = CLC_ANY_CHOICE);
    return clc_ok();
}

clc_status clc_combine(struct clc_point *point,
                       clc_status (*visit)(void *context, const uint32_t *picks), void *context)
{
    struct search search = {.point = point, .visit = visit, .context = context};
    for (size_t axis = 0; axis < point->space->axis_count; axis++)
        clc_point_pick(point, axis, search.picks[axis] = CLC_ANY_CHOICE);
    return extend(&search);
}
