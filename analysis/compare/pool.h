/* Chooses what to compare of two launches whose allocations are pools. Most of a pool is other
 * arrays and stale bytes, so a launch answers only for what either run of it changed. Each such
 * byte is held against the one that lies as far from the same pointer in the other run.
 * One thread at a time. */
#ifndef CLC_ANALYSIS_COMPARE_POOL_H
#define CLC_ANALYSIS_COMPARE_POOL_H

#include "analysis/compare/anchors.h"

/* Bytes `low` to `high`, counted from each of the anchor's places. The type and the rules are those
 * of its operand, if it has one. It may grow up to `limit`, to end with a whole item. */
struct clc_pool_part {
    struct clc_anchor anchor;
    int64_t low, high, limit;
};

/* Remembers nothing from one call to the next but its buffers. */
struct clc_pool;
struct clc_pool *clc_pool_create(void);
void clc_pool_free(struct clc_pool *pool);

/* The parts hold every byte that either launch changed, or for sides that are `before`, what the
 * operands point to. Every operand has one, if only an empty one. They last until the next call. */
CLC_CHECKED clc_status clc_pool_divide(struct clc_pool *pool, const struct clc_side *const sides[2],
                                       const struct clc_pointers *pointers,
                                       const struct clc_pool_part **parts, size_t *count);
/* What one launch changed: side 0 of the parts, of which those with `high` above `low` count. */
CLC_CHECKED clc_status clc_pool_changes(struct clc_pool *pool, struct clc_reader *reader,
                                        const struct clc_launch_view *view,
                                        const struct clc_pool_part **parts, size_t *count);

#endif
