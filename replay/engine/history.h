/* Inside the replay library: brings back state that no snapshot holds, which is program-scope
 * variables and the packets in pipes, by running the launches that made it.
 *
 * A program or a pipe has a `last_user`: 0 while it is new, else 1 more than the id of the launch
 * whose true results it holds, or CLC_STATE_SPOILED. */
#ifndef CLC_REPLAY_ENGINE_HISTORY_H
#define CLC_REPLAY_ENGINE_HISTORY_H

#include "replay/engine/job.h"

#define CLC_STATE_SPOILED UINT64_MAX

/* Costs nothing more where the launches are replayed in order. */
CLC_CHECKED clc_status clc_history_restore(struct clc_job *job);
CLC_CHECKED clc_status clc_history_note_run(struct clc_job *job);

#endif
