/* A copy of a job's memory on the host, to compare a later run with. One thread at a time. */
#ifndef CLC_REPLAY_WORKBENCH_MIRROR_H
#define CLC_REPLAY_WORKBENCH_MIRROR_H

#include "analysis/compare/compare.h"
#include "replay/engine/job.h"

/* The bytes of each of a view's allocations. Zero-initialise it. */
struct clc_mirror {
    const struct clc_launch_view *view;
    uint8_t **bytes;
    struct clc_buffer chunks; /* of the allocation `named` */
    uint64_t named;
};

/* Where it is `shared`, what a forked worker writes to it arrives here. */
CLC_CHECKED clc_status clc_mirror_open(struct clc_mirror *mirror,
                                       const struct clc_launch_view *view, bool shared);
void clc_mirror_close(struct clc_mirror *mirror);
/* 0 for a pipe. */
uint64_t clc_mirror_size(const struct clc_mirror *mirror, size_t index);
void clc_mirror_copy(struct clc_mirror *to, const struct clc_mirror *from);
/* It serves until the bytes change. */
struct clc_memory_source clc_mirror_source(struct clc_mirror *mirror);

/* Reads the job's memory as it is now. It opens the mirror, unless that is open. */
CLC_CHECKED clc_status clc_mirror_take(struct clc_mirror *mirror, struct clc_job *job);
/* The mirror is what is expected of `actual`. */
CLC_CHECKED clc_status clc_mirror_compare(struct clc_mirror *mirror, struct clc_reader *reader,
                                          struct clc_memory_source actual,
                                          struct clc_comparer *comparer,
                                          struct clc_differences *differences);

#endif
