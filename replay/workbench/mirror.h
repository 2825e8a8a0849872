/* A copy of a job's memory on the host, to compare a later run with. One thread at a time. */
#ifndef CLC_REPLAY_WORKBENCH_MIRROR_H
#define CLC_REPLAY_WORKBENCH_MIRROR_H

#include "analysis/compare/compare.h"
#include "replay/engine/job.h"

/* Zero-initialise it, and end it by freeing the arena. */
struct clc_mirror {
    const struct clc_launch_view *view;
    uint8_t **bytes; /* one for each of the view's allocations */
    const struct clc_chunk **chunks;
    struct clc_arena arena;
};

CLC_CHECKED clc_status clc_mirror_take(struct clc_mirror *mirror, struct clc_job *job);
/* The mirror is what is expected of the job's memory as it is now. */
CLC_CHECKED clc_status clc_mirror_compare(struct clc_mirror *mirror, struct clc_job *job,
                                          struct clc_comparer *comparer,
                                          struct clc_differences *differences);

#endif
