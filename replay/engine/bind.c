/* Works out what a job's arguments are here, and has the backend make a kernel with them. */
#include "replay/engine/job_state.h"

static clc_status resolve(struct clc_job *job, size_t index, struct clc_operand *operand)
{
    const struct clc_argument *argument = &job->extended.launch.arguments[index];
    const struct clc_bytes *override =
        index < job->view->launch.argument_count ? clc_job_override(job, index) : NULL;
    struct clc_resident *resident = clc_job_resident(job, argument->allocation);
    uint64_t address = 0;
    struct clc_bytes value = {(const uint8_t *)&address, sizeof address};
    switch (argument->kind) {
    case CLC_ARGUMENT_VALUE:
        value = override ? *override : argument->value;
        break;
    case CLC_ARGUMENT_LOCAL:
        operand->value.size = override ? override->size : argument->size;
        return clc_ok();
    case CLC_ARGUMENT_BUFFER:
    case CLC_ARGUMENT_IMAGE:
    case CLC_ARGUMENT_PIPE:
    case CLC_ARGUMENT_POINTER:
        if (!resident)
            return clc_fail(CLC_UNSUPPORTED,
                            "the capture does not know the memory that it points to");
        if (argument->kind == CLC_ARGUMENT_POINTER && !resident->memory.address)
            return clc_fail(CLC_DAMAGED, "it is a pointer to memory that has no address");
        operand->memory = &resident->memory;
        address = clc_resident_address(resident) + argument->offset;
        break;
    case CLC_ARGUMENT_NULL:
    case CLC_ARGUMENT_SAMPLER:
    case CLC_ARGUMENT_QUEUE:
        break;
    default:
        return clc_fail(CLC_UNSUPPORTED, "it was set in a way that was not recorded");
    }
    uint8_t *copy = clc_arena_copy(&job->bound, value.data, value.size);
    if (!copy)
        return clc_no_memory();
    if (argument->kind == CLC_ARGUMENT_VALUE &&
        (job->context->backend->granule ? clc_relocate_packed : clc_relocate)(&job->relocation,
                                                                              copy, value.size))
        job->relocated_values = true;
    operand->value = (struct clc_bytes){copy, value.size};
    return clc_ok();
}

clc_status clc_job_bind(struct clc_job *job)
{
    const struct clc_launch *launch = &job->extended.launch;
    clc_job_unbind(job);
    struct clc_program *program = NULL;
    CLC_TRY(clc_program_get(job, false, &program));
    struct clc_bind_request *request = clc_arena_array(&job->bound, 1, sizeof *request);
    struct clc_operand *operands =
        clc_arena_array(&job->bound, launch->argument_count + 1, sizeof *operands);
    struct clc_memory **indirect = (struct clc_memory **)clc_arena_array(
        &job->bound, launch->indirect_count + 1, sizeof(void *));
    if (!request || !operands || !indirect)
        return clc_no_memory();
    *request = (struct clc_bind_request){
        &job->extended,
        operands,
        indirect,
        0,
        program->options,
        clc_source_is_edited(&job->overrides.program) || job->overrides.own_count};
    for (size_t i = 0; i < launch->argument_count; i++) {
        clc_status status = resolve(job, i, &operands[i]);
        if (clc_failed(status))
            return clc_fail(status.code, "argument %zu: %s", i, status.message);
    }
    for (size_t i = 0; i < launch->indirect_count; i++) {
        struct clc_resident *resident = clc_job_resident(job, launch->indirect[i]);
        if (resident)
            indirect[request->indirect_count++] = &resident->memory;
    }
    CLC_TRY(
        job->context->backend->bind(job->context->handle, program->handle, request, &job->kernel));
    job->program = program;
    program->users++;
    return clc_ok();
}

void clc_job_unbind(struct clc_job *job)
{
    if (job->program)
        job->context->backend->release_kernel(job->context->handle, job->kernel);
    clc_program_release(job->program);
    job->program = job->kernel = NULL;
    clc_arena_free(&job->bound);
}
