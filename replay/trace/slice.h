/* Inside trace replay: picks the steps that a launch's inputs depend on. */
#ifndef CLC_REPLAY_TRACE_SLICE_H
#define CLC_REPLAY_TRACE_SLICE_H

#include "replay/trace/player_state.h"

struct clc_slice_step {
    const struct clc_step *step;
    /* If set, the launch need not run: this memory just takes the input that it has stored. */
    const struct clc_planned_memory *load;
    struct clc_content content;
};

/* Appends them to `steps`, the latest first. Where it can, it starts from what the player's device
 * holds now, which makes it cheap to go through launches in order. */
CLC_CHECKED clc_status clc_slice(struct clc_player *player, const struct clc_step *launch,
                                 const struct clc_launch_view *view, struct clc_buffer *steps);

#endif
