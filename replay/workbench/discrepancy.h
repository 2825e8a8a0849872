/* Why a launch took another time in the app than it does alone. One thread at a time. */
#ifndef CLC_REPLAY_WORKBENCH_DISCREPANCY_H
#define CLC_REPLAY_WORKBENCH_DISCREPANCY_H

#include "replay/engine/job.h"

/* The likeliest cause, as static text; NULL where `ns` is near the recorded time. */
const char *clc_explain_recorded_time(const struct clc_job *job, double ns, bool cold);

#endif
