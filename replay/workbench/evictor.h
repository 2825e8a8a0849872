/* Pushes a job's data out of the device's caches, by running a kernel over a larger buffer.
 * One thread at a time. */
#ifndef CLC_REPLAY_WORKBENCH_EVICTOR_H
#define CLC_REPLAY_WORKBENCH_EVICTOR_H

#include "replay/core/job.h"

/* Zero-initialise it. It serves every job of one context, and is built at its first use there. */
struct clc_evictor {
    cl_context context;
    cl_program program;
    cl_kernel kernel;
    cl_mem buffer;
    size_t size;
};

CLC_CHECKED clc_status clc_evict(struct clc_evictor *evictor, const struct clc_job *job);
void clc_evictor_free(struct clc_evictor *evictor);

#endif
