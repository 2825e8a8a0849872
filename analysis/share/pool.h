/* Finds a launch's own arrays in allocations that hold others too. One thread at a time. */
#ifndef CLC_ANALYSIS_SHARE_POOL_H
#define CLC_ANALYSIS_SHARE_POOL_H

#include "analysis/compare/pool.h"
#include "analysis/history/history.h"
#include "base/dictionary.h"

/* Set the first two, and zero the rest. */
struct clc_pool_cutter {
    struct clc_reader *reader;
    bool all_launches; /* the copy has each, so the arrays of earlier ones are no secret */
    struct clc_history *history;
    struct clc_pool *pool;
    struct clc_dictionary shown; /* by allocation: the spans of those arrays */
    struct clc_buffer anchors, parts;
    struct clc_launch_view neighbour;
};

/* The buffers are sets of spans, and the caller's to free. */
struct clc_pool_cut {
    struct clc_buffer foreign;     /* other arrays, and stale bytes */
    struct clc_buffer overwritten; /* outputs, which held an older array */
    uint64_t guesses;              /* arrays with no label */
    uint64_t doubtful;             /* bytes of those that may belong to another */
};

/* `after` is what a replay left, or NULL. */
CLC_CHECKED clc_status clc_pool_cutter_start(struct clc_pool_cutter *cutter,
                                             const struct clc_launch_view *view,
                                             const struct clc_memory_source *after);
/* For each allocation of that launch. */
CLC_CHECKED clc_status clc_pool_cut(struct clc_pool_cutter *cutter,
                                    const struct clc_launch_view *view,
                                    const struct clc_launch_memory *memory,
                                    struct clc_pool_cut *cut);
void clc_pool_cutter_free(struct clc_pool_cutter *cutter);

#endif
