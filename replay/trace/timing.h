/* Inside trace replay: a timed run. It goes in batches, each of which is made ready first, so that
 * the clock sees only the queues at work. */
#ifndef CLC_REPLAY_TRACE_TIMING_H
#define CLC_REPLAY_TRACE_TIMING_H

#include "replay/trace/player_state.h"

/* A step that is ready to be given to a lane. */
struct clc_ready_step {
    struct clc_played_launch *launch;
    struct clc_transfer transfer; /* it has no `step` where there is nothing to move */
};

/* Zero-initialise it, and set `player`. */
struct clc_batch {
    struct clc_player *player;
    size_t first_order, end_order, first_step, end_step;
    struct clc_buffer steps; /* struct clc_ready_step */
    /* Private. */
    struct clc_buffer slabs;
    uint64_t bytes;
    bool frees_addresses;
};

/* Takes the orders that follow, as far as they fit and have steps before `end`. */
CLC_CHECKED clc_status clc_batch_fill(struct clc_batch *batch, size_t end);
/* Once it has run: whether its read-backs have what those of the checked run had. */
bool clc_batch_read_the_same(const struct clc_batch *batch);
/* No lane may still work on it. */
void clc_batch_empty(struct clc_batch *batch);

#endif
