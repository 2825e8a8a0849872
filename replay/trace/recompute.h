/* Gives a job the inputs of which a capture has only the hashes, as one
 * made with `--memory uploads` does, by running the commands that they came from. */
#ifndef CLC_REPLAY_TRACE_RECOMPUTE_H
#define CLC_REPLAY_TRACE_RECOMPUTE_H

#include "replay/engine/job.h"

/* For a session's options. It fills the job's memory whose content is not stored. For a stateful
 * launch this also brings back the hidden state. Fails unless every such input has its recorded
 * hash, and says whose fault it is. */
extern const struct clc_recomputer clc_trace_recomputer;

#endif
