#include "capture/backends/opencl/programs/kernel.h"

#include "base/wire.h"
#include "capture/backends/opencl/objects/query.h"
#include "capture/backends/opencl/programs/substitute.h"
#include "capture/core/guest.h"

#include <CL/cl_ext.h>
#include <stdlib.h>

/* Of cl_khr_unified_svm, which is newer than some headers. */
#define KERNEL_EXEC_INFO_SVM_INDIRECT_ACCESS 0x11BB

static void destroy_kernel(void *object)
{
    struct kernel *kernel = object;
    for (size_t i = 0; kernel->arguments && i < kernel->description->parameter_count; i++)
        clc_buffer_free(&kernel->arguments[i].value);
    free(kernel->arguments);
    for (size_t i = 0; i < EXEC_LISTS; i++)
        clc_buffer_free(&kernel->exec_pointers[i]);
    substitute_release_kernel(kernel->substitute);
    object_drop(kernel->program);
}

static struct kernel *kernel_new(cl_kernel handle, struct program *program,
                                 const struct description *description)
{
    struct kernel *kernel =
        description ? object_new(sizeof *kernel, OBJECT_KERNEL, handle, destroy_kernel) : NULL;
    if (!kernel)
        return NULL;
    kernel->program = object_hold(program);
    kernel->description = description;
    kernel->arguments = track_alloc(description->parameter_count, sizeof *kernel->arguments);
    if (kernel->arguments)
        return kernel;
    object_drop(kernel);
    return NULL;
}

static struct kernel *track_kernel(cl_kernel handle, cl_program program_handle)
{
    struct program *program = object_find(program_handle, OBJECT_PROGRAM);
    struct kernel *kernel = kernel_new(handle, program, description_of(program, handle, NULL));
    if (kernel)
        object_publish(kernel);
    return kernel;
}

__attribute__((noinline, cold)) static struct kernel *adopt_kernel(cl_kernel handle)
{
    cl_program program;
    bool known = QUERY(clGetKernelInfo, &program, handle, CL_KERNEL_PROGRAM);
    return known ? track_kernel(handle, program) : NULL;
}

struct kernel *kernel_of(cl_kernel handle)
{
    struct kernel *kernel = object_find(handle, OBJECT_KERNEL);
    return kernel ? kernel : adopt_kernel(handle);
}

static void replace(struct clc_buffer *buffer, const void *data, size_t size)
{
    clc_buffer_clear(buffer);
    uint8_t *room = clc_buffer_room(buffer, size);
    if (!room) {
        recorder_fail(clc_no_memory());
        return;
    }
    buffer->size = size;
    wire_store_bytes(room, data, size);
}

struct kernel *kernel_copy(const struct kernel *kernel, cl_kernel handle)
{
    struct kernel *copy = kernel_new(handle, kernel->program, kernel->description);
    if (!copy)
        return NULL;
    for (size_t i = 0; i < kernel->description->parameter_count; i++) {
        const struct argument *argument = &kernel->arguments[i];
        copy->arguments[i] = *argument;
        copy->arguments[i].value = (struct clc_buffer){0};
        replace(&copy->arguments[i].value, argument->value.data, argument->value.size);
    }
    for (size_t i = 0; i < EXEC_LISTS; i++)
        replace(&copy->exec_pointers[i], kernel->exec_pointers[i].data,
                kernel->exec_pointers[i].size);
    copy->indirect_kinds = kernel->indirect_kinds;
    copy->uses_system_svm = kernel->uses_system_svm;
    return copy;
}

void hook_create_kernel(struct api_call *call)
{
    call_forward(call);
    if (call->result)
        track_kernel(as_pointer(call->result), ARGS(call, clCreateKernel)->program);
}

void hook_create_kernels(struct api_call *call)
{
    struct clCreateKernelsInProgram_args *args = ARGS(call, clCreateKernelsInProgram);
    call_forward(call);
    if (call->status != CL_SUCCESS || !args->kernels)
        return;
    for (cl_uint i = 0; i < args->num_kernels && i < *args->num_kernels_ret; i++)
        track_kernel(args->kernels[i], args->program);
}

void hook_clone_kernel(struct api_call *call)
{
    call_forward(call);
    const struct kernel *source = call->result ? kernel_of(as_pointer(call->slots[0])) : NULL;
    struct kernel *clone = source ? kernel_copy(source, as_pointer(call->result)) : NULL;
    if (clone)
        object_publish(clone);
}

static void set(const struct api_call *call, enum setting setting, const void *value, size_t size)
{
    struct kernel *kernel =
        USUALLY(call->status == CL_SUCCESS) ? kernel_of(as_pointer(call->slots[0])) : NULL;
    cl_uint index = (cl_uint)call->slots[1];
    if (RARELY(!kernel || index >= kernel->description->parameter_count))
        return;
    struct argument *argument = &kernel->arguments[index];
    replace(&argument->value, value, value ? size : 0);
    argument->setting = argument->value.failed ? SETTING_UNSEEN : setting;
    argument->size = size;
    const struct sampler *sampler = NULL;
    if (argument->setting == SETTING_BYTES && size == sizeof(cl_sampler) && samplers_made)
        sampler = object_find(*(void **)(void *)argument->value.data, OBJECT_SAMPLER);
    argument->sampler_id = object_id(sampler);
    if (sampler)
        argument->sampler = sampler->state;
}

__attribute__((flatten)) void hook_set_argument(struct api_call *call)
{
    const struct clSetKernelArg_args *args = ARGS(call, clSetKernelArg);
    call_forward(call);
    /* Some drivers accept any size for a struct, and read only what the kernel declares. */
    if (RARELY(args->arg_size > sizeof(cl_double16)) && args->arg_value &&
        !guest_readable(args->arg_value, args->arg_size))
        set(call, SETTING_UNSEEN, NULL, 0);
    else
        set(call, args->arg_value ? SETTING_BYTES : SETTING_NO_BYTES, args->arg_value,
            args->arg_size);
}

void hook_set_pointer_argument(struct api_call *call)
{
    call_forward(call);
    set(call, SETTING_POINTER, &call->slots[2], sizeof(void *));
}

cl_kernel_exec_info kernel_opener_of(enum clc_allocation_kind kind)
{
    static const cl_kernel_exec_info names[CLC_ALLOCATION_PIPE] = {
        [CLC_ALLOCATION_SVM] = KERNEL_EXEC_INFO_SVM_INDIRECT_ACCESS,
        [CLC_ALLOCATION_USM_HOST] = CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL,
        [CLC_ALLOCATION_USM_DEVICE] = CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL,
        [CLC_ALLOCATION_USM_SHARED] = CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL};
    return names[kind];
}

static enum clc_allocation_kind kind_opened_by(cl_kernel_exec_info name)
{
    enum clc_allocation_kind kind = CLC_ALLOCATION_USM_SHARED;
    while (kind != CLC_ALLOCATION_BUFFER && kernel_opener_of(kind) != name)
        kind--;
    return kind;
}

void hook_set_exec_info(struct api_call *call)
{
    const struct clSetKernelExecInfo_args *args = ARGS(call, clSetKernelExecInfo);
    call_forward(call);
    struct kernel *kernel = call->status == CL_SUCCESS ? kernel_of(args->kernel) : NULL;
    if (!kernel)
        return;
    size_t size = args->param_value ? args->param_value_size : 0;
    bool on = size && *(const uint8_t *)args->param_value;
    unsigned kind = 1U << kind_opened_by(args->param_name);
    if (args->param_name == CL_KERNEL_EXEC_INFO_SVM_PTRS)
        replace(&kernel->exec_pointers[EXEC_SVM_POINTERS], args->param_value, size);
    else if (args->param_name == CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL)
        replace(&kernel->exec_pointers[EXEC_USM_POINTERS], args->param_value, size);
    else if (args->param_name == CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM)
        kernel->uses_system_svm = on;
    else if (kind != 1U << CLC_ALLOCATION_BUFFER)
        kernel->indirect_kinds =
            on ? kernel->indirect_kinds | kind : kernel->indirect_kinds & ~kind;
}
