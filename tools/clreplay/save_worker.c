/* The worker's half of -o: describes how the launch ran, and spools its memory. */
#include "tools/clreplay/save.h"

#include "format/record/schema.h"

static clc_status spool_allocation(struct save *save, struct clc_job *job,
                                   const struct clc_launch_memory *memory, struct clc_buffer *out)
{
    const struct clc_allocation *allocation = &memory->allocation;
    struct saved_memory saved = {0};
    const struct clc_chunk *chunks = NULL;
    if (allocation->kind != CLC_ALLOCATION_PIPE) {
        struct clc_content content;
        CLC_TRY(clc_job_content(job, allocation->id, &content));
        CLC_TRY(clc_job_memory(job).chunks(job, allocation->id, &chunks));
        saved.chunk_count = clc_chunk_count(allocation->size);
        saved.position = (uint64_t)ftello(save->spool);
        if (clc_content_equal(&content, &memory->after))
            saved.recorded = memory->after;
        if (!clc_content_stored(&saved.recorded) &&
            clc_content_equal(&content, &memory->before.content))
            saved.recorded = memory->before.content;
        if (!clc_content_stored(&saved.recorded))
            CLC_TRY(dump_range(job, allocation->id, (struct clc_span){0, allocation->size},
                               save->spool));
    }
    clc_buffer_append(out, &saved, sizeof saved);
    clc_buffer_append(out, chunks, saved.chunk_count * sizeof *chunks);
    return clc_buffer_status(out);
}

static clc_status spool_memory(struct save *save, struct clc_job *job, struct clc_buffer *out)
{
    const struct clc_launch_view *view = clc_job_view(job);
    for (size_t i = 0; i < view->memory_count; i++)
        CLC_TRY(spool_allocation(save, job, &view->memory[i], out));
    if (fflush(save->spool) != 0 || ferror(save->spool))
        return clc_fail_errno("cannot write a temporary file");
    return clc_ok();
}

clc_status save_inputs(struct save *save, struct clc_job *job, struct outcome *outcome)
{
    if (clc_job_overrides(job)->own_count)
        return clc_fail(CLC_UNSUPPORTED,
                        "-o cannot save added arguments or resized buffers; use --dump");
    if (fseeko(save->spool, 0, SEEK_SET) != 0)
        return clc_fail_errno("cannot write a temporary file");
    return spool_memory(save, job, &outcome->parts[OUTCOME_SAVED_INPUTS]);
}

static clc_status describe_launch(struct clc_job *job, struct clc_arena *arena,
                                  struct clc_buffer *out)
{
    const struct clc_overrides *overrides = clc_job_overrides(job);
    struct clc_launch launch = clc_job_launch(job);
    launch.arguments = clc_arena_copy(arena, launch.arguments,
                                      clc_job_view(job)->operand_count * sizeof *launch.arguments);
    if (!launch.arguments)
        return clc_no_memory();
    for (size_t i = 0; i < overrides->argument_count; i++) {
        struct clc_argument *argument = &launch.arguments[overrides->arguments[i].index];
        if (argument->kind == CLC_ARGUMENT_VALUE)
            argument->value = overrides->arguments[i].bytes;
        else if (argument->kind == CLC_ARGUMENT_LOCAL)
            argument->size = overrides->arguments[i].bytes.size;
    }
    clc_record_encode(clc_schema_of(CLC_RECORD_LAUNCH), &launch, out);
    return clc_ok();
}

/* On the device that was recorded, its own record says more than a new one would. */
static void describe_device(struct clc_job *job, struct outcome *outcome)
{
    const struct clc_target *target = clc_job_target(job);
    if (clc_job_runs_where_recorded(job))
        return;
    struct clc_platform platform = {.name = target->platform_name,
                                    .vendor = target->platform_vendor,
                                    .version = target->platform_version};
    struct clc_device device = {.domain = target->backend->domain,
                                .name = target->name,
                                .vendor = target->vendor,
                                .version = target->version,
                                .driver = target->driver,
                                .type = target->type,
                                .compute_units = target->compute_units,
                                .shares_host_memory = (target->type & CLC_DEVICE_CPU) != 0};
    clc_record_encode(clc_schema_of(CLC_RECORD_PLATFORM), &platform,
                      &outcome->parts[OUTCOME_SAVED_PLATFORM]);
    clc_record_encode(clc_schema_of(CLC_RECORD_DEVICE), &device,
                      &outcome->parts[OUTCOME_SAVED_DEVICE]);
}

clc_status save_outputs(struct save *save, struct clc_job *job, struct outcome *outcome)
{
    CLC_TRY(spool_memory(save, job, &outcome->parts[OUTCOME_SAVED_OUTPUTS]));
    struct clc_bytes printed = clc_job_printed(job);
    clc_buffer_append(&outcome->parts[OUTCOME_SAVED_PRINTED], printed.data, printed.size);
    describe_device(job, outcome);
    struct clc_arena arena = {0};
    clc_status status = describe_launch(job, &arena, &outcome->parts[OUTCOME_SAVED_LAUNCH]);
    clc_arena_free(&arena);
    return status;
}
