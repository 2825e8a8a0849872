/* Generated from format/api/level_zero. */
/* The ids and typed arguments of a tracer's calls. Where `call->function_id` is
 * CLCAPTURE_ID_<name>, CLCAPTURE_ARGS(call, <name>) points to the arguments. */
#pragma once
#include <clcapture/tracer.h>
#include <level_zero/ze_api.h>
#define CLCAPTURE_ARGS(call, name) \
    ((const struct clcapture_##name##_args *)(const void *)(call)->arguments)
enum {
    CLCAPTURE_ID_zeInit = 12289,
    CLCAPTURE_ID_zeDriverGet = 12290,
    CLCAPTURE_ID_zeDriverGetApiVersion = 12291,
    CLCAPTURE_ID_zeDriverGetProperties = 12292,
    CLCAPTURE_ID_zeDriverGetIpcProperties = 12293,
    CLCAPTURE_ID_zeDriverGetExtensionProperties = 12294,
    CLCAPTURE_ID_zeDriverGetExtensionFunctionAddress = 12295,
    CLCAPTURE_ID_zeDeviceGet = 12296,
    CLCAPTURE_ID_zeDeviceGetSubDevices = 12297,
    CLCAPTURE_ID_zeDeviceGetProperties = 12298,
    CLCAPTURE_ID_zeDeviceGetComputeProperties = 12299,
    CLCAPTURE_ID_zeDeviceGetModuleProperties = 12300,
    CLCAPTURE_ID_zeDeviceGetCommandQueueGroupProperties = 12301,
    CLCAPTURE_ID_zeDeviceGetMemoryProperties = 12302,
    CLCAPTURE_ID_zeDeviceGetMemoryAccessProperties = 12303,
    CLCAPTURE_ID_zeDeviceGetCacheProperties = 12304,
    CLCAPTURE_ID_zeDeviceGetImageProperties = 12305,
    CLCAPTURE_ID_zeDeviceGetExternalMemoryProperties = 12306,
    CLCAPTURE_ID_zeDeviceGetP2PProperties = 12307,
    CLCAPTURE_ID_zeDeviceCanAccessPeer = 12308,
    CLCAPTURE_ID_zeDeviceGetStatus = 12309,
    CLCAPTURE_ID_zeDeviceGetGlobalTimestamps = 12310,
    CLCAPTURE_ID_zeContextCreate = 12311,
    CLCAPTURE_ID_zeContextCreateEx = 12312,
    CLCAPTURE_ID_zeContextDestroy = 12313,
    CLCAPTURE_ID_zeContextGetStatus = 12314,
    CLCAPTURE_ID_zeCommandQueueCreate = 12315,
    CLCAPTURE_ID_zeCommandQueueDestroy = 12316,
    CLCAPTURE_ID_zeCommandQueueExecuteCommandLists = 12317,
    CLCAPTURE_ID_zeCommandQueueSynchronize = 12318,
    CLCAPTURE_ID_zeCommandListCreate = 12319,
    CLCAPTURE_ID_zeCommandListCreateImmediate = 12320,
    CLCAPTURE_ID_zeCommandListDestroy = 12321,
    CLCAPTURE_ID_zeCommandListClose = 12322,
    CLCAPTURE_ID_zeCommandListReset = 12323,
    CLCAPTURE_ID_zeCommandListAppendWriteGlobalTimestamp = 12324,
    CLCAPTURE_ID_zeCommandListAppendBarrier = 12325,
    CLCAPTURE_ID_zeCommandListAppendMemoryRangesBarrier = 12326,
    CLCAPTURE_ID_zeContextSystemBarrier = 12327,
    CLCAPTURE_ID_zeCommandListAppendMemoryCopy = 12328,
    CLCAPTURE_ID_zeCommandListAppendMemoryFill = 12329,
    CLCAPTURE_ID_zeCommandListAppendMemoryCopyRegion = 12330,
    CLCAPTURE_ID_zeCommandListAppendMemoryCopyFromContext = 12331,
    CLCAPTURE_ID_zeCommandListAppendImageCopy = 12332,
    CLCAPTURE_ID_zeCommandListAppendImageCopyRegion = 12333,
    CLCAPTURE_ID_zeCommandListAppendImageCopyToMemory = 12334,
    CLCAPTURE_ID_zeCommandListAppendImageCopyFromMemory = 12335,
    CLCAPTURE_ID_zeCommandListAppendMemoryPrefetch = 12336,
    CLCAPTURE_ID_zeCommandListAppendMemAdvise = 12337,
    CLCAPTURE_ID_zeEventPoolCreate = 12338,
    CLCAPTURE_ID_zeEventPoolDestroy = 12339,
    CLCAPTURE_ID_zeEventCreate = 12340,
    CLCAPTURE_ID_zeEventDestroy = 12341,
    CLCAPTURE_ID_zeEventPoolGetIpcHandle = 12342,
    CLCAPTURE_ID_zeEventPoolOpenIpcHandle = 12343,
    CLCAPTURE_ID_zeEventPoolCloseIpcHandle = 12344,
    CLCAPTURE_ID_zeCommandListAppendSignalEvent = 12345,
    CLCAPTURE_ID_zeCommandListAppendWaitOnEvents = 12346,
    CLCAPTURE_ID_zeEventHostSignal = 12347,
    CLCAPTURE_ID_zeEventHostSynchronize = 12348,
    CLCAPTURE_ID_zeEventQueryStatus = 12349,
    CLCAPTURE_ID_zeCommandListAppendEventReset = 12350,
    CLCAPTURE_ID_zeEventHostReset = 12351,
    CLCAPTURE_ID_zeEventQueryKernelTimestamp = 12352,
    CLCAPTURE_ID_zeCommandListAppendQueryKernelTimestamps = 12353,
    CLCAPTURE_ID_zeFenceCreate = 12354,
    CLCAPTURE_ID_zeFenceDestroy = 12355,
    CLCAPTURE_ID_zeFenceHostSynchronize = 12356,
    CLCAPTURE_ID_zeFenceQueryStatus = 12357,
    CLCAPTURE_ID_zeFenceReset = 12358,
    CLCAPTURE_ID_zeImageGetProperties = 12359,
    CLCAPTURE_ID_zeImageCreate = 12360,
    CLCAPTURE_ID_zeImageDestroy = 12361,
    CLCAPTURE_ID_zeMemAllocShared = 12362,
    CLCAPTURE_ID_zeMemAllocDevice = 12363,
    CLCAPTURE_ID_zeMemAllocHost = 12364,
    CLCAPTURE_ID_zeMemFree = 12365,
    CLCAPTURE_ID_zeMemGetAllocProperties = 12366,
    CLCAPTURE_ID_zeMemGetAddressRange = 12367,
    CLCAPTURE_ID_zeMemGetIpcHandle = 12368,
    CLCAPTURE_ID_zeMemOpenIpcHandle = 12369,
    CLCAPTURE_ID_zeMemCloseIpcHandle = 12370,
    CLCAPTURE_ID_zeModuleCreate = 12371,
    CLCAPTURE_ID_zeModuleDestroy = 12372,
    CLCAPTURE_ID_zeModuleDynamicLink = 12373,
    CLCAPTURE_ID_zeModuleBuildLogDestroy = 12374,
    CLCAPTURE_ID_zeModuleBuildLogGetString = 12375,
    CLCAPTURE_ID_zeModuleGetNativeBinary = 12376,
    CLCAPTURE_ID_zeModuleGetGlobalPointer = 12377,
    CLCAPTURE_ID_zeModuleGetKernelNames = 12378,
    CLCAPTURE_ID_zeModuleGetProperties = 12379,
    CLCAPTURE_ID_zeKernelCreate = 12380,
    CLCAPTURE_ID_zeKernelDestroy = 12381,
    CLCAPTURE_ID_zeModuleGetFunctionPointer = 12382,
    CLCAPTURE_ID_zeKernelSetGroupSize = 12383,
    CLCAPTURE_ID_zeKernelSuggestGroupSize = 12384,
    CLCAPTURE_ID_zeKernelSuggestMaxCooperativeGroupCount = 12385,
    CLCAPTURE_ID_zeKernelSetArgumentValue = 12386,
    CLCAPTURE_ID_zeKernelSetIndirectAccess = 12387,
    CLCAPTURE_ID_zeKernelGetIndirectAccess = 12388,
    CLCAPTURE_ID_zeKernelGetSourceAttributes = 12389,
    CLCAPTURE_ID_zeKernelSetCacheConfig = 12390,
    CLCAPTURE_ID_zeKernelGetProperties = 12391,
    CLCAPTURE_ID_zeKernelGetName = 12392,
    CLCAPTURE_ID_zeCommandListAppendLaunchKernel = 12393,
    CLCAPTURE_ID_zeCommandListAppendLaunchCooperativeKernel = 12394,
    CLCAPTURE_ID_zeCommandListAppendLaunchKernelIndirect = 12395,
    CLCAPTURE_ID_zeCommandListAppendLaunchMultipleKernelsIndirect = 12396,
    CLCAPTURE_ID_zeContextMakeMemoryResident = 12397,
    CLCAPTURE_ID_zeContextEvictMemory = 12398,
    CLCAPTURE_ID_zeContextMakeImageResident = 12399,
    CLCAPTURE_ID_zeContextEvictImage = 12400,
    CLCAPTURE_ID_zeSamplerCreate = 12401,
    CLCAPTURE_ID_zeSamplerDestroy = 12402,
    CLCAPTURE_ID_zeVirtualMemReserve = 12403,
    CLCAPTURE_ID_zeVirtualMemFree = 12404,
    CLCAPTURE_ID_zeVirtualMemQueryPageSize = 12405,
    CLCAPTURE_ID_zePhysicalMemCreate = 12406,
    CLCAPTURE_ID_zePhysicalMemDestroy = 12407,
    CLCAPTURE_ID_zeVirtualMemMap = 12408,
    CLCAPTURE_ID_zeVirtualMemUnmap = 12409,
    CLCAPTURE_ID_zeVirtualMemSetAccessAttribute = 12410,
    CLCAPTURE_ID_zeVirtualMemGetAccessAttribute = 12411,
    CLCAPTURE_ID_zeKernelSetGlobalOffsetExp = 12412,
    CLCAPTURE_ID_zeMemFreeExt = 12413,
};
struct __attribute__((may_alias)) clcapture_zeInit_args {
    ze_init_flags_t flags __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeDriverGet_args {
    uint32_t * pCount __attribute__((aligned(8)));
    ze_driver_handle_t * phDrivers __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeDriverGetApiVersion_args {
    ze_driver_handle_t hDriver __attribute__((aligned(8)));
    ze_api_version_t * version __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeDriverGetProperties_args {
    ze_driver_handle_t hDriver __attribute__((aligned(8)));
    ze_driver_properties_t * pDriverProperties __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeDriverGetIpcProperties_args {
    ze_driver_handle_t hDriver __attribute__((aligned(8)));
    ze_driver_ipc_properties_t * pIpcProperties __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeDriverGetExtensionProperties_args {
    ze_driver_handle_t hDriver __attribute__((aligned(8)));
    uint32_t * pCount __attribute__((aligned(8)));
    ze_driver_extension_properties_t * pExtensionProperties __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeDriverGetExtensionFunctionAddress_args {
    ze_driver_handle_t hDriver __attribute__((aligned(8)));
    const char * name __attribute__((aligned(8)));
    void * * ppFunctionAddress __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeDeviceGet_args {
    ze_driver_handle_t hDriver __attribute__((aligned(8)));
    uint32_t * pCount __attribute__((aligned(8)));
    ze_device_handle_t * phDevices __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeDeviceGetSubDevices_args {
    ze_device_handle_t hDevice __attribute__((aligned(8)));
    uint32_t * pCount __attribute__((aligned(8)));
    ze_device_handle_t * phSubdevices __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeDeviceGetProperties_args {
    ze_device_handle_t hDevice __attribute__((aligned(8)));
    ze_device_properties_t * pDeviceProperties __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeDeviceGetComputeProperties_args {
    ze_device_handle_t hDevice __attribute__((aligned(8)));
    ze_device_compute_properties_t * pComputeProperties __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeDeviceGetModuleProperties_args {
    ze_device_handle_t hDevice __attribute__((aligned(8)));
    ze_device_module_properties_t * pModuleProperties __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeDeviceGetCommandQueueGroupProperties_args {
    ze_device_handle_t hDevice __attribute__((aligned(8)));
    uint32_t * pCount __attribute__((aligned(8)));
    ze_command_queue_group_properties_t * pCommandQueueGroupProperties __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeDeviceGetMemoryProperties_args {
    ze_device_handle_t hDevice __attribute__((aligned(8)));
    uint32_t * pCount __attribute__((aligned(8)));
    ze_device_memory_properties_t * pMemProperties __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeDeviceGetMemoryAccessProperties_args {
    ze_device_handle_t hDevice __attribute__((aligned(8)));
    ze_device_memory_access_properties_t * pMemAccessProperties __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeDeviceGetCacheProperties_args {
    ze_device_handle_t hDevice __attribute__((aligned(8)));
    uint32_t * pCount __attribute__((aligned(8)));
    ze_device_cache_properties_t * pCacheProperties __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeDeviceGetImageProperties_args {
    ze_device_handle_t hDevice __attribute__((aligned(8)));
    ze_device_image_properties_t * pImageProperties __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeDeviceGetExternalMemoryProperties_args {
    ze_device_handle_t hDevice __attribute__((aligned(8)));
    ze_device_external_memory_properties_t * pExternalMemoryProperties __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeDeviceGetP2PProperties_args {
    ze_device_handle_t hDevice __attribute__((aligned(8)));
    ze_device_handle_t hPeerDevice __attribute__((aligned(8)));
    ze_device_p2p_properties_t * pP2PProperties __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeDeviceCanAccessPeer_args {
    ze_device_handle_t hDevice __attribute__((aligned(8)));
    ze_device_handle_t hPeerDevice __attribute__((aligned(8)));
    ze_bool_t * value __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeDeviceGetStatus_args {
    ze_device_handle_t hDevice __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeDeviceGetGlobalTimestamps_args {
    ze_device_handle_t hDevice __attribute__((aligned(8)));
    uint64_t * hostTimestamp __attribute__((aligned(8)));
    uint64_t * deviceTimestamp __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeContextCreate_args {
    ze_driver_handle_t hDriver __attribute__((aligned(8)));
    ze_context_desc_t const * desc __attribute__((aligned(8)));
    ze_context_handle_t * phContext __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeContextCreateEx_args {
    ze_driver_handle_t hDriver __attribute__((aligned(8)));
    ze_context_desc_t const * desc __attribute__((aligned(8)));
    uint32_t numDevices __attribute__((aligned(8)));
    ze_device_handle_t const * phDevices __attribute__((aligned(8)));
    ze_context_handle_t * phContext __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeContextDestroy_args {
    ze_context_handle_t hContext __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeContextGetStatus_args {
    ze_context_handle_t hContext __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeCommandQueueCreate_args {
    ze_context_handle_t hContext __attribute__((aligned(8)));
    ze_device_handle_t hDevice __attribute__((aligned(8)));
    ze_command_queue_desc_t const * desc __attribute__((aligned(8)));
    ze_command_queue_handle_t * phCommandQueue __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeCommandQueueDestroy_args {
    ze_command_queue_handle_t hCommandQueue __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeCommandQueueExecuteCommandLists_args {
    ze_command_queue_handle_t hCommandQueue __attribute__((aligned(8)));
    uint32_t numCommandLists __attribute__((aligned(8)));
    ze_command_list_handle_t const * phCommandLists __attribute__((aligned(8)));
    ze_fence_handle_t hFence __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeCommandQueueSynchronize_args {
    ze_command_queue_handle_t hCommandQueue __attribute__((aligned(8)));
    uint64_t timeout __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeCommandListCreate_args {
    ze_context_handle_t hContext __attribute__((aligned(8)));
    ze_device_handle_t hDevice __attribute__((aligned(8)));
    ze_command_list_desc_t const * desc __attribute__((aligned(8)));
    ze_command_list_handle_t * phCommandList __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeCommandListCreateImmediate_args {
    ze_context_handle_t hContext __attribute__((aligned(8)));
    ze_device_handle_t hDevice __attribute__((aligned(8)));
    ze_command_queue_desc_t const * altdesc __attribute__((aligned(8)));
    ze_command_list_handle_t * phCommandList __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeCommandListDestroy_args {
    ze_command_list_handle_t hCommandList __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeCommandListClose_args {
    ze_command_list_handle_t hCommandList __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeCommandListReset_args {
    ze_command_list_handle_t hCommandList __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeCommandListAppendWriteGlobalTimestamp_args {
    ze_command_list_handle_t hCommandList __attribute__((aligned(8)));
    void * dstptr __attribute__((aligned(8)));
    ze_event_handle_t hSignalEvent __attribute__((aligned(8)));
    uint32_t numWaitEvents __attribute__((aligned(8)));
    ze_event_handle_t const * phWaitEvents __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeCommandListAppendBarrier_args {
    ze_command_list_handle_t hCommandList __attribute__((aligned(8)));
    ze_event_handle_t hSignalEvent __attribute__((aligned(8)));
    uint32_t numWaitEvents __attribute__((aligned(8)));
    ze_event_handle_t const * phWaitEvents __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeCommandListAppendMemoryRangesBarrier_args {
    ze_command_list_handle_t hCommandList __attribute__((aligned(8)));
    uint32_t numRanges __attribute__((aligned(8)));
    size_t const * pRangeSizes __attribute__((aligned(8)));
    const void * const * pRanges __attribute__((aligned(8)));
    ze_event_handle_t hSignalEvent __attribute__((aligned(8)));
    uint32_t numWaitEvents __attribute__((aligned(8)));
    ze_event_handle_t const * phWaitEvents __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeContextSystemBarrier_args {
    ze_context_handle_t hContext __attribute__((aligned(8)));
    ze_device_handle_t hDevice __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeCommandListAppendMemoryCopy_args {
    ze_command_list_handle_t hCommandList __attribute__((aligned(8)));
    void * dstptr __attribute__((aligned(8)));
    const void * srcptr __attribute__((aligned(8)));
    size_t size __attribute__((aligned(8)));
    ze_event_handle_t hSignalEvent __attribute__((aligned(8)));
    uint32_t numWaitEvents __attribute__((aligned(8)));
    ze_event_handle_t const * phWaitEvents __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeCommandListAppendMemoryFill_args {
    ze_command_list_handle_t hCommandList __attribute__((aligned(8)));
    void * ptr __attribute__((aligned(8)));
    const void * pattern __attribute__((aligned(8)));
    size_t pattern_size __attribute__((aligned(8)));
    size_t size __attribute__((aligned(8)));
    ze_event_handle_t hSignalEvent __attribute__((aligned(8)));
    uint32_t numWaitEvents __attribute__((aligned(8)));
    ze_event_handle_t const * phWaitEvents __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeCommandListAppendMemoryCopyRegion_args {
    ze_command_list_handle_t hCommandList __attribute__((aligned(8)));
    void * dstptr __attribute__((aligned(8)));
    ze_copy_region_t const * dstRegion __attribute__((aligned(8)));
    uint32_t dstPitch __attribute__((aligned(8)));
    uint32_t dstSlicePitch __attribute__((aligned(8)));
    const void * srcptr __attribute__((aligned(8)));
    ze_copy_region_t const * srcRegion __attribute__((aligned(8)));
    uint32_t srcPitch __attribute__((aligned(8)));
    uint32_t srcSlicePitch __attribute__((aligned(8)));
    ze_event_handle_t hSignalEvent __attribute__((aligned(8)));
    uint32_t numWaitEvents __attribute__((aligned(8)));
    ze_event_handle_t const * phWaitEvents __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeCommandListAppendMemoryCopyFromContext_args {
    ze_command_list_handle_t hCommandList __attribute__((aligned(8)));
    void * dstptr __attribute__((aligned(8)));
    ze_context_handle_t hContextSrc __attribute__((aligned(8)));
    const void * srcptr __attribute__((aligned(8)));
    size_t size __attribute__((aligned(8)));
    ze_event_handle_t hSignalEvent __attribute__((aligned(8)));
    uint32_t numWaitEvents __attribute__((aligned(8)));
    ze_event_handle_t const * phWaitEvents __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeCommandListAppendImageCopy_args {
    ze_command_list_handle_t hCommandList __attribute__((aligned(8)));
    ze_image_handle_t hDstImage __attribute__((aligned(8)));
    ze_image_handle_t hSrcImage __attribute__((aligned(8)));
    ze_event_handle_t hSignalEvent __attribute__((aligned(8)));
    uint32_t numWaitEvents __attribute__((aligned(8)));
    ze_event_handle_t const * phWaitEvents __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeCommandListAppendImageCopyRegion_args {
    ze_command_list_handle_t hCommandList __attribute__((aligned(8)));
    ze_image_handle_t hDstImage __attribute__((aligned(8)));
    ze_image_handle_t hSrcImage __attribute__((aligned(8)));
    ze_image_region_t const * pDstRegion __attribute__((aligned(8)));
    ze_image_region_t const * pSrcRegion __attribute__((aligned(8)));
    ze_event_handle_t hSignalEvent __attribute__((aligned(8)));
    uint32_t numWaitEvents __attribute__((aligned(8)));
    ze_event_handle_t const * phWaitEvents __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeCommandListAppendImageCopyToMemory_args {
    ze_command_list_handle_t hCommandList __attribute__((aligned(8)));
    void * dstptr __attribute__((aligned(8)));
    ze_image_handle_t hSrcImage __attribute__((aligned(8)));
    ze_image_region_t const * pSrcRegion __attribute__((aligned(8)));
    ze_event_handle_t hSignalEvent __attribute__((aligned(8)));
    uint32_t numWaitEvents __attribute__((aligned(8)));
    ze_event_handle_t const * phWaitEvents __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeCommandListAppendImageCopyFromMemory_args {
    ze_command_list_handle_t hCommandList __attribute__((aligned(8)));
    ze_image_handle_t hDstImage __attribute__((aligned(8)));
    const void * srcptr __attribute__((aligned(8)));
    ze_image_region_t const * pDstRegion __attribute__((aligned(8)));
    ze_event_handle_t hSignalEvent __attribute__((aligned(8)));
    uint32_t numWaitEvents __attribute__((aligned(8)));
    ze_event_handle_t const * phWaitEvents __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeCommandListAppendMemoryPrefetch_args {
    ze_command_list_handle_t hCommandList __attribute__((aligned(8)));
    const void * ptr __attribute__((aligned(8)));
    size_t size __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeCommandListAppendMemAdvise_args {
    ze_command_list_handle_t hCommandList __attribute__((aligned(8)));
    ze_device_handle_t hDevice __attribute__((aligned(8)));
    const void * ptr __attribute__((aligned(8)));
    size_t size __attribute__((aligned(8)));
    ze_memory_advice_t advice __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeEventPoolCreate_args {
    ze_context_handle_t hContext __attribute__((aligned(8)));
    ze_event_pool_desc_t const * desc __attribute__((aligned(8)));
    uint32_t numDevices __attribute__((aligned(8)));
    ze_device_handle_t const * phDevices __attribute__((aligned(8)));
    ze_event_pool_handle_t * phEventPool __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeEventPoolDestroy_args {
    ze_event_pool_handle_t hEventPool __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeEventCreate_args {
    ze_event_pool_handle_t hEventPool __attribute__((aligned(8)));
    ze_event_desc_t const * desc __attribute__((aligned(8)));
    ze_event_handle_t * phEvent __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeEventDestroy_args {
    ze_event_handle_t hEvent __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeEventPoolGetIpcHandle_args {
    ze_event_pool_handle_t hEventPool __attribute__((aligned(8)));
    uint64_t * phIpc __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeEventPoolOpenIpcHandle_args {
    ze_context_handle_t hContext __attribute__((aligned(8)));
    uint64_t hIpc __attribute__((aligned(8)));
    ze_event_pool_handle_t * phEventPool __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeEventPoolCloseIpcHandle_args {
    ze_event_pool_handle_t hEventPool __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeCommandListAppendSignalEvent_args {
    ze_command_list_handle_t hCommandList __attribute__((aligned(8)));
    ze_event_handle_t hEvent __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeCommandListAppendWaitOnEvents_args {
    ze_command_list_handle_t hCommandList __attribute__((aligned(8)));
    uint32_t numEvents __attribute__((aligned(8)));
    ze_event_handle_t const * phEvents __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeEventHostSignal_args {
    ze_event_handle_t hEvent __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeEventHostSynchronize_args {
    ze_event_handle_t hEvent __attribute__((aligned(8)));
    uint64_t timeout __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeEventQueryStatus_args {
    ze_event_handle_t hEvent __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeCommandListAppendEventReset_args {
    ze_command_list_handle_t hCommandList __attribute__((aligned(8)));
    ze_event_handle_t hEvent __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeEventHostReset_args {
    ze_event_handle_t hEvent __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeEventQueryKernelTimestamp_args {
    ze_event_handle_t hEvent __attribute__((aligned(8)));
    ze_kernel_timestamp_result_t * dstptr __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeCommandListAppendQueryKernelTimestamps_args {
    ze_command_list_handle_t hCommandList __attribute__((aligned(8)));
    uint32_t numEvents __attribute__((aligned(8)));
    ze_event_handle_t const * phEvents __attribute__((aligned(8)));
    void * dstptr __attribute__((aligned(8)));
    size_t const * pOffsets __attribute__((aligned(8)));
    ze_event_handle_t hSignalEvent __attribute__((aligned(8)));
    uint32_t numWaitEvents __attribute__((aligned(8)));
    ze_event_handle_t const * phWaitEvents __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeFenceCreate_args {
    ze_command_queue_handle_t hCommandQueue __attribute__((aligned(8)));
    ze_fence_desc_t const * desc __attribute__((aligned(8)));
    ze_fence_handle_t * phFence __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeFenceDestroy_args {
    ze_fence_handle_t hFence __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeFenceHostSynchronize_args {
    ze_fence_handle_t hFence __attribute__((aligned(8)));
    uint64_t timeout __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeFenceQueryStatus_args {
    ze_fence_handle_t hFence __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeFenceReset_args {
    ze_fence_handle_t hFence __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeImageGetProperties_args {
    ze_device_handle_t hDevice __attribute__((aligned(8)));
    ze_image_desc_t const * desc __attribute__((aligned(8)));
    ze_image_properties_t * pImageProperties __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeImageCreate_args {
    ze_context_handle_t hContext __attribute__((aligned(8)));
    ze_device_handle_t hDevice __attribute__((aligned(8)));
    ze_image_desc_t const * desc __attribute__((aligned(8)));
    ze_image_handle_t * phImage __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeImageDestroy_args {
    ze_image_handle_t hImage __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeMemAllocShared_args {
    ze_context_handle_t hContext __attribute__((aligned(8)));
    ze_device_mem_alloc_desc_t const * device_desc __attribute__((aligned(8)));
    ze_host_mem_alloc_desc_t const * host_desc __attribute__((aligned(8)));
    size_t size __attribute__((aligned(8)));
    size_t alignment __attribute__((aligned(8)));
    ze_device_handle_t hDevice __attribute__((aligned(8)));
    void * * pptr __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeMemAllocDevice_args {
    ze_context_handle_t hContext __attribute__((aligned(8)));
    ze_device_mem_alloc_desc_t const * device_desc __attribute__((aligned(8)));
    size_t size __attribute__((aligned(8)));
    size_t alignment __attribute__((aligned(8)));
    ze_device_handle_t hDevice __attribute__((aligned(8)));
    void * * pptr __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeMemAllocHost_args {
    ze_context_handle_t hContext __attribute__((aligned(8)));
    ze_host_mem_alloc_desc_t const * host_desc __attribute__((aligned(8)));
    size_t size __attribute__((aligned(8)));
    size_t alignment __attribute__((aligned(8)));
    void * * pptr __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeMemFree_args {
    ze_context_handle_t hContext __attribute__((aligned(8)));
    void * ptr __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeMemGetAllocProperties_args {
    ze_context_handle_t hContext __attribute__((aligned(8)));
    const void * ptr __attribute__((aligned(8)));
    ze_memory_allocation_properties_t * pMemAllocProperties __attribute__((aligned(8)));
    ze_device_handle_t * phDevice __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeMemGetAddressRange_args {
    ze_context_handle_t hContext __attribute__((aligned(8)));
    const void * ptr __attribute__((aligned(8)));
    void * * pBase __attribute__((aligned(8)));
    size_t * pSize __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeMemGetIpcHandle_args {
    ze_context_handle_t hContext __attribute__((aligned(8)));
    const void * ptr __attribute__((aligned(8)));
    uint64_t * pIpcHandle __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeMemOpenIpcHandle_args {
    ze_context_handle_t hContext __attribute__((aligned(8)));
    ze_device_handle_t hDevice __attribute__((aligned(8)));
    uint64_t handle __attribute__((aligned(8)));
    ze_ipc_memory_flags_t flags __attribute__((aligned(8)));
    void * * pptr __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeMemCloseIpcHandle_args {
    ze_context_handle_t hContext __attribute__((aligned(8)));
    const void * ptr __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeModuleCreate_args {
    ze_context_handle_t hContext __attribute__((aligned(8)));
    ze_device_handle_t hDevice __attribute__((aligned(8)));
    ze_module_desc_t const * desc __attribute__((aligned(8)));
    ze_module_handle_t * phModule __attribute__((aligned(8)));
    ze_module_build_log_handle_t * phBuildLog __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeModuleDestroy_args {
    ze_module_handle_t hModule __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeModuleDynamicLink_args {
    uint32_t numModules __attribute__((aligned(8)));
    ze_module_handle_t const * phModules __attribute__((aligned(8)));
    ze_module_build_log_handle_t * phLinkLog __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeModuleBuildLogDestroy_args {
    ze_module_build_log_handle_t hModuleBuildLog __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeModuleBuildLogGetString_args {
    ze_module_build_log_handle_t hModuleBuildLog __attribute__((aligned(8)));
    size_t * pSize __attribute__((aligned(8)));
    char * pBuildLog __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeModuleGetNativeBinary_args {
    ze_module_handle_t hModule __attribute__((aligned(8)));
    size_t * pSize __attribute__((aligned(8)));
    void * pModuleNativeBinary __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeModuleGetGlobalPointer_args {
    ze_module_handle_t hModule __attribute__((aligned(8)));
    const char * pGlobalName __attribute__((aligned(8)));
    size_t * pSize __attribute__((aligned(8)));
    void * * pptr __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeModuleGetKernelNames_args {
    ze_module_handle_t hModule __attribute__((aligned(8)));
    uint32_t * pCount __attribute__((aligned(8)));
    const char * * pNames __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeModuleGetProperties_args {
    ze_module_handle_t hModule __attribute__((aligned(8)));
    ze_module_properties_t * pModuleProperties __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeKernelCreate_args {
    ze_module_handle_t hModule __attribute__((aligned(8)));
    ze_kernel_desc_t const * desc __attribute__((aligned(8)));
    ze_kernel_handle_t * phKernel __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeKernelDestroy_args {
    ze_kernel_handle_t hKernel __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeModuleGetFunctionPointer_args {
    ze_module_handle_t hModule __attribute__((aligned(8)));
    const char * pFunctionName __attribute__((aligned(8)));
    void * * pfnFunction __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeKernelSetGroupSize_args {
    ze_kernel_handle_t hKernel __attribute__((aligned(8)));
    uint32_t groupSizeX __attribute__((aligned(8)));
    uint32_t groupSizeY __attribute__((aligned(8)));
    uint32_t groupSizeZ __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeKernelSuggestGroupSize_args {
    ze_kernel_handle_t hKernel __attribute__((aligned(8)));
    uint32_t globalSizeX __attribute__((aligned(8)));
    uint32_t globalSizeY __attribute__((aligned(8)));
    uint32_t globalSizeZ __attribute__((aligned(8)));
    uint32_t * groupSizeX __attribute__((aligned(8)));
    uint32_t * groupSizeY __attribute__((aligned(8)));
    uint32_t * groupSizeZ __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeKernelSuggestMaxCooperativeGroupCount_args {
    ze_kernel_handle_t hKernel __attribute__((aligned(8)));
    uint32_t * totalGroupCount __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeKernelSetArgumentValue_args {
    ze_kernel_handle_t hKernel __attribute__((aligned(8)));
    uint32_t argIndex __attribute__((aligned(8)));
    size_t argSize __attribute__((aligned(8)));
    const void * pArgValue __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeKernelSetIndirectAccess_args {
    ze_kernel_handle_t hKernel __attribute__((aligned(8)));
    ze_kernel_indirect_access_flags_t flags __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeKernelGetIndirectAccess_args {
    ze_kernel_handle_t hKernel __attribute__((aligned(8)));
    ze_kernel_indirect_access_flags_t * pFlags __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeKernelGetSourceAttributes_args {
    ze_kernel_handle_t hKernel __attribute__((aligned(8)));
    uint32_t * pSize __attribute__((aligned(8)));
    void * pString __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeKernelSetCacheConfig_args {
    ze_kernel_handle_t hKernel __attribute__((aligned(8)));
    ze_cache_config_flags_t flags __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeKernelGetProperties_args {
    ze_kernel_handle_t hKernel __attribute__((aligned(8)));
    ze_kernel_properties_t * pKernelProperties __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeKernelGetName_args {
    ze_kernel_handle_t hKernel __attribute__((aligned(8)));
    size_t * pSize __attribute__((aligned(8)));
    char * pName __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeCommandListAppendLaunchKernel_args {
    ze_command_list_handle_t hCommandList __attribute__((aligned(8)));
    ze_kernel_handle_t hKernel __attribute__((aligned(8)));
    ze_group_count_t const * pLaunchFuncArgs __attribute__((aligned(8)));
    ze_event_handle_t hSignalEvent __attribute__((aligned(8)));
    uint32_t numWaitEvents __attribute__((aligned(8)));
    ze_event_handle_t const * phWaitEvents __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeCommandListAppendLaunchCooperativeKernel_args {
    ze_command_list_handle_t hCommandList __attribute__((aligned(8)));
    ze_kernel_handle_t hKernel __attribute__((aligned(8)));
    ze_group_count_t const * pLaunchFuncArgs __attribute__((aligned(8)));
    ze_event_handle_t hSignalEvent __attribute__((aligned(8)));
    uint32_t numWaitEvents __attribute__((aligned(8)));
    ze_event_handle_t const * phWaitEvents __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeCommandListAppendLaunchKernelIndirect_args {
    ze_command_list_handle_t hCommandList __attribute__((aligned(8)));
    ze_kernel_handle_t hKernel __attribute__((aligned(8)));
    void * pLaunchArgumentsBuffer __attribute__((aligned(8)));
    ze_event_handle_t hSignalEvent __attribute__((aligned(8)));
    uint32_t numWaitEvents __attribute__((aligned(8)));
    ze_event_handle_t const * phWaitEvents __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeCommandListAppendLaunchMultipleKernelsIndirect_args {
    ze_command_list_handle_t hCommandList __attribute__((aligned(8)));
    uint32_t numKernels __attribute__((aligned(8)));
    ze_kernel_handle_t const * phKernels __attribute__((aligned(8)));
    void * pCountBuffer __attribute__((aligned(8)));
    void * pLaunchArgumentsBuffer __attribute__((aligned(8)));
    ze_event_handle_t hSignalEvent __attribute__((aligned(8)));
    uint32_t numWaitEvents __attribute__((aligned(8)));
    ze_event_handle_t const * phWaitEvents __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeContextMakeMemoryResident_args {
    ze_context_handle_t hContext __attribute__((aligned(8)));
    ze_device_handle_t hDevice __attribute__((aligned(8)));
    void * ptr __attribute__((aligned(8)));
    size_t size __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeContextEvictMemory_args {
    ze_context_handle_t hContext __attribute__((aligned(8)));
    ze_device_handle_t hDevice __attribute__((aligned(8)));
    void * ptr __attribute__((aligned(8)));
    size_t size __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeContextMakeImageResident_args {
    ze_context_handle_t hContext __attribute__((aligned(8)));
    ze_device_handle_t hDevice __attribute__((aligned(8)));
    ze_image_handle_t hImage __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeContextEvictImage_args {
    ze_context_handle_t hContext __attribute__((aligned(8)));
    ze_device_handle_t hDevice __attribute__((aligned(8)));
    ze_image_handle_t hImage __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeSamplerCreate_args {
    ze_context_handle_t hContext __attribute__((aligned(8)));
    ze_device_handle_t hDevice __attribute__((aligned(8)));
    ze_sampler_desc_t const * desc __attribute__((aligned(8)));
    ze_sampler_handle_t * phSampler __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeSamplerDestroy_args {
    ze_sampler_handle_t hSampler __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeVirtualMemReserve_args {
    ze_context_handle_t hContext __attribute__((aligned(8)));
    const void * pStart __attribute__((aligned(8)));
    size_t size __attribute__((aligned(8)));
    void * * pptr __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeVirtualMemFree_args {
    ze_context_handle_t hContext __attribute__((aligned(8)));
    const void * ptr __attribute__((aligned(8)));
    size_t size __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeVirtualMemQueryPageSize_args {
    ze_context_handle_t hContext __attribute__((aligned(8)));
    ze_device_handle_t hDevice __attribute__((aligned(8)));
    size_t size __attribute__((aligned(8)));
    size_t * pagesize __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zePhysicalMemCreate_args {
    ze_context_handle_t hContext __attribute__((aligned(8)));
    ze_device_handle_t hDevice __attribute__((aligned(8)));
    ze_physical_mem_desc_t const * desc __attribute__((aligned(8)));
    ze_physical_mem_handle_t * phPhysicalMemory __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zePhysicalMemDestroy_args {
    ze_context_handle_t hContext __attribute__((aligned(8)));
    ze_physical_mem_handle_t hPhysicalMemory __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeVirtualMemMap_args {
    ze_context_handle_t hContext __attribute__((aligned(8)));
    const void * ptr __attribute__((aligned(8)));
    size_t size __attribute__((aligned(8)));
    ze_physical_mem_handle_t hPhysicalMemory __attribute__((aligned(8)));
    size_t offset __attribute__((aligned(8)));
    ze_memory_access_attribute_t access __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeVirtualMemUnmap_args {
    ze_context_handle_t hContext __attribute__((aligned(8)));
    const void * ptr __attribute__((aligned(8)));
    size_t size __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeVirtualMemSetAccessAttribute_args {
    ze_context_handle_t hContext __attribute__((aligned(8)));
    const void * ptr __attribute__((aligned(8)));
    size_t size __attribute__((aligned(8)));
    ze_memory_access_attribute_t access __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeVirtualMemGetAccessAttribute_args {
    ze_context_handle_t hContext __attribute__((aligned(8)));
    const void * ptr __attribute__((aligned(8)));
    size_t size __attribute__((aligned(8)));
    ze_memory_access_attribute_t * access __attribute__((aligned(8)));
    size_t * outSize __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeKernelSetGlobalOffsetExp_args {
    ze_kernel_handle_t hKernel __attribute__((aligned(8)));
    uint32_t offsetX __attribute__((aligned(8)));
    uint32_t offsetY __attribute__((aligned(8)));
    uint32_t offsetZ __attribute__((aligned(8)));
};
struct __attribute__((may_alias)) clcapture_zeMemFreeExt_args {
    ze_context_handle_t hContext __attribute__((aligned(8)));
    ze_memory_free_ext_desc_t const * pMemFreeDesc __attribute__((aligned(8)));
    void * ptr __attribute__((aligned(8)));
};
