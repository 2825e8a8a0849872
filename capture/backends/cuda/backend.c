/* The hook of each function, and the engine's table. */
#include "capture/backends/cuda/entry.h"
#include "capture/backends/cuda/fault.h"
#include "capture/backends/cuda/graph.h"
#include "capture/backends/cuda/module.h"
#include "capture/backends/cuda/sweeper.h"
#include "capture/backends/cuda/texture.h"
#include "format/api/api.h"

static void hook_end_event(struct api_call *call)
{
    object_remove(ARGS(call, cuEventDestroy_v2)->hEvent);
    call_forward(call);
}

#define ON(name) [CLC_API_##name]
static hook *const hooks[CLC_API_CUDA_LIMIT] = {
    ON(cuGetProcAddress) = cuda_hook_address,
    ON(cuGetProcAddress_v2) = cuda_hook_address,
    ON(cuCtxCreate_v2) = cuda_hook_new_context,
    ON(cuCtxCreate_v3) = cuda_hook_new_context,
    ON(cuCtxCreate_v4) = cuda_hook_new_context,
    ON(cuCtxDestroy) = cuda_hook_end_context,
    ON(cuCtxDestroy_v2) = cuda_hook_end_context,
    ON(cuDevicePrimaryCtxRelease) = cuda_hook_end_context,
    ON(cuDevicePrimaryCtxRelease_v2) = cuda_hook_end_context,
    ON(cuDevicePrimaryCtxReset) = cuda_hook_end_context,
    ON(cuDevicePrimaryCtxReset_v2) = cuda_hook_end_context,
    ON(cuCtxSetLimit) = cuda_hook_limit,
    ON(cuStreamCreate) = cuda_hook_new_stream,
    ON(cuStreamCreateWithPriority) = cuda_hook_new_stream,
    ON(cuStreamDestroy) = cuda_hook_end_stream,
    ON(cuStreamDestroy_v2) = cuda_hook_end_stream,
    ON(cuStreamBeginCapture) = cuda_hook_begin_capture,
    ON(cuStreamBeginCapture_v2) = cuda_hook_begin_capture,
    ON(cuStreamBeginCaptureToGraph) = cuda_hook_begin_capture,
    ON(cuStreamEndCapture) = cuda_hook_end_capture,
    ON(cuEventDestroy) = hook_end_event,
    ON(cuEventDestroy_v2) = hook_end_event,

    ON(cuCtxSynchronize) = cuda_hook_wait,
    ON(cuCtxSynchronize_v2) = cuda_hook_wait,
    ON(cuStreamSynchronize) = cuda_hook_wait,
    ON(cuStreamQuery) = cuda_hook_wait,
    ON(cuEventSynchronize) = cuda_hook_wait,
    ON(cuEventQuery) = cuda_hook_wait,
    ON(cuStreamWaitEvent) = cuda_hook_hold_up,

    ON(cuModuleLoad) = cuda_hook_load,
    ON(cuModuleLoadData) = cuda_hook_load,
    ON(cuModuleLoadDataEx) = cuda_hook_load,
    ON(cuModuleLoadFatBinary) = cuda_hook_load,
    ON(cuLibraryLoadData) = cuda_hook_load,
    ON(cuLibraryLoadFromFile) = cuda_hook_load,
    ON(cuModuleUnload) = cuda_hook_unload,
    ON(cuLibraryUnload) = cuda_hook_unload,
    ON(cuModuleGetFunction) = cuda_hook_derive,
    ON(cuLibraryGetKernel) = cuda_hook_derive,
    ON(cuLibraryEnumerateKernels) = cuda_hook_derive,
    ON(cuLibraryGetModule) = cuda_hook_derive,
    ON(cuKernelGetFunction) = cuda_hook_derive,
    ON(cuModuleGetGlobal_v2) = cuda_hook_variable,
    ON(cuLibraryGetGlobal) = cuda_hook_variable,
    ON(cuLibraryGetManaged) = cuda_hook_variable,
    ON(cuFuncSetAttribute) = cuda_hook_attribute,
    ON(cuKernelSetAttribute) = cuda_hook_attribute,

    ON(cuMemAlloc_v2) = cuda_hook_allocate,
    ON(cuMemAllocPitch_v2) = cuda_hook_allocate,
    ON(cuMemAllocManaged) = cuda_hook_allocate,
    ON(cuMemAllocAsync) = cuda_hook_allocate,
    ON(cuMemAllocFromPoolAsync) = cuda_hook_allocate,
    ON(cuMemAllocHost_v2) = cuda_hook_allocate,
    ON(cuMemHostAlloc) = cuda_hook_allocate,
    ON(cuMemHostRegister) = cuda_hook_allocate,
    ON(cuMemHostRegister_v2) = cuda_hook_allocate,
    ON(cuMemMap) = cuda_hook_allocate,
    ON(cuMemCreate) = cuda_hook_physical,
    ON(cuMemRelease) = cuda_hook_physical,
    ON(cuMemSetAccess) = cuda_hook_access,
    ON(cuMemFree_v2) = cuda_hook_free,
    ON(cuMemFreeAsync) = cuda_hook_free,
    ON(cuMemFreeHost) = cuda_hook_free,
    ON(cuMemHostUnregister) = cuda_hook_free,
    ON(cuMemUnmap) = cuda_hook_free,
    ON(cuIpcCloseMemHandle) = cuda_hook_free,
    ON(cuIpcOpenMemHandle) = cuda_hook_import,
    ON(cuIpcOpenMemHandle_v2) = cuda_hook_import,
    ON(cuMemPoolImportPointer) = cuda_hook_import,
    ON(cuIpcGetMemHandle) = cuda_hook_export,
    ON(cuMemPoolExportPointer) = cuda_hook_export,
    ON(cuMemExportToShareableHandle) = cuda_hook_export,
    ON(cuTexObjectCreate) = cuda_hook_texture,
    ON(cuSurfObjectCreate) = cuda_hook_texture,
    ON(cuTexObjectDestroy) = cuda_hook_end_texture,
    ON(cuSurfObjectDestroy) = cuda_hook_end_texture,
    ON(cuArrayDestroy) = cuda_hook_end_array,
    ON(cuMipmappedArrayDestroy) = cuda_hook_end_array,
    ON(cuModuleGetTexRef) = cuda_hook_reference,
    ON(cuModuleGetSurfRef) = cuda_hook_reference,

    ON(cuGraphInstantiate) = cuda_hook_instantiate,
    ON(cuGraphInstantiate_v2) = cuda_hook_instantiate,
    ON(cuGraphInstantiateWithFlags) = cuda_hook_instantiate,
    ON(cuGraphInstantiateWithParams) = cuda_hook_instantiate,
    ON(cuGraphExecUpdate) = cuda_hook_update_graph,
    ON(cuGraphExecUpdate_v2) = cuda_hook_update_graph,
    ON(cuGraphExecNodeSetParams) = cuda_hook_update_node,
    ON(cuGraphExecKernelNodeSetParams) = cuda_hook_update_node,
    ON(cuGraphExecKernelNodeSetParams_v2) = cuda_hook_update_node,
    ON(cuGraphExecMemcpyNodeSetParams) = cuda_hook_update_node,
    ON(cuGraphExecMemsetNodeSetParams) = cuda_hook_update_node,
    ON(cuGraphExecHostNodeSetParams) = cuda_hook_update_node,
    ON(cuGraphExecBatchMemOpNodeSetParams) = cuda_hook_update_node,
    ON(cuGraphExecChildGraphNodeSetParams) = cuda_hook_update_node,
    ON(cuGraphExecEventRecordNodeSetEvent) = cuda_hook_update_node,
    ON(cuGraphExecEventWaitNodeSetEvent) = cuda_hook_update_node,
    ON(cuGraphNodeSetEnabled) = cuda_hook_enable_node,
    ON(cuGraphLaunch) = cuda_hook_launch_graph,
    ON(cuGraphExecDestroy) = cuda_hook_end_executable,
    ON(cuGraphDestroy) = cuda_hook_end_graph,
    ON(cuGraphUpload) = cuda_hook_graph_memory,
    ON(cuDeviceGraphMemTrim) = cuda_hook_graph_memory,
    ON(cuUserObjectCreate) = cuda_hook_user_object,

    ON(cuLaunchKernel) = cuda_hook_launch,
    ON(cuLaunchKernelEx) = cuda_hook_launch,
    ON(cuLaunchCooperativeKernel) = cuda_hook_launch,
    ON(cuLaunchCooperativeKernelMultiDevice) = cuda_hook_unlisted,
    ON(cuLaunch) = cuda_hook_unlisted,
    ON(cuLaunchGrid) = cuda_hook_unlisted,
    ON(cuLaunchGridAsync) = cuda_hook_unlisted,
    ON(cuMemcpy3DBatchAsync) = cuda_hook_batch,
    ON(cuMemcpy3DBatchAsync_v2) = cuda_hook_batch,
    ON(cuMemcpy3DWithAttributesAsync) = cuda_hook_batch,
    ON(cuMemBatchDecompressAsync) = cuda_hook_unlisted,
    ON(cuMemcpyBatchAsync) = cuda_hook_batch,
    ON(cuMemcpyBatchAsync_v2) = cuda_hook_batch,
};

hook *cuda_hook_of(const struct clc_api_function *function)
{
    hook *found = hooks[function->number - cuda_is_twin(function)];
    return found ? found : function->enqueue ? cuda_hook_transfer : call_forward;
}

static hook *hook_of(const struct clc_api_function *function, bool *makes)
{
    hook *found = cuda_hook_of(function);
    *makes = function->enqueue || found == cuda_hook_allocate || found == cuda_hook_load;
    return found;
}

static const char *status_name(int status)
{
    const char *name = clc_api_enum_name("CUresult", status < 0 ? -status : status);
    return name ? name : "an error of CUDA's";
}

const struct backend cuda_backend = {
    .domain = CLC_DOMAIN_CUDA,
    .hook_of = hook_of,
    .status_name = status_name,
    .describe = cuda_describe_launch,
    .examine = cuda_examine_launch,
    .allows_any_pointer = true,
    .submit = cuda_submit,
    .mark = cuda_mark,
    .finish = cuda_finish,
    .flush_printed = cuda_flush_printed,
    .status = cuda_status,
    .retain = cuda_retain,
    .release = cuda_release,
    .read = cuda_read,
    .sweeper_new = cuda_sweeper_new,
    .can_sweep = cuda_can_sweep,
    .sweep = cuda_sweep,
    .hold = cuda_hold,
    .sweeper_free = cuda_sweeper_free,
    .times = cuda_times,
    .is_running = cuda_is_running,
    .name_fault = clc_cuda_name_fault,
    .after_error = cuda_after_error,
};
