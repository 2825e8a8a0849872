/* Says what limits a kernel, from its GPU's counters. One thread at a time. */
#ifndef CLC_REPLAY_WORKBENCH_BOTTLENECK_H
#define CLC_REPLAY_WORKBENCH_BOTTLENECK_H

#include "replay/engine/job.h"

/* A static sentence, or NULL where the counters that it needs are NaN. */
const char *clc_bottleneck(const struct clc_job *job, const double values[CLC_GPU_COUNTER_COUNT]);

#endif
