/* Finds the combinations of a space that its constraints allow, without visiting the others. */
#include "replay/workbench/tune/point.h"

#define OPEN UINT32_MAX
/* An axis with this many choices left is not counted further. */
#define PLENTY 4

struct search {
    struct clc_point *point;
    clc_status (*visit)(void *context, const uint32_t *picks);
    void *context;
    uint32_t picks[CLC_MAX_AXES];
    uint64_t steps;
};

static void reopen(struct search *search, size_t axis)
{
    search->picks[axis] = OPEN;
    clc_point_narrow(search->point, axis, 0, search->point->space->axes[axis].count);
}

/* Picks the first choice from `first` on that the constraints may allow. It passes over runs of the
 * others that double in length. False: there is none. */
static bool pick_from(struct search *search, size_t axis, size_t first)
{
    size_t end = search->point->space->axes[axis].count;
    for (size_t run = 1; first < end; search->steps++) {
        run = run < end - first ? run : end - first;
        clc_point_narrow(search->point, axis, first, run);
        bool may = clc_point_may_be_allowed(search->point);
        if (may && run == 1) {
            search->picks[axis] = (uint32_t)first;
            search->steps++;
            return true;
        }
        first += may ? 0 : run;
        run = may ? run / 2 : run * 2;
    }
    return false;
}

/* The open axis with the fewest choices left, or the number of axes. Dead ends then show early. */
static size_t tightest_axis(struct search *search)
{
    const struct clc_space *space = search->point->space;
    size_t best = space->axis_count, fewest = SIZE_MAX;
    for (size_t axis = 0; axis < space->axis_count && fewest > 1; axis++) {
        if (search->picks[axis] != OPEN)
            continue;
        size_t left = 0;
        while (space->constraints && left < fewest && left < PLENTY &&
               pick_from(search, axis, left ? search->picks[axis] + 1 : 0))
            left++;
        reopen(search, axis);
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
    for (size_t first = 0; pick_from(search, axis, first); first = search->picks[axis] + 1)
        CLC_TRY(extend(search));
    reopen(search, axis);
    return clc_ok();
}

clc_status clc_combine(struct clc_point *point,
                       clc_status (*visit)(void *context, const uint32_t *picks), void *context)
{
    struct search search = {.point = point, .visit = visit, .context = context};
    for (size_t axis = 0; axis < point->space->axis_count; axis++)
        reopen(&search, axis);
    return extend(&search);
}
