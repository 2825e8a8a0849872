/* Says which function has which hook. */

#include "base/text/words.h"
#include "capture/backends/opencl/dispatch.h"
#include "capture/backends/opencl/table.h"

#include <string.h>

#define ON(name) [CLC_API_##name]

/* Every app that does any work makes one, by which time its libraries are loaded. */
static void create_context(struct api_call *call)
{
    unknown_note_linked();
    hook_create_context(call);
}

static hook *const hooks[CLC_API_OPENCL_LIMIT] = {
    ON(clGetPlatformIDs) = hook_list_devices,
    ON(clGetDeviceIDs) = hook_list_devices,
    ON(clCreateSubDevices) = hook_list_devices,
    ON(clCreateSubDevicesEXT) = hook_list_devices,
    ON(clGetExtensionFunctionAddress) = hook_extension_address,
    ON(clGetExtensionFunctionAddressForPlatform) = hook_extension_address,

    ON(clCreateContext) = create_context,
    ON(clCreateContextFromType) = create_context,
    ON(clRetainContext) = hook_retain,
    ON(clReleaseContext) = hook_release_context,
    ON(clGetContextInfo) = hook_counted_info,

    ON(clCreateCommandQueue) = hook_create_queue,
    ON(clCreateCommandQueueWithProperties) = hook_create_queue,
    ON(clCreateCommandQueueWithPropertiesKHR) = hook_create_queue,
    ON(clRetainCommandQueue) = hook_retain,
    ON(clReleaseCommandQueue) = hook_release_queue,
    ON(clGetCommandQueueInfo) = hook_queue_info,
    ON(clSetCommandQueueProperty) = hook_set_queue_property,
    ON(clSetDefaultDeviceCommandQueue) = hook_set_default_queue,
    ON(clFinish) = hook_finish,

    ON(clRetainMemObject) = hook_retain,
    ON(clReleaseMemObject) = hook_release_memory,
    ON(clGetMemObjectInfo) = hook_counted_info,
    ON(clSetMemObjectDestructorCallback) = hook_set_destructor,
    ON(clCreateSampler) = hook_create_sampler,
    ON(clCreateSamplerWithProperties) = hook_create_sampler,
    ON(clRetainSampler) = hook_retain,
    ON(clReleaseSampler) = hook_release,
    ON(clSVMAlloc) = hook_allocate_pointer,
    ON(clHostMemAllocINTEL) = hook_allocate_pointer,
    ON(clDeviceMemAllocINTEL) = hook_allocate_pointer,
    ON(clSharedMemAllocINTEL) = hook_allocate_pointer,
    ON(clSVMFree) = hook_free_pointer,
    ON(clEnqueueSVMFree) = hook_enqueue_free,
    ON(clMemFreeINTEL) = hook_free_pointer,
    ON(clMemBlockingFreeINTEL) = hook_free_pointer,

    ON(clCreateProgramWithSource) = hook_create_program,
    ON(clCreateProgramWithBinary) = hook_create_program,
    ON(clCreateProgramWithBuiltInKernels) = hook_create_program,
    ON(clCreateProgramWithIL) = hook_create_program,
    ON(clCreateProgramWithILKHR) = hook_create_program,
    ON(clRetainProgram) = hook_retain,
    ON(clGetProgramInfo) = hook_counted_info,
    ON(clReleaseProgram) = hook_release_program,
    ON(clSetProgramSpecializationConstant) = hook_set_constant,
    ON(clBuildProgram) = hook_build,
    ON(clCompileProgram) = hook_build,
    ON(clLinkProgram) = hook_link,
    ON(clGetProgramBuildInfo) = hook_build_info,

    ON(clCreateKernel) = hook_create_kernel,
    ON(clCreateKernelsInProgram) = hook_create_kernels,
    ON(clCloneKernel) = hook_clone_kernel,
    ON(clRetainKernel) = hook_retain,
    ON(clReleaseKernel) = hook_release,
    ON(clSetKernelArg) = hook_set_argument,
    ON(clSetKernelArgSVMPointer) = hook_set_pointer_argument,
    ON(clSetKernelArgMemPointerINTEL) = hook_set_pointer_argument,
    ON(clSetKernelExecInfo) = hook_set_exec_info,
    ON(clGetKernelArgInfo) = hook_argument_info,

    ON(clCreateUserEvent) = hook_create_event,
    ON(clCreateEventFromGLsyncKHR) = hook_create_event,
    ON(clCreateEventFromEGLSyncKHR) = hook_create_event,
    ON(clRetainEvent) = hook_retain,
    ON(clReleaseEvent) = hook_release,
    ON(clSetUserEventStatus) = hook_set_user_event,
    ON(clSetEventCallback) = hook_set_event_callback,
    ON(clWaitForEvents) = hook_wait_for_events,
    ON(clGetEventInfo) = hook_event_info,
    ON(clGetEventProfilingInfo) = hook_profiling_info,

    ON(clEnqueueNDRangeKernel) = hook_launch,
    ON(clEnqueueTask) = hook_launch,
    ON(clEnqueueNativeKernel) = hook_native_kernel,

    ON(clCreateCommandBufferKHR) = hook_create_command_buffer,
    ON(clRetainCommandBufferKHR) = hook_retain,
    ON(clReleaseCommandBufferKHR) = hook_release,
    ON(clFinalizeCommandBufferKHR) = hook_finalize_command_buffer,
    ON(clUpdateMutableCommandsKHR) = hook_update_command_buffer,
    ON(clUpdateMutableCommandsKHR_0_9_0) = hook_update_command_buffer,
    ON(clEnqueueCommandBufferKHR) = hook_enqueue_command_buffer,
};

/* Whole families share a hook, which the description tells apart. */
static hook *family_hook(const struct clc_api_function *function)
{
    if (function->enqueue)
        return hook_command;
    if (function->result && strcmp(function->result->name, "cl_mem") == 0)
        return hook_create_memory;
    if (clc_starts_with(function->name, "clCommand"))
        return hook_record_command;
    return call_forward;
}

/* Whether the call makes an object, a program or a command. */
static bool makes_something(const struct clc_api_function *function, hook *chosen)
{
    return function->enqueue || chosen == hook_build || chosen == hook_link ||
           chosen == hook_clone_kernel || chosen == hook_allocate_pointer ||
           clc_starts_with(function->name, "clCreate");
}

hook *track_hook_of(const struct clc_api_function *function, bool *makes)
{
    hook *chosen = hooks[function->number] ? hooks[function->number] : family_hook(function);
    *makes = makes_something(function, chosen);
    return chosen;
}
