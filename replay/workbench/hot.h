/* Where a kernel spends its time on a CPU device, from samples of this process's threads. One
 * thread at a time. */
#ifndef CLC_REPLAY_WORKBENCH_HOT_H
#define CLC_REPLAY_WORKBENCH_HOT_H

#include "replay/engine/job.h"

#define CLC_HOT_SPOTS 5

struct clc_hot_spot {
    char name[160]; /* a function, or FILE:LINE */
    double share;
};

/* Plain data, so that a worker can send it. The hottest come first, and unused ones are 0. */
struct clc_hot_spots {
    uint64_t samples;
    struct clc_hot_spot functions[CLC_HOT_SPOTS], lines[CLC_HOT_SPOTS];
    bool lines_unoptimized; /* they come from another build */
    const char *absent;     /* why there are none, as static text */
};

/* Builds the job again with -g, and runs that for about so long. */
CLC_CHECKED clc_status clc_find_hot_spots(struct clc_session *session, struct clc_job *job,
                                          double seconds, struct clc_hot_spots *spots);

#endif
