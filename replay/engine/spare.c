/* A job that runs many times keeps a spare copy of its inputs on the device. Restoring is then a
 * copy there, and a GPU does not idle, and slow down, while its memory crosses the bus. */
#include "replay/engine/job_state.h"

#include <stdlib.h>

/* Two jobs that are compared each have their own. */
#define MEMORY_SHARE 8

static bool is_worth_keeping(const struct clc_job *job)
{
    uint64_t total = 0;
    for (size_t i = 0; i < job->view->memory_count; i++) {
        uint32_t kind = job->residents[i]->allocation.kind;
        if (kind == CLC_ALLOCATION_IMAGE || kind == CLC_ALLOCATION_PIPE)
            return false;
        total += job->residents[i]->memory.size;
    }
    return !job->view->launch.stateful && total <= job->context->target->memory_size / MEMORY_SHARE;
}

static clc_status keep(struct clc_job *job)
{
    const struct clc_context *context = job->context;
    job->spares = calloc(job->view->memory_count + 1, sizeof *job->spares);
    if (!job->spares)
        return clc_no_memory();
    for (size_t i = 0; i < job->view->memory_count; i++) {
        const struct clc_memory *memory = &job->residents[i]->memory;
        struct clc_memory spare = {
            .allocation = memory->allocation, .guard = memory->guard, .size = memory->size};
        CLC_TRY(context->backend->allocate(context->handle, &spare, 0));
        job->spares[i] = spare;
        CLC_TRY(context->backend->copy(context->handle, &job->spares[i], memory));
    }
    return clc_ok();
}

void clc_job_keep_spares(struct clc_job *job)
{
    if (is_worth_keeping(job) && clc_failed(keep(job)))
        clc_job_drop_spares(job);
}

clc_status clc_job_use_spares(struct clc_job *job)
{
    const struct clc_context *context = job->context;
    for (size_t i = 0; i < job->view->memory_count; i++) {
        job->residents[i]->scanned = false;
        CLC_TRY(
            context->backend->copy(context->handle, &job->residents[i]->memory, &job->spares[i]));
    }
    return clc_ok();
}

void clc_job_drop_spares(struct clc_job *job)
{
    for (size_t i = 0; job->spares && job->spares[i].allocation; i++)
        job->context->backend->release_memory(job->context->handle, &job->spares[i]);
    free(job->spares);
    job->spares = NULL;
}
