/* SVM and USM allocations. */
#include "capture/backends/opencl/objects/objects.h"
#include "capture/backends/opencl/objects/query.h"

static enum clc_allocation_kind kind_made_by(unsigned function)
{
    switch (function) {
    case CLC_API_clHostMemAllocINTEL:
        return CLC_ALLOCATION_USM_HOST;
    case CLC_API_clDeviceMemAllocINTEL:
        return CLC_ALLOCATION_USM_DEVICE;
    case CLC_API_clSharedMemAllocINTEL:
        return CLC_ALLOCATION_USM_SHARED;
    default:
        return CLC_ALLOCATION_SVM;
    }
}

static bool has_only_a_cpu(cl_context context)
{
    cl_device_id only;
    const struct device *device =
        QUERY(clGetContextInfo, &only, context, CL_CONTEXT_DEVICES) ? device_of(only) : NULL;
    return device && device->is_cpu;
}

void hook_allocate_pointer(struct api_call *call)
{
    call_forward(call);
    void *pointer = as_pointer(call->result);
    struct context *context = pointer ? context_of(as_pointer(call->slots[0])) : NULL;
    struct clc_allocation record = {.call = call->id,
                                    .kind = kind_made_by(call->function->number),
                                    .size = call_number(call, "size"),
                                    .flags = call_number(call, "flags"),
                                    .address = call->result,
                                    .alignment = (cl_uint)call_number(call, "alignment")};
    struct allocation *allocation =
        context ? allocation_new(context, pointer, &record, false) : NULL;
    if (!allocation)
        return;
    allocation->unwatched = true;
    allocation->fine_grained = record.flags & CL_MEM_SVM_FINE_GRAIN_BUFFER ||
                               record.kind == CLC_ALLOCATION_USM_HOST ||
                               record.kind == CLC_ALLOCATION_USM_SHARED;
    allocation->host_readable = record.flags & CL_MEM_SVM_FINE_GRAIN_BUFFER ||
                                record.kind == CLC_ALLOCATION_USM_HOST ||
                                has_only_a_cpu(context->object.handle);
    allocation->needs_calls = !allocation->fine_grained &&
                              (!allocation->host_readable || recorder_settings()->device_diff ||
                               recorder_settings()->ring);
    if (record.kind == CLC_ALLOCATION_SVM && record.flags & CL_MEM_SVM_ATOMICS)
        allocation_set_talks(allocation);
    pointers_add(allocation);
}

/* The driver is about to wait for these kernels too. */
static void wait_for_launches(struct allocation *allocation)
{
    state_lock();
    bool in_use = allocation->launches;
    state_unlock();
    if (in_use)
        context_flush(allocation->context);
    state_lock();
    while (allocation->launches && !call_in_callback())
        state_wait();
    state_unlock();
}

void hook_free_pointer(struct api_call *call)
{
    struct context *context = object_take(as_pointer(call->slots[0]), OBJECT_CONTEXT);
    if (context) {
        struct allocation *allocation = pointers_take(context, call->slots[1]);
        if (allocation && call->function->number == CLC_API_clMemBlockingFreeINTEL)
            wait_for_launches(allocation);
        object_drop(allocation);
        pointers_free(context, call->slots[1]);
    }
    call_forward(call);
    object_drop(context);
}

void *function_for(const struct allocation *allocation, const struct device *device, void *for_svm,
                   const char *for_usm)
{
    if (!allocation || allocation->record.kind == CLC_ALLOCATION_SVM)
        return for_svm;
    return driver.clGetExtensionFunctionAddressForPlatform(OPENCL(device, device)->platform,
                                                           for_usm);
}

cl_int set_pointer_argument(cl_kernel kernel, cl_uint index, const void *pointer,
                            const struct allocation *allocation, const struct device *device)
{
    __typeof__(driver.clSetKernelArgSVMPointer) set =
        (__typeof__(set))function_for(allocation, device, (void *)driver.clSetKernelArgSVMPointer,
                                      "clSetKernelArgMemPointerINTEL");
    return set ? set(kernel, index, pointer) : CL_INVALID_OPERATION;
}
