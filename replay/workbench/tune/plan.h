/* The candidates of a tuning run, and the order in which to try them. One thread at a time. */
#ifndef CLC_REPLAY_WORKBENCH_TUNE_PLAN_H
#define CLC_REPLAY_WORKBENCH_TUNE_PLAN_H

#include "replay/workbench/tune/point.h"

struct clc_candidate {
    uint64_t local[3];
    uint32_t combination; /* its number among the allowed ones */
    bool sets_local;
    bool tried;
    uint64_t rank; /* lower comes first */
};

/* Zero-initialise it. */
struct clc_plan {
    struct clc_point *point;
    struct clc_candidate *candidates;
    size_t count;
    /* Private. */
    const struct clc_resources *limits;
    struct clc_buffer storage, combinations;
    uint32_t combination_count;
    size_t position, picks;
};

/* Lists every allowed combination: with each legal work-group size, unless the space, the base or
 * the kernel fixes one. `limits` are those of the launch as it stands. */
CLC_CHECKED clc_status clc_plan_create(struct clc_plan *plan, struct clc_point *point,
                                       const struct clc_resources *limits);
void clc_plan_free(struct clc_plan *plan);

/* An untried candidate, or NULL. A budget may end the search early, so picks alternate between the
 * whole space, in a fixed shuffled order, and the neighbours of `best`, which may be NULL. */
struct clc_candidate *clc_plan_next(struct clc_plan *plan, const struct clc_candidate *best);
CLC_CHECKED clc_status clc_plan_edits(struct clc_plan *plan, const struct clc_candidate *candidate,
                                      struct clc_arena *arena, struct clc_edits *edits);

#endif
