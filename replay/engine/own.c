/* Arguments that a user adds, and buffers that get another size. Their memory is the job's own, and
 * only the backend sees it. The bytes that a resized buffer shares with the recorded one pass
 * through that, so all else goes on as if the launch were the recorded one. */
#include "analysis/data/operand.h"
#include "replay/engine/job_state.h"

#include <string.h>
#include <sys/param.h>

static void *grown(struct clc_arena *arena, const void *items, size_t count, size_t more,
                   size_t size)
{
    void *copy = clc_arena_array(arena, count + more, size);
    return copy && count ? memcpy(copy, items, count * size) : copy;
}

static clc_status add_memory(struct clc_job *job, size_t number, struct clc_argument *argument)
{
    static uint64_t made;
    struct clc_launch_view *view = &job->extended;
    bool pointer = clc_launch_uses_pools(&view->launch);
    struct clc_allocation *allocation = &view->memory[view->memory_count++].allocation;
    /* Above any recorded id, so the list stays in order. */
    *allocation =
        (struct clc_allocation){.id = UINT64_MAX / 2 + made++,
                                .kind = pointer ? CLC_ALLOCATION_USM_DEVICE : CLC_ALLOCATION_BUFFER,
                                .size = job->overrides.own[number].bytes.size,
                                .symbol = ""};
    *argument = (struct clc_argument){.kind = pointer ? CLC_ARGUMENT_POINTER : CLC_ARGUMENT_BUFFER,
                                      .allocation = allocation->id,
                                      .size = allocation->size};
    return clc_resident_create(job->context, allocation, CLC_GUARD_BYTES, &job->own[number]);
}

clc_status clc_job_extend(struct clc_job *job)
{
    const struct clc_launch_view *recorded = job->view;
    struct clc_launch_view *view = &job->extended;
    struct clc_arena *arena = &job->extension;
    size_t count = recorded->launch.argument_count, more = job->overrides.own_count, added = 0;
    *view = *recorded;
    if (!more)
        return clc_ok();
    for (size_t i = 0; i < more; i++)
        added += job->overrides.own[i].index >= count;
    struct clc_argument *arguments = view->launch.arguments =
        grown(arena, recorded->launch.arguments, recorded->operand_count, added, sizeof *arguments);
    struct clc_kernel_parameter *parameters = view->kernel.parameters =
        clc_arena_array(arena, count + added, sizeof *parameters);
    view->memory = grown(arena, view->memory, view->memory_count, more, sizeof *view->memory);
    job->own = (struct clc_resident **)clc_arena_array(arena, more, sizeof(void *));
    if (!arguments || !parameters || !view->memory || !job->own)
        return clc_no_memory();
    memmove(arguments + count + added, arguments + count,
            (recorded->operand_count - count) * sizeof *arguments);
    view->launch.argument_count = view->kernel.parameter_count = count + added;
    view->operand_count += added;
    for (size_t i = 0; i < count; i++)
        parameters[i] = *clc_launch_parameter(recorded, i);
    for (size_t i = 0; i < more; i++) {
        const struct clc_own_argument *own = &job->overrides.own[i];
        if (own->index >= count + added)
            return clc_fail(CLC_INVALID, "--set-arg gives argument %zu, but not all before it",
                            own->index);
        if (own->index >= count)
            parameters[own->index] = (struct clc_kernel_parameter){.name = own->name, .type = ""};
        arguments[own->index] =
            (struct clc_argument){.kind = own->kind, .value = own->bytes, .size = own->bytes.size};
        if (own->kind == CLC_ARGUMENT_BUFFER)
            CLC_TRY(add_memory(job, i, &arguments[own->index]));
    }
    return clc_ok();
}

void clc_job_drop_own(struct clc_job *job)
{
    for (size_t i = 0; job->own && i < job->overrides.own_count; i++)
        clc_resident_release(job->own[i]);
    clc_arena_free(&job->extension);
}

clc_status clc_job_fill_own(struct clc_job *job)
{
    for (size_t i = 0; i < job->overrides.own_count; i++) {
        struct clc_bytes bytes = job->overrides.own[i].bytes;
        if (!job->own[i])
            continue;
        CLC_TRY(clc_resident_write(job->own[i], 0, bytes.size, bytes.data));
        CLC_TRY(clc_fill_guards(job->own[i]));
    }
    return clc_ok();
}

clc_status clc_job_pass_shared(struct clc_job *job, bool to_own)
{
    uint8_t *window = job->context->session->window;
    for (size_t i = 0; i < job->overrides.own_count; i++) {
        const struct clc_own_argument *own = &job->overrides.own[i];
        if (!own->shared)
            continue;
        const struct clc_argument *argument = &job->view->launch.arguments[own->index];
        struct clc_resident *sides[] = {clc_job_resident(job, argument->allocation), job->own[i]};
        for (uint64_t done = 0; done < own->shared; done += CLC_WINDOW_SIZE) {
            const int64_t offsets[] = {(int64_t)(argument->offset + done), (int64_t)done};
            size_t size = clc_window_at(own->shared, done);
            CLC_TRY(clc_resident_read(sides[!to_own], offsets[!to_own], size, window));
            CLC_TRY(clc_resident_write(sides[to_own], offsets[to_own], size, window));
        }
    }
    return clc_ok();
}

const struct clc_launch_view *clc_job_extended_view(const struct clc_job *job)
{
    return &job->extended;
}
