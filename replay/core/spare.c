/* A job that runs many times keeps a spare copy of its inputs on the device. Restoring is then a
 * copy there, and a GPU does not idle, and slow down, while its memory crosses the bus. */
#include "replay/core/job_state.h"

#include <stdlib.h>

/* Two jobs that are compared each have their own. */
#define MEMORY_SHARE 8

static size_t size_of(const struct clc_resident *resident)
{
    return resident->allocation.size + 2 * resident->key.guard;
}

static bool is_worth_keeping(const struct clc_job *job)
{
    uint64_t total = 0;
    for (size_t i = 0; i < job->view->memory_count; i++) {
        if (job->residents[i]->home != CLC_HOME_BUFFER)
            return false;
        total += size_of(job->residents[i]);
    }
    return !job->view->launch.stateful && total <= job->place->target->memory_size / MEMORY_SHARE;
}

static cl_int copy_all(struct clc_job *job, bool restore)
{
    cl_int error = CL_SUCCESS;
    for (size_t i = 0; error == CL_SUCCESS && i < job->view->memory_count; i++) {
        struct clc_resident *resident = job->residents[i];
        resident->scanned = resident->scanned && !restore;
        error = clEnqueueCopyBuffer(job->place->queue, restore ? job->spares[i] : resident->object,
                                    restore ? resident->object : job->spares[i], 0, 0,
                                    size_of(resident), 0, NULL, NULL);
    }
    cl_int finished = clFinish(job->place->queue);
    return error == CL_SUCCESS ? finished : error;
}

void clc_job_keep_spares(struct clc_job *job)
{
    if (!is_worth_keeping(job))
        return;
    job->spares = (cl_mem *)calloc(job->view->memory_count + 1, sizeof(cl_mem));
    cl_int error = job->spares ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
    for (size_t i = 0; error == CL_SUCCESS && i < job->view->memory_count; i++)
        job->spares[i] =
            clCreateBuffer(job->place->context, 0, size_of(job->residents[i]), NULL, &error);
    if (error != CL_SUCCESS || copy_all(job, false) != CL_SUCCESS)
        clc_job_drop_spares(job);
}

clc_status clc_job_use_spares(struct clc_job *job)
{
    return clc_cl_status(copy_all(job, true), "restoring the inputs");
}

void clc_job_drop_spares(struct clc_job *job)
{
    for (size_t i = 0; job->spares && i < job->view->memory_count; i++)
        if (job->spares[i])
            clReleaseMemObject(job->spares[i]);
    free((void *)job->spares);
    job->spares = NULL;
}
