/* A copy for sharing has zeros, its blanks, for bytes that the launch seemed not to need. These
 * find out whether it did need them. Without blanks they do nothing. One thread at a time. */
#ifndef CLC_REPLAY_ENGINE_BLANKS_H
#define CLC_REPLAY_ENGINE_BLANKS_H

#include "replay/engine/job.h"

/* After a run: zeroes each blank where the kernel wrote just what the copy left out. */
CLC_CHECKED clc_status clc_job_settle_blanks(struct clc_job *job);
/* For a job that differs, whose results are then lost. Sets `reason` if its blanks are why. */
CLC_CHECKED clc_status clc_job_blame_blanks(struct clc_job *job, const char **reason);

#endif
