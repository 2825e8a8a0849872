/* Inside the replay library: gives a job the inputs of which a capture has only the hashes, as one
 * made with `--memory uploads` does, by running the commands that they came from. */
#ifndef CLC_REPLAY_TRACE_RECOMPUTE_H
#define CLC_REPLAY_TRACE_RECOMPUTE_H

#include "replay/core/job.h"

/* A session's plan, and the inputs that it recomputed last. */
struct clc_recomputer;

/* Fills the job's memory whose content is not stored. For a stateful launch this also brings back
 * the hidden state. Fails unless every such input has its recorded hash, and says whose fault it
 * is. */
CLC_CHECKED clc_status clc_recompute_inputs(struct clc_job *job);
void clc_recomputer_free(struct clc_recomputer *recomputer);

#endif
