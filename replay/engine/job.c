#include "replay/engine/job_state.h"

#include "replay/worker/worker.h"

#include <stdlib.h>
#include <string.h>

struct clc_resident *clc_job_resident(const struct clc_job *job, uint64_t allocation)
{
    const struct clc_launch_memory *memory = clc_launch_memory(job->view, allocation);
    for (size_t i = 0; job->own && i < job->overrides.own_count; i++)
        if (job->own[i] && job->own[i]->allocation.id == allocation)
            return job->own[i];
    return memory ? job->residents[memory - job->view->memory] : NULL;
}

const struct clc_bytes *clc_job_override(const struct clc_job *job, size_t index)
{
    for (size_t i = job->overrides.argument_count; i-- > 0;)
        if (job->overrides.arguments[i].index == index)
            return &job->overrides.arguments[i].bytes;
    return NULL;
}

/* Guard zones make a buffer a sub-buffer, which not every runtime can put under an image. */
static size_t guard_for(const struct clc_job *job, const struct clc_allocation *allocation)
{
    const struct clc_launch *launch = &job->view->launch;
    for (size_t i = 0; job->overrides.guard_bytes && i < launch->argument_count; i++)
        if (launch->arguments[i].image && launch->arguments[i].allocation == allocation->id)
            return 0;
    return job->overrides.guard_bytes;
}

/* Those that are there already are taken first, so that making room spares them. */
static clc_status acquire_memory(struct clc_job *job)
{
    const struct clc_launch_view *view = job->view;
    uint64_t missing = 0;
    for (size_t i = 0; i < view->memory_count; i++) {
        const struct clc_allocation *allocation = &view->memory[i].allocation;
        job->residents[i] = clc_resident_find(job->context, allocation, guard_for(job, allocation));
        missing += job->residents[i] ? 0 : allocation->size;
    }
    clc_residents_trim(job->context, missing);
    for (size_t i = 0; i < view->memory_count; i++) {
        const struct clc_allocation *allocation = &view->memory[i].allocation;
        if (!job->residents[i])
            CLC_TRY(clc_resident_create(job->context, allocation, guard_for(job, allocation),
                                        &job->residents[i]));
    }
    return clc_ok();
}

static clc_status assemble(struct clc_job *job)
{
    const struct clc_launch_view *view = job->view;
    for (size_t i = 0; i < job->overrides.argument_count; i++)
        if (job->overrides.arguments[i].index >= view->operand_count)
            return clc_fail(CLC_INVALID, "the kernel has no argument %zu",
                            job->overrides.arguments[i].index);
    job->residents = (struct clc_resident **)calloc(view->memory_count + 1, sizeof(void *));
    if (!job->residents)
        return clc_no_memory();

    clc_worker_doing("preparing the launch");
    CLC_TRY(acquire_memory(job));
    for (size_t i = 0; i < view->memory_count; i++) {
        const struct clc_resident *resident = job->residents[i];
        if (resident->memory.address && clc_allocation_has_address(&resident->allocation))
            CLC_TRY(clc_relocation_add(&job->relocation, resident->allocation.address,
                                       clc_resident_address(resident), resident->allocation.size));
    }
    CLC_TRY(clc_job_extend(job));
    return clc_job_bind(job);
}

clc_status clc_job_assemble(const struct clc_choice *choice, const struct clc_launch_view *view,
                            const struct clc_overrides *overrides, struct clc_job **job)
{
    struct clc_job *made = calloc(1, sizeof *made);
    if (!made)
        return clc_no_memory();
    *made = (struct clc_job){
        .choice = choice, .context = choice->context, .view = view, .surrounding = 0xa0};
    if (overrides)
        made->overrides = *overrides;
    clc_status status = assemble(made);
    if (clc_failed(status))
        clc_job_free(made);
    else
        *job = made;
    return status;
}

clc_status clc_job_prepare(struct clc_session *session, const struct clc_launch_view *view,
                           const struct clc_overrides *overrides, struct clc_job **job)
{
    clc_buffer_clear(&session->build_log);
    if (view->reason)
        return clc_fail(CLC_UNSUPPORTED, "%s", view->reason);
    const struct clc_choice *choice = NULL;
    CLC_TRY(clc_session_choose(session, view->launch.device, &choice));
    return clc_job_assemble(choice, view, overrides, job);
}

void clc_job_free(struct clc_job *job)
{
    if (!job)
        return;
    clc_worker_doing("releasing the kernel and its arguments");
    clc_job_unbind(job);
    clc_job_drop_spares(job);
    clc_job_drop_own(job);
    for (size_t i = 0; job->residents && i < job->view->memory_count; i++)
        clc_resident_release(job->residents[i]);
    clc_relocation_free(&job->relocation);
    clc_buffer_free(&job->printed);
    free((void *)job->residents);
    free(job);
}

clc_status clc_job_restore(struct clc_job *job)
{
    clc_worker_doing("restoring the inputs");
    CLC_TRY(clc_job_fill_own(job));
    if (job->spares)
        return clc_job_use_spares(job);
    if (job->view->launch.stateful && !clc_session_has_only_uploads(job->context->session))
        CLC_TRY(clc_history_restore(job));
    CLC_TRY(clc_job_fill(job));
    CLC_TRY(clc_job_surround(job));
    if (++job->restores == 2)
        clc_job_keep_spares(job);
    return clc_ok();
}

clc_status clc_job_rerun(struct clc_job *job, uint64_t *ns)
{
    job->silent = true;
    CLC_TRY(clc_job_restore(job));
    return clc_job_run(job, ns ? ns : &(uint64_t){0});
}

void clc_job_silence(struct clc_job *job)
{
    job->silent = true;
}

bool clc_job_lost_addresses(const struct clc_job *job)
{
    return job->context->backend->granule && !job->overrides.guard_bytes &&
           !clc_relocation_is_empty(&job->relocation);
}

const char *clc_job_caveat(const struct clc_job *job)
{
    if (job->view->caveat)
        return job->view->caveat;
    if (job->history_has_gaps)
        return CLC_HISTORY_GAP;
    if (clc_job_lost_addresses(job))
        return "its memory could not be put at the recorded addresses, so its pointers were "
               "relocated by guessing";
    if (job->relocated_values || job->relocated_memory)
        return "its shared memory is not at the recorded addresses, so values that look like "
               "pointers were relocated, and one of them may be an integer";
    return NULL;
}

const struct clc_launch_view *clc_job_view(const struct clc_job *job)
{
    return job->view;
}

const struct clc_overrides *clc_job_overrides(const struct clc_job *job)
{
    return &job->overrides;
}

void clc_job_distrust(struct clc_job *job)
{
    clc_residents_distrust(job->context);
}

struct clc_reader *clc_job_reader(const struct clc_job *job)
{
    return job->context->session->reader;
}

const struct clc_target *clc_job_target(const struct clc_job *job)
{
    return job->context->target;
}

bool clc_job_runs_where_recorded(const struct clc_job *job)
{
    const struct clc_device *recorded = &job->choice->recorded;
    return clc_target_is_recorded(job->context->target, recorded) &&
           strcmp(job->context->target->driver, recorded->driver) == 0;
}

struct clc_launch clc_job_launch(const struct clc_job *job)
{
    struct clc_launch launch = job->view->launch;
    if (job->overrides.has_global)
        memcpy(launch.global, job->overrides.global, sizeof launch.global);
    if (job->overrides.has_local)
        memcpy(launch.local, job->overrides.local, sizeof launch.local);
    return launch;
}

clc_status clc_job_limits(const struct clc_job *job, struct clc_limits *limits)
{
    const struct clc_backend *backend = job->context->backend;
    *limits = (struct clc_limits){0};
    return backend->limits ? backend->limits(job->context->handle, job->kernel, limits)
                           : clc_backend_lacks(backend, "measuring or changing a launch");
}

clc_status clc_job_count(const struct clc_job *job, struct clc_count_request *request)
{
    const struct clc_backend *backend = job->context->backend;
    request->absent = backend->count ? NULL : "only CUDA launches have it";
    clc_worker_doing("reading the counters");
    return backend->count ? backend->count(job->context->handle, job->kernel, request) : clc_ok();
}

clc_status clc_job_flush_caches(const struct clc_job *job)
{
    const struct clc_backend *backend = job->context->backend;
    clc_worker_doing("flushing the caches");
    return backend->flush_caches ? backend->flush_caches(job->context->handle)
                                 : clc_backend_lacks(backend, "--cold");
}
