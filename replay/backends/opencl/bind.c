/* Makes a kernel and sets its arguments. */
#include "replay/backends/opencl/opencl.h"

#include <stdlib.h>

static clc_status set(const struct clc_opencl_kernel *bound, size_t index, size_t size,
                      const void *value)
{
    return CLC_CL(clSetKernelArg, bound->kernel, (cl_uint)index, size, value);
}

static clc_status view_as_image(const struct clc_opencl *cl, struct clc_opencl_kernel *bound,
                                size_t index, const struct clc_memory *memory, cl_mem *object)
{
    const struct clc_argument *argument = &bound->request->view->launch.arguments[index];
    if (!argument->image ||
        (memory->allocation->kind == CLC_ALLOCATION_IMAGE &&
         argument->image->channel_order == memory->allocation->image.channel_order))
        return clc_ok();
    struct clc_image image = *argument->image;
    if (memory->allocation->kind == CLC_ALLOCATION_IMAGE)
        image.row_pitch = 0;
    cl_mem_flags access = argument->flags & CLC_KERNEL_ACCESS;
    CLC_TRY(clc_opencl_image(cl, &image, access ? access : memory->allocation->flags, *object,
                             &bound->bindings[index].image));
    *object = bound->bindings[index].image;
    return clc_ok();
}

/* A runtime keeps one handle's views coherent, which it need not do for two that overlap. */
static cl_mem earlier_view(const struct clc_opencl_kernel *bound, size_t index)
{
    const struct clc_argument *arguments = bound->request->view->launch.arguments;
    for (size_t i = 0; i < index; i++)
        if (arguments[i].object && arguments[i].object == arguments[index].object &&
            arguments[i].kind == arguments[index].kind)
            return bound->bindings[i].image ? bound->bindings[i].image : bound->bindings[i].buffer;
    return NULL;
}

static clc_status bind_memory(const struct clc_opencl *cl, struct clc_opencl_kernel *bound,
                              size_t index)
{
    const struct clc_argument *argument = &bound->request->view->launch.arguments[index];
    const struct clc_memory *memory = bound->request->operands[index].memory;
    const struct clc_opencl_memory *own = memory->handle;
    if (argument->kind == CLC_ARGUMENT_POINTER) {
        void *pointer = own->pointer + memory->guard + argument->offset;
        cl_int error =
            own->storage == CLC_STORAGE_USM
                ? cl->usm.set_argument(bound->kernel, (cl_uint)index, pointer)
                : clc_cl.clSetKernelArgSVMPointer(bound->kernel, (cl_uint)index, pointer);
        return clc_cl_status(error, "setting the pointer");
    }
    cl_mem object = earlier_view(bound, index);
    if (!object) {
        /* An image may leave the end of its buffer unused, and PoCL makes none over a sub-buffer.
         */
        uint64_t size = argument->kind == CLC_ARGUMENT_IMAGE
                            ? memory->allocation->size - argument->offset
                            : argument->size;
        CLC_TRY(
            clc_opencl_view(cl, memory, argument->offset, size, &bound->bindings[index].buffer));
        object = bound->bindings[index].buffer;
        if (argument->kind == CLC_ARGUMENT_IMAGE)
            CLC_TRY(view_as_image(cl, bound, index, memory, &object));
    }
    return set(bound, index, sizeof(cl_mem), (const void *)&object);
}

static clc_status bind_sampler(const struct clc_opencl *cl, struct clc_opencl_kernel *bound,
                               size_t index)
{
    const struct clc_sampler *sampler = bound->request->view->launch.arguments[index].sampler;
    if (!sampler)
        return clc_fail(CLC_DAMAGED, "the capture does not describe the sampler");
    cl_int error = CL_SUCCESS;
    bound->bindings[index].sampler = clc_cl.clCreateSampler(
        cl->context, sampler->normalized, sampler->addressing, sampler->filter, &error);
    CLC_TRY(clc_cl_status(error, "clCreateSampler"));
    return set(bound, index, sizeof(cl_sampler), (const void *)&bound->bindings[index].sampler);
}

static clc_status make_device_queue(const struct clc_opencl *cl, uint64_t recorded, bool as_default,
                                    cl_command_queue *queue)
{
    cl_uint limit = 0;
    clc_cl.clGetDeviceInfo(cl->device.id, CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE, sizeof limit, &limit,
                           NULL);
    if (limit == 0)
        return clc_fail(CLC_UNSUPPORTED, "it uses a device-side queue, and %s has none",
                        cl->target->name);
    struct clc_arena arena = {0};
    struct clc_queue record = {0};
    clc_status status = clc_reader_find(cl->reader, CLC_RECORD_QUEUE, recorded, &arena, &record);
    clc_arena_free(&arena);
    CLC_TRY(status);
    cl_queue_properties properties[] = {
        CL_QUEUE_PROPERTIES,
        CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_ON_DEVICE |
            (as_default ? CL_QUEUE_ON_DEVICE_DEFAULT : 0) |
            (record.properties & CL_QUEUE_PROFILING_ENABLE),
        record.size ? CL_QUEUE_SIZE : 0, record.size < limit ? record.size : limit, 0};
    cl_int error = CL_SUCCESS;
    *queue =
        clc_cl.clCreateCommandQueueWithProperties(cl->context, cl->device.id, properties, &error);
    return clc_cl_status(error, "creating the device-side queue");
}

static clc_status bind_queue(const struct clc_opencl *cl, struct clc_opencl_kernel *bound,
                             size_t index)
{
    uint64_t recorded = bound->request->view->launch.arguments[index].object;
    cl_command_queue queue = cl->device_queue;
    if (recorded != bound->request->view->launch.default_queue) {
        CLC_TRY(make_device_queue(cl, recorded, false, &bound->bindings[index].queue));
        queue = bound->bindings[index].queue;
    }
    return set(bound, index, sizeof(cl_command_queue), (const void *)&queue);
}

static clc_status bind_argument(const struct clc_opencl *cl, struct clc_opencl_kernel *bound,
                                size_t index)
{
    const struct clc_argument *argument = &bound->request->view->launch.arguments[index];
    struct clc_bytes value = bound->request->operands[index].value;
    switch (argument->kind) {
    case CLC_ARGUMENT_NULL:
        return set(bound, index, sizeof(cl_mem), NULL);
    case CLC_ARGUMENT_BUFFER:
    case CLC_ARGUMENT_IMAGE:
    case CLC_ARGUMENT_POINTER:
    case CLC_ARGUMENT_PIPE:
        return bind_memory(cl, bound, index);
    case CLC_ARGUMENT_SAMPLER:
        return bind_sampler(cl, bound, index);
    case CLC_ARGUMENT_QUEUE:
        return bind_queue(cl, bound, index);
    default:
        return set(bound, index, value.size, value.data);
    }
}

/* Intel's CPU runtime refuses a list of USM pointers unless these are set too. */
static void allow_indirect_usm(const struct clc_opencl_kernel *bound)
{
    const cl_bool yes = CL_TRUE;
    for (cl_uint setting = CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL;
         setting <= CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL; setting++)
        (void)clc_cl.clSetKernelExecInfo(bound->kernel, setting, sizeof yes, &yes);
}

static clc_status declare_pointers(const struct clc_opencl *cl, struct clc_opencl_kernel *bound,
                                   enum clc_storage storage, cl_uint setting)
{
    struct clc_buffer pointers = {0};
    for (size_t i = 0; i < bound->request->indirect_count; i++) {
        const struct clc_opencl_memory *memory = bound->request->indirect[i]->handle;
        if (memory->storage == storage)
            clc_buffer_append(&pointers, (const void *)&memory->pointer, sizeof memory->pointer);
    }
    if (storage == CLC_STORAGE_USM && pointers.size)
        allow_indirect_usm(bound);
    cl_int error = pointers.failed ? CL_OUT_OF_HOST_MEMORY : CL_SUCCESS;
    if (!pointers.failed && pointers.size)
        error = clc_cl.clSetKernelExecInfo(bound->kernel, setting, pointers.size, pointers.data);
    clc_buffer_free(&pointers);
    /* A CPU needs no list, and some of its runtimes take none. */
    return cl->reaches_host_memory ? clc_ok() : clc_cl_status(error, "clSetKernelExecInfo");
}

static clc_status create_kernel(struct clc_opencl_kernel *bound, cl_program program)
{
    const char *name = bound->request->view->kernel.name;
    cl_int error = CL_SUCCESS;
    bound->kernel = clc_cl.clCreateKernel(program, name, &error);
    if (error != CL_INVALID_KERNEL_NAME)
        return clc_cl_status(error, "clCreateKernel");
    char names[512] = "";
    clc_cl.clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, sizeof names - 1, names, NULL);
    return clc_fail(CLC_INVALID, "the program has no kernel named '%s'%s%s", name,
                    *names ? "; it has " : "", names);
}

static clc_status bind_all(struct clc_opencl *cl, struct clc_opencl_kernel *bound,
                           cl_program program)
{
    const struct clc_launch *launch = &bound->request->view->launch;
    if (launch->default_queue && !cl->device_queue)
        CLC_TRY(make_device_queue(cl, launch->default_queue, true, &cl->device_queue));
    CLC_TRY(create_kernel(bound, program));
    if (bound->request->edited)
        CLC_TRY(clc_opencl_check_signature(bound->kernel, bound->request->view));
    for (size_t i = 0; i < launch->argument_count; i++) {
        clc_status status = bind_argument(cl, bound, i);
        if (clc_failed(status))
            return clc_fail(status.code, "argument %zu: %s", i, status.message);
    }
    CLC_TRY(declare_pointers(cl, bound, CLC_STORAGE_SVM, CL_KERNEL_EXEC_INFO_SVM_PTRS));
    return declare_pointers(cl, bound, CLC_STORAGE_USM, CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL);
}

clc_status clc_opencl_bind(void *context, void *program, const struct clc_bind_request *request,
                           void **kernel)
{
    struct clc_opencl_kernel *bound =
        calloc(1, sizeof *bound + request->view->launch.argument_count * sizeof *bound->bindings);
    if (!bound)
        return clc_no_memory();
    bound->request = request;
    clc_status status = bind_all(context, bound, program);
    if (clc_failed(status))
        clc_opencl_release_kernel(context, bound);
    else
        *kernel = bound;
    return status;
}

void clc_opencl_release_kernel(void *context, void *kernel)
{
    (void)context;
    struct clc_opencl_kernel *bound = kernel;
    if (bound->kernel)
        clc_cl.clReleaseKernel(bound->kernel);
    for (size_t i = 0; i < bound->request->view->launch.argument_count; i++) {
        struct clc_binding *binding = &bound->bindings[i];
        if (binding->image)
            clc_cl.clReleaseMemObject(binding->image);
        if (binding->buffer)
            clc_cl.clReleaseMemObject(binding->buffer);
        if (binding->sampler)
            clc_cl.clReleaseSampler(binding->sampler);
        if (binding->queue)
            clc_cl.clReleaseCommandQueue(binding->queue);
    }
    free(bound);
}
