/* Sets a job's kernel arguments. */
#include "replay/core/job_state.h"
#include "replay/core/program.h"

#include <stdlib.h>
#include <string.h>

static clc_status set(struct clc_job *job, size_t index, size_t size, const void *value)
{
    return clc_cl_status(clSetKernelArg(job->kernel, (cl_uint)index, size, value),
                         "clSetKernelArg");
}

static clc_status bind_value(struct clc_job *job, size_t index)
{
    const struct clc_bytes *override = clc_job_override(job, index);
    struct clc_bytes value = override ? *override : job->view->launch.arguments[index].value;
    uint8_t *copy = malloc(value.size + 1);
    if (!copy)
        return clc_no_memory();
    if (value.size)
        memcpy(copy, value.data, value.size);
    if (clc_relocate(&job->relocation, copy, value.size))
        job->relocated_values = true;
    clc_status status = set(job, index, value.size, copy);
    free(copy);
    return status;
}

static clc_status view_as_image(struct clc_job *job, size_t index, struct clc_resident *resident,
                                cl_mem *object)
{
    const struct clc_argument *argument = &job->view->launch.arguments[index];
    if (!argument->image ||
        (resident->home == CLC_HOME_IMAGE &&
         argument->image->channel_order == resident->allocation.image.channel_order))
        return clc_ok();
    struct clc_image image = *argument->image;
    if (resident->home == CLC_HOME_IMAGE)
        image.row_pitch = 0;
    cl_mem_flags access = argument->flags & CLC_KERNEL_ACCESS;
    CLC_TRY(clc_image_create(job->place, &image, access ? access : resident->allocation.flags,
                             *object, &job->bindings[index].image));
    *object = job->bindings[index].image;
    return clc_ok();
}

/* A runtime keeps one handle's views coherent, which it need not do for two that overlap. */
static cl_mem earlier_view(const struct clc_job *job, size_t index)
{
    const struct clc_argument *arguments = job->view->launch.arguments;
    for (size_t i = 0; i < index; i++)
        if (arguments[i].object && arguments[i].object == arguments[index].object &&
            arguments[i].kind == arguments[index].kind)
            return job->bindings[i].image ? job->bindings[i].image : job->bindings[i].part;
    return NULL;
}

static clc_status bind_memory(struct clc_job *job, size_t index)
{
    const struct clc_argument *argument = &job->view->launch.arguments[index];
    struct clc_resident *resident = clc_job_resident(job, argument->allocation);
    if (!resident)
        return clc_fail(CLC_UNSUPPORTED, "the capture does not know the memory that it points to");
    if (argument->kind == CLC_ARGUMENT_POINTER) {
        if (!resident->base)
            return clc_fail(CLC_DAMAGED, "it is a pointer to memory that has no address");
        void *pointer = clc_resident_pointer(resident) + argument->offset;
        cl_int error = resident->home == CLC_HOME_USM
                           ? job->place->usm.set_argument(job->kernel, (cl_uint)index, pointer)
                           : clSetKernelArgSVMPointer(job->kernel, (cl_uint)index, pointer);
        return clc_cl_status(error, "setting the pointer");
    }
    cl_mem object = earlier_view(job, index);
    if (!object) {
        /* An image may leave the end of its buffer unused, and PoCL makes none over a sub-buffer.
         */
        uint64_t size = argument->kind == CLC_ARGUMENT_IMAGE
                            ? resident->allocation.size - argument->offset
                            : argument->size;
        CLC_TRY(clc_resident_part(resident, argument->offset, size, &job->bindings[index].part));
        object = job->bindings[index].part;
        if (argument->kind == CLC_ARGUMENT_IMAGE)
            CLC_TRY(view_as_image(job, index, resident, &object));
    }
    return set(job, index, sizeof(cl_mem), (const void *)&object);
}

static clc_status bind_sampler(struct clc_job *job, size_t index)
{
    const struct clc_sampler *sampler = job->view->launch.arguments[index].sampler;
    if (!sampler)
        return clc_fail(CLC_DAMAGED, "the capture does not describe the sampler");
    cl_int error = CL_SUCCESS;
    job->bindings[index].sampler = clCreateSampler(job->place->context, sampler->normalized,
                                                   sampler->addressing, sampler->filter, &error);
    CLC_TRY(clc_cl_status(error, "clCreateSampler"));
    return set(job, index, sizeof(cl_sampler), (const void *)&job->bindings[index].sampler);
}

static clc_status bind_queue(struct clc_job *job, size_t index)
{
    uint64_t recorded = job->view->launch.arguments[index].object;
    cl_command_queue queue = job->place->device_queue;
    if (recorded != job->view->launch.default_queue) {
        CLC_TRY(clc_place_device_queue(job->place, recorded, false, &job->bindings[index].queue));
        queue = job->bindings[index].queue;
    }
    return set(job, index, sizeof(cl_command_queue), (const void *)&queue);
}

static clc_status bind_argument(struct clc_job *job, size_t index)
{
    const struct clc_argument *argument = &job->view->launch.arguments[index];
    const struct clc_bytes *override = clc_job_override(job, index);
    switch (argument->kind) {
    case CLC_ARGUMENT_VALUE:
        return bind_value(job, index);
    case CLC_ARGUMENT_LOCAL:
        return set(job, index, override ? override->size : argument->size, NULL);
    case CLC_ARGUMENT_NULL:
        return set(job, index, sizeof(cl_mem), NULL);
    case CLC_ARGUMENT_BUFFER:
    case CLC_ARGUMENT_IMAGE:
    case CLC_ARGUMENT_POINTER:
    case CLC_ARGUMENT_PIPE:
        return bind_memory(job, index);
    case CLC_ARGUMENT_SAMPLER:
        return bind_sampler(job, index);
    case CLC_ARGUMENT_QUEUE:
        return bind_queue(job, index);
    default:
        return clc_fail(CLC_UNSUPPORTED, "it was set in a way that was not recorded");
    }
}

/* Intel's CPU runtime refuses a list of USM pointers unless these are set too. */
static void allow_indirect_usm(struct clc_job *job)
{
    const cl_bool yes = CL_TRUE;
    for (cl_uint setting = CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL;
         setting <= CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL; setting++)
        (void)clSetKernelExecInfo(job->kernel, setting, sizeof yes, &yes);
}

static clc_status declare_pointers(struct clc_job *job, enum clc_home home, cl_uint setting)
{
    struct clc_buffer pointers = {0};
    for (size_t i = 0; i < job->view->launch.indirect_count; i++) {
        const struct clc_resident *resident = clc_job_resident(job, job->view->launch.indirect[i]);
        if (resident && resident->home == home)
            clc_buffer_append(&pointers, (const void *)&resident->base, sizeof resident->base);
    }
    if (home == CLC_HOME_USM && pointers.size)
        allow_indirect_usm(job);
    cl_int error = pointers.failed ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS;
    if (!pointers.failed && pointers.size)
        error = clSetKernelExecInfo(job->kernel, setting, pointers.size, pointers.data);
    clc_buffer_free(&pointers);
    /* A CPU needs no list, and some of its runtimes take none. */
    return job->place->reaches_host_memory ? clc_ok() : clc_cl_status(error, "clSetKernelExecInfo");
}

static clc_status create_kernel(struct clc_job *job)
{
    struct clc_program *program = NULL;
    CLC_TRY(clc_program_get(job->stand_in, job->view, &job->overrides, false, &program));
    cl_int error = CL_SUCCESS;
    job->kernel = clCreateKernel(program->handle, job->view->kernel.name, &error);
    if (error != CL_INVALID_KERNEL_NAME)
        return clc_cl_status(error, "clCreateKernel");
    char names[512] = "";
    clGetProgramInfo(program->handle, CL_PROGRAM_KERNEL_NAMES, sizeof names - 1, names, NULL);
    return clc_fail(CLC_INVALID, "the program has no kernel named '%s'%s%s", job->view->kernel.name,
                    *names ? "; it has " : "", names);
}

clc_status clc_job_bind(struct clc_job *job)
{
    const struct clc_launch *launch = &job->view->launch;
    clc_job_unbind(job);
    if (launch->default_queue && !job->place->device_queue)
        CLC_TRY(clc_place_device_queue(job->place, launch->default_queue, true,
                                       &job->place->device_queue));
    CLC_TRY(create_kernel(job));
    CLC_TRY(clc_job_check_signature(job));
    for (size_t i = 0; i < launch->argument_count; i++) {
        clc_status status = bind_argument(job, i);
        if (clc_failed(status))
            return clc_fail(status.code, "argument %zu: %s", i, status.message);
    }
    CLC_TRY(declare_pointers(job, CLC_HOME_SVM, CL_KERNEL_EXEC_INFO_SVM_PTRS));
    return declare_pointers(job, CLC_HOME_USM, CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL);
}

void clc_job_unbind(struct clc_job *job)
{
    if (job->kernel)
        clReleaseKernel(job->kernel);
    job->kernel = NULL;
    for (size_t i = 0; job->bindings && i < job->view->launch.argument_count; i++) {
        struct clc_binding *binding = &job->bindings[i];
        if (binding->image)
            clReleaseMemObject(binding->image);
        if (binding->part)
            clReleaseMemObject(binding->part);
        if (binding->sampler)
            clReleaseSampler(binding->sampler);
        if (binding->queue)
            clReleaseCommandQueue(binding->queue);
        *binding = (struct clc_binding){0};
    }
}
