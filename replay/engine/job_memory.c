/* Fills a job's memory before a run, and reads it afterwards. */
#include "replay/engine/job_state.h"
#include "replay/worker/worker.h"

#include <inttypes.h>
#include <string.h>

/* It varies along the zone, so that filling with any one value shows. */
static uint8_t guard_byte(uint64_t position)
{
    return (uint8_t)(0xa1 + position * 7 % CLC_GUARD_PERIOD);
}

static clc_status fill_guard(struct clc_resident *resident, int64_t start)
{
    uint8_t *window = resident->context->session->window;
    bool scanned = resident->scanned;
    for (uint64_t done = 0; done < resident->key.guard; done += CLC_WINDOW_SIZE) {
        size_t length = clc_window_at(resident->key.guard, done);
        for (size_t i = 0; i < length; i++)
            window[i] = guard_byte(done + i);
        CLC_TRY(clc_resident_write(resident, start + (int64_t)done, length, window));
    }
    resident->scanned = scanned;
    return clc_ok();
}

clc_status clc_fill_guards(struct clc_resident *resident)
{
    CLC_TRY(fill_guard(resident, -(int64_t)resident->key.guard));
    return fill_guard(resident, (int64_t)resident->allocation.size);
}

static clc_status inspect_guard(struct clc_resident *resident, int64_t start,
                                struct clc_guard_damage *damage)
{
    uint8_t *window = resident->context->session->window;
    *damage = (struct clc_guard_damage){0};
    for (uint64_t done = 0; done < resident->key.guard; done += CLC_WINDOW_SIZE) {
        size_t length = clc_window_at(resident->key.guard, done);
        CLC_TRY(clc_resident_read(resident, start + (int64_t)done, length, window));
        for (size_t i = 0; i < length; i++)
            if (window[i] != guard_byte(done + i) && damage->count++ == 0)
                damage->first = start + (int64_t)(done + i);
    }
    return clc_ok();
}

clc_status clc_job_apply_override(struct clc_job *job, const struct clc_argument_override *override)
{
    const struct clc_argument *argument = &job->view->launch.arguments[override->index];
    struct clc_resident *resident = clc_job_resident(job, argument->allocation);
    if (!resident)
        return clc_ok();
    if (override->bytes.size > argument->size)
        return clc_fail(CLC_INVALID, "argument %zu holds %" PRIu64 " bytes, and %zu were given",
                        override->index, argument->size, override->bytes.size);
    uint8_t *window = job->context->session->window;
    for (size_t done = 0; done < override->bytes.size; done += CLC_WINDOW_SIZE) {
        size_t length = clc_window_at(override->bytes.size, done);
        memcpy(window, override->bytes.data + done, length);
        if (resident->allocation.kind != CLC_ALLOCATION_IMAGE &&
            clc_relocate(&job->relocation, window, length))
            job->relocated_memory = true;
        CLC_TRY(clc_resident_write(resident, (int64_t)(argument->offset + done), length, window));
    }
    return clc_ok();
}

clc_status clc_job_fill(struct clc_job *job)
{
    clc_worker_doing("restoring the inputs");
    job->relocated_memory = false;
    struct clc_session *session = job->context->session;
    CLC_TRY(session->options.recomputer->fill(job, &session->recomputed));
    for (size_t i = 0; i < job->view->memory_count; i++) {
        struct clc_resident *resident = job->residents[i];
        if (resident->allocation.kind == CLC_ALLOCATION_PIPE)
            continue;
        const struct clc_content *content = &job->view->memory[i].before.content;
        if (clc_content_stored(content))
            CLC_TRY(clc_contents_put(resident, content, &job->relocation, &job->relocated_memory));
        CLC_TRY(clc_fill_guards(resident));
    }
    for (size_t i = 0; i < job->overrides.argument_count; i++)
        CLC_TRY(clc_job_apply_override(job, &job->overrides.arguments[i]));
    return clc_ok();
}

static clc_status readable(struct clc_job *job, uint64_t allocation, struct clc_resident **resident)
{
    *resident = clc_job_resident(job, allocation);
    if (!*resident || (*resident)->allocation.kind == CLC_ALLOCATION_PIPE)
        return clc_fail(CLC_INVALID, "the launch has no readable allocation %" PRIu64, allocation);
    return clc_ok();
}

clc_status clc_job_read(struct clc_job *job, uint64_t allocation, uint64_t offset, uint64_t size,
                        void *data)
{
    struct clc_resident *resident = NULL;
    CLC_TRY(readable(job, allocation, &resident));
    return clc_contents_read(resident, &job->relocation, offset, size, data);
}

static clc_status name_chunks(void *context, uint64_t allocation, const struct clc_chunk **chunks)
{
    struct clc_job *job = context;
    struct clc_resident *resident = NULL;
    CLC_TRY(readable(job, allocation, &resident));
    *chunks = resident->chunks;
    return clc_contents_scan(resident, &job->relocation);
}

static clc_status read_bytes(void *job, uint64_t allocation, uint64_t offset, uint64_t size,
                             void *data)
{
    return clc_job_read(job, allocation, offset, size, data);
}

struct clc_memory_source clc_job_memory(struct clc_job *job)
{
    return (struct clc_memory_source){name_chunks, read_bytes, job};
}

clc_status clc_job_content(struct clc_job *job, uint64_t allocation, struct clc_content *content)
{
    struct clc_resident *resident = NULL;
    CLC_TRY(readable(job, allocation, &resident));
    return clc_contents_hash(resident, &job->relocation, content);
}

clc_status clc_job_guards(struct clc_job *job, uint64_t allocation, struct clc_guard_damage *before,
                          struct clc_guard_damage *after)
{
    struct clc_resident *resident = NULL;
    CLC_TRY(readable(job, allocation, &resident));
    CLC_TRY(inspect_guard(resident, -(int64_t)resident->key.guard, before));
    return inspect_guard(resident, (int64_t)resident->allocation.size, after);
}
