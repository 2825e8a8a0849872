# Level Zero's core functions. An id is on disk: never change or reuse one.

groups:
  list: [hCommandList: ze_command_list_handle_t]
  context: [hContext: ze_context_handle_t]
  device: [hDevice: ze_device_handle_t]
  driver: [hDriver: ze_driver_handle_t]
  kernel: [hKernel: ze_kernel_handle_t]
  module: [hModule: ze_module_handle_t]
  event: [hEvent: ze_event_handle_t]
  fence: [hFence: ze_fence_handle_t]
  size: [size: size_t]
  count: [pCount: {out: uint32_t}]
  next: [pNext: const_address]
  lists: [hCommandListImmediate: ze_command_list_handle_t, numCommandLists: uint32_t,
    phCommandLists: {in: ze_command_list_handle_t, count: numCommandLists}]
  events: [hSignalEvent: ze_event_handle_t, numWaitEvents: uint32_t,
    phWaitEvents: {in: ze_event_handle_t, count: numWaitEvents}]

functions:
  zeInit: {id: 1, takes: [flags: ze_init_flags_t]}
  zeDriverGet: {id: 2, takes: [count, phDrivers: {out: ze_driver_handle_t, written: pCount}]}
  zeDriverGetApiVersion: {id: 3, takes: [driver, version: {out: ze_api_version_t}]}
  zeDriverGetProperties: {id: 4, takes: [driver, pDriverProperties: {out: ze_driver_properties_t}]}
  zeDriverGetIpcProperties: {id: 5,
    takes: [driver, pIpcProperties: {out: ze_driver_ipc_properties_t}]}
  zeDriverGetExtensionProperties: {id: 6,
    takes: [driver, count,
      pExtensionProperties: {out: ze_driver_extension_properties_t, written: pCount}]}
  zeDriverGetExtensionFunctionAddress: {id: 7,
    takes: [driver, name: string, ppFunctionAddress: {out: address}]}
  zeDeviceGet: {id: 8,
    takes: [driver, count, phDevices: {out: ze_device_handle_t, written: pCount}]}
  zeDeviceGetSubDevices: {id: 9,
    takes: [device, count, phSubdevices: {out: ze_device_handle_t, written: pCount}]}
  zeDeviceGetProperties: {id: 10, takes: [device, pDeviceProperties: {out: ze_device_properties_t}]}
  zeDeviceGetComputeProperties: {id: 11,
    takes: [device, pComputeProperties: {out: ze_device_compute_properties_t}]}
  zeDeviceGetModuleProperties: {id: 12,
    takes: [device, pModuleProperties: {out: ze_device_module_properties_t}]}
  zeDeviceGetCommandQueueGroupProperties: {id: 13,
    takes: [device, count,
      pCommandQueueGroupProperties: {out: ze_command_queue_group_properties_t, written: pCount}]}
  zeDeviceGetMemoryProperties: {id: 14,
    takes: [device, count, pMemProperties: {out: ze_device_memory_properties_t, written: pCount}]}
  zeDeviceGetMemoryAccessProperties: {id: 15,
    takes: [device, pMemAccessProperties: {out: ze_device_memory_access_properties_t}]}
  zeDeviceGetCacheProperties: {id: 16,
    takes: [device, count, pCacheProperties: {out: ze_device_cache_properties_t, written: pCount}]}
  zeDeviceGetImageProperties: {id: 17,
    takes: [device, pImageProperties: {out: ze_device_image_properties_t}]}
  zeDeviceGetExternalMemoryProperties: {id: 18,
    takes: [device, pExternalMemoryProperties: {out: ze_device_external_memory_properties_t}]}
  zeDeviceGetP2PProperties: {id: 19,
    takes: [device, hPeerDevice: ze_device_handle_t,
      pP2PProperties: {out: ze_device_p2p_properties_t}]}
  zeDeviceCanAccessPeer: {id: 20,
    takes: [device, hPeerDevice: ze_device_handle_t, value: {out: ze_bool_t}]}
  zeDeviceGetStatus: {id: 21, takes: [device]}
  zeDeviceGetGlobalTimestamps: {id: 22,
    takes: [device, hostTimestamp: {out: uint64_t}, deviceTimestamp: {out: uint64_t}]}
  zeContextCreate: {id: 23,
    takes: [driver, desc: {in: ze_context_desc_t}, phContext: {out: ze_context_handle_t}]}
  zeContextCreateEx: {id: 24,
    takes: [driver, desc: {in: ze_context_desc_t}, numDevices: uint32_t,
      phDevices: {in: ze_device_handle_t, count: numDevices},
      phContext: {out: ze_context_handle_t}]}
  zeContextDestroy: {id: 25, takes: [context]}
  zeContextGetStatus: {id: 26, takes: [context]}
  zeCommandQueueCreate: {id: 27,
    takes: [context, device, desc: {in: ze_command_queue_desc_t},
      phCommandQueue: {out: ze_command_queue_handle_t}]}
  zeCommandQueueDestroy: {id: 28, takes: [hCommandQueue: ze_command_queue_handle_t]}
  zeCommandQueueExecuteCommandLists: {id: 29,
    takes: [hCommandQueue: ze_command_queue_handle_t, numCommandLists: uint32_t,
      phCommandLists: {in: ze_command_list_handle_t, count: numCommandLists}, fence]}
  zeCommandQueueSynchronize: {id: 30, does: wait,
    takes: [hCommandQueue: ze_command_queue_handle_t, timeout: uint64_t]}
  zeCommandListCreate: {id: 31,
    takes: [context, device, desc: {in: ze_command_list_desc_t},
      phCommandList: {out: ze_command_list_handle_t}]}
  zeCommandListCreateImmediate: {id: 32,
    takes: [context, device, altdesc: {in: ze_command_queue_desc_t},
      phCommandList: {out: ze_command_list_handle_t}]}
  zeCommandListDestroy: {id: 33, takes: [list]}
  zeCommandListClose: {id: 34, takes: [list]}
  zeCommandListReset: {id: 35, takes: [list]}
  zeCommandListAppendWriteGlobalTimestamp: {id: 36, takes: [list, dstptr: pointer, events]}
  zeCommandListAppendBarrier: {id: 37, takes: [list, events]}
  zeCommandListAppendMemoryRangesBarrier: {id: 38,
    takes: [list, numRanges: uint32_t, pRangeSizes: {in: size_t, count: numRanges},
      pRanges: {in: const_pointer, count: numRanges}, events]}
  zeContextSystemBarrier: {id: 39, takes: [context, device]}
  zeCommandListAppendMemoryCopy: {id: 40,
    takes: [list, dstptr: pointer, srcptr: const_pointer, size, events],
    enqueue: {kind: copy, source: srcptr, target: dstptr, size: size}}
  zeCommandListAppendMemoryFill: {id: 41,
    takes: [list, ptr: pointer, pattern: {bytes: pattern_size}, pattern_size: size_t, size, events],
    enqueue: {kind: fill, target: ptr, size: size}}
  zeCommandListAppendMemoryCopyRegion: {id: 42,
    takes: [list, dstptr: pointer, dstRegion: {in: ze_copy_region_t}, dstPitch: uint32_t,
      dstSlicePitch: uint32_t, srcptr: const_pointer, srcRegion: {in: ze_copy_region_t},
      srcPitch: uint32_t, srcSlicePitch: uint32_t, events],
    enqueue: {kind: copy, source: srcptr, target: dstptr}}
  zeCommandListAppendMemoryCopyFromContext: {id: 43,
    takes: [list, dstptr: pointer, hContextSrc: ze_context_handle_t, srcptr: const_pointer, size,
      events],
    enqueue: {kind: copy, source: srcptr, target: dstptr, size: size}}
  zeCommandListAppendImageCopy: {id: 44,
    takes: [list, hDstImage: ze_image_handle_t, hSrcImage: ze_image_handle_t, events],
    enqueue: copy}
  zeCommandListAppendImageCopyRegion: {id: 45,
    takes: [list, hDstImage: ze_image_handle_t, hSrcImage: ze_image_handle_t,
      pDstRegion: {in: ze_image_region_t}, pSrcRegion: {in: ze_image_region_t}, events],
    enqueue: copy}
  zeCommandListAppendImageCopyToMemory: {id: 46,
    takes: [list, dstptr: pointer, hSrcImage: ze_image_handle_t,
      pSrcRegion: {in: ze_image_region_t}, events],
    enqueue: read}
  zeCommandListAppendImageCopyFromMemory: {id: 47,
    takes: [list, hDstImage: ze_image_handle_t, srcptr: const_pointer,
      pDstRegion: {in: ze_image_region_t}, events],
    enqueue: write}
  zeCommandListAppendMemoryPrefetch: {id: 48, takes: [list, ptr: const_pointer, size]}
  zeCommandListAppendMemAdvise: {id: 49,
    takes: [list, device, ptr: const_pointer, size, advice: ze_memory_advice_t]}
  zeEventPoolCreate: {id: 50,
    takes: [context, desc: {in: ze_event_pool_desc_t}, numDevices: uint32_t,
      phDevices: {in: ze_device_handle_t, count: numDevices},
      phEventPool: {out: ze_event_pool_handle_t}]}
  zeEventPoolDestroy: {id: 51, takes: [hEventPool: ze_event_pool_handle_t]}
  zeEventCreate: {id: 52,
    takes: [hEventPool: ze_event_pool_handle_t, desc: {in: ze_event_desc_t},
      phEvent: {out: ze_event_handle_t}]}
  zeEventDestroy: {id: 53, takes: [event]}
  zeEventPoolGetIpcHandle: {id: 54,
    takes: [hEventPool: ze_event_pool_handle_t, phIpc: {out: ze_ipc_handle}]}
  zeEventPoolOpenIpcHandle: {id: 55,
    takes: [context, hIpc: ze_ipc_handle, phEventPool: {out: ze_event_pool_handle_t}]}
  zeEventPoolCloseIpcHandle: {id: 56, takes: [hEventPool: ze_event_pool_handle_t]}
  zeCommandListAppendSignalEvent: {id: 57, takes: [list, event]}
  zeCommandListAppendWaitOnEvents: {id: 58,
    takes: [list, numEvents: uint32_t, phEvents: {in: ze_event_handle_t, count: numEvents}]}
  zeEventHostSignal: {id: 59, takes: [event]}
  zeEventHostSynchronize: {id: 60, does: wait, takes: [event, timeout: uint64_t]}
  zeEventQueryStatus: {id: 61, does: watch, takes: [event]}
  zeCommandListAppendEventReset: {id: 62, takes: [list, event]}
  zeEventHostReset: {id: 63, takes: [event]}
  zeEventQueryKernelTimestamp: {id: 64, does: watch,
    takes: [event, dstptr: {out: ze_kernel_timestamp_result_t}]}
  zeCommandListAppendQueryKernelTimestamps: {id: 65,
    takes: [list, numEvents: uint32_t, phEvents: {in: ze_event_handle_t, count: numEvents},
      dstptr: pointer, pOffsets: {in: size_t, count: numEvents}, events]}
  zeFenceCreate: {id: 66,
    takes: [hCommandQueue: ze_command_queue_handle_t, desc: {in: ze_fence_desc_t},
      phFence: {out: ze_fence_handle_t}]}
  zeFenceDestroy: {id: 67, takes: [fence]}
  zeFenceHostSynchronize: {id: 68, does: wait, takes: [fence, timeout: uint64_t]}
  zeFenceQueryStatus: {id: 69, does: watch, takes: [fence]}
  zeFenceReset: {id: 70, takes: [fence]}
  zeImageGetProperties: {id: 71,
    takes: [device, desc: {in: ze_image_desc_t}, pImageProperties: {out: ze_image_properties_t}]}
  zeImageCreate: {id: 72,
    takes: [context, device, desc: {in: ze_image_desc_t}, phImage: {out: ze_image_handle_t}]}
  zeImageDestroy: {id: 73, takes: [hImage: ze_image_handle_t]}
  zeMemAllocShared: {id: 74,
    takes: [context, device_desc: {in: ze_device_mem_alloc_desc_t},
      host_desc: {in: ze_host_mem_alloc_desc_t}, size, alignment: size_t, device,
      pptr: {out: pointer}]}
  zeMemAllocDevice: {id: 75,
    takes: [context, device_desc: {in: ze_device_mem_alloc_desc_t}, size, alignment: size_t, device,
      pptr: {out: pointer}]}
  zeMemAllocHost: {id: 76,
    takes: [context, host_desc: {in: ze_host_mem_alloc_desc_t}, size, alignment: size_t,
      pptr: {out: pointer}]}
  zeMemFree: {id: 77, does: free, takes: [context, ptr: pointer]}
  zeMemGetAllocProperties: {id: 78,
    takes: [context, ptr: const_pointer,
      pMemAllocProperties: {out: ze_memory_allocation_properties_t},
      phDevice: {out: ze_device_handle_t}]}
  zeMemGetAddressRange: {id: 79,
    takes: [context, ptr: const_pointer, pBase: {out: pointer}, pSize: {out: size_t}]}
  zeMemGetIpcHandle: {id: 80,
    takes: [context, ptr: const_pointer, pIpcHandle: {out: ze_ipc_handle}]}
  zeMemOpenIpcHandle: {id: 81,
    takes: [context, device, handle: ze_ipc_handle, flags: ze_ipc_memory_flags_t,
      pptr: {out: pointer}]}
  zeMemCloseIpcHandle: {id: 82, takes: [context, ptr: const_pointer]}
  zeModuleCreate: {id: 83,
    takes: [context, device, desc: {in: ze_module_desc_t}, phModule: {out: ze_module_handle_t},
      phBuildLog: {out: ze_module_build_log_handle_t}]}
  zeModuleDestroy: {id: 84, takes: [module]}
  zeModuleDynamicLink: {id: 85,
    takes: [numModules: uint32_t, phModules: {in: ze_module_handle_t, count: numModules},
      phLinkLog: {out: ze_module_build_log_handle_t}]}
  zeModuleBuildLogDestroy: {id: 86, takes: [hModuleBuildLog: ze_module_build_log_handle_t]}
  zeModuleBuildLogGetString: {id: 87,
    takes: [hModuleBuildLog: ze_module_build_log_handle_t, pSize: {out: size_t},
      pBuildLog: {out: text, written: pSize}]}
  zeModuleGetNativeBinary: {id: 88,
    takes: [module, pSize: {out: size_t}, pModuleNativeBinary: address]}
  zeModuleGetGlobalPointer: {id: 89,
    takes: [module, pGlobalName: string, pSize: {out: size_t}, pptr: {out: pointer}]}
  zeModuleGetKernelNames: {id: 90, takes: [module, count, pNames: {out: string, written: pCount}]}
  zeModuleGetProperties: {id: 91, takes: [module, pModuleProperties: {out: ze_module_properties_t}]}
  zeKernelCreate: {id: 92,
    takes: [module, desc: {in: ze_kernel_desc_t}, phKernel: {out: ze_kernel_handle_t}]}
  zeKernelDestroy: {id: 93, takes: [kernel]}
  zeModuleGetFunctionPointer: {id: 94,
    takes: [module, pFunctionName: string, pfnFunction: {out: address}]}
  zeKernelSetGroupSize: {id: 95,
    takes: [kernel, groupSizeX: uint32_t, groupSizeY: uint32_t, groupSizeZ: uint32_t]}
  zeKernelSuggestGroupSize: {id: 96,
    takes: [kernel, globalSizeX: uint32_t, globalSizeY: uint32_t, globalSizeZ: uint32_t,
      groupSizeX: {out: uint32_t}, groupSizeY: {out: uint32_t}, groupSizeZ: {out: uint32_t}]}
  zeKernelSuggestMaxCooperativeGroupCount: {id: 97,
    takes: [kernel, totalGroupCount: {out: uint32_t}]}
  zeKernelSetArgumentValue: {id: 98,
    takes: [kernel, argIndex: uint32_t, argSize: size_t, pArgValue: {argument: argSize}]}
  zeKernelSetIndirectAccess: {id: 99, takes: [kernel, flags: ze_kernel_indirect_access_flags_t]}
  zeKernelGetIndirectAccess: {id: 100,
    takes: [kernel, pFlags: {out: ze_kernel_indirect_access_flags_t}]}
  zeKernelGetSourceAttributes: {id: 101, takes: [kernel, pSize: {out: uint32_t}, pString: address]}
  zeKernelSetCacheConfig: {id: 102, takes: [kernel, flags: ze_cache_config_flags_t]}
  zeKernelGetProperties: {id: 103,
    takes: [kernel, pKernelProperties: {out: ze_kernel_properties_t}]}
  zeKernelGetName: {id: 104,
    takes: [kernel, pSize: {out: size_t}, pName: {out: text, written: pSize}]}
  zeCommandListAppendLaunchKernel: {id: 105,
    takes: [list, kernel, pLaunchFuncArgs: {in: ze_group_count_t}, events],
    enqueue: kernel}
  zeCommandListAppendLaunchCooperativeKernel: {id: 106,
    takes: [list, kernel, pLaunchFuncArgs: {in: ze_group_count_t}, events],
    enqueue: kernel}
  zeCommandListAppendLaunchKernelIndirect: {id: 107,
    takes: [list, kernel, pLaunchArgumentsBuffer: pointer, events],
    enqueue: kernel}
  zeCommandListAppendLaunchMultipleKernelsIndirect: {id: 108,
    takes: [list, numKernels: uint32_t, phKernels: {in: ze_kernel_handle_t, count: numKernels},
      pCountBuffer: pointer, pLaunchArgumentsBuffer: pointer, events]}
  zeContextMakeMemoryResident: {id: 109, takes: [context, device, ptr: pointer, size]}
  zeContextEvictMemory: {id: 110, takes: [context, device, ptr: pointer, size]}
  zeContextMakeImageResident: {id: 111, takes: [context, device, hImage: ze_image_handle_t]}
  zeContextEvictImage: {id: 112, takes: [context, device, hImage: ze_image_handle_t]}
  zeSamplerCreate: {id: 113,
    takes: [context, device, desc: {in: ze_sampler_desc_t}, phSampler: {out: ze_sampler_handle_t}]}
  zeSamplerDestroy: {id: 114, takes: [hSampler: ze_sampler_handle_t]}
  zeVirtualMemReserve: {id: 115,
    takes: [context, pStart: const_pointer, size, pptr: {out: pointer}]}
  zeVirtualMemFree: {id: 116, does: free, takes: [context, ptr: const_pointer, size]}
  zeVirtualMemQueryPageSize: {id: 117, takes: [context, device, size, pagesize: {out: size_t}]}
  zePhysicalMemCreate: {id: 118,
    takes: [context, device, desc: {in: ze_physical_mem_desc_t},
      phPhysicalMemory: {out: ze_physical_mem_handle_t}]}
  zePhysicalMemDestroy: {id: 119, takes: [context, hPhysicalMemory: ze_physical_mem_handle_t]}
  zeVirtualMemMap: {id: 120,
    takes: [context, ptr: const_pointer, size, hPhysicalMemory: ze_physical_mem_handle_t,
      offset: size_t, access: ze_memory_access_attribute_t]}
  zeVirtualMemUnmap: {id: 121, takes: [context, ptr: const_pointer, size]}
  zeVirtualMemSetAccessAttribute: {id: 122,
    takes: [context, ptr: const_pointer, size, access: ze_memory_access_attribute_t]}
  zeVirtualMemGetAccessAttribute: {id: 123,
    takes: [context, ptr: const_pointer, size, access: {out: ze_memory_access_attribute_t},
      outSize: {out: size_t}]}
  zeKernelSetGlobalOffsetExp: {id: 124,
    takes: [kernel, offsetX: uint32_t, offsetY: uint32_t, offsetZ: uint32_t]}
  zeMemFreeExt: {id: 125, does: free,
    takes: [context, pMemFreeDesc: {in: ze_memory_free_ext_desc_t}, ptr: pointer]}
  zeCommandListHostSynchronize: {id: 126, does: wait, takes: [list, timeout: uint64_t]}
  zeDeviceSynchronize: {id: 127, does: wait, takes: [device]}
  zeCommandListAppendLaunchKernelWithParameters: {id: 128,
    takes: [list, kernel, pGroupCounts: {in: ze_group_count_t}, next, events], enqueue: kernel}
  # Its counts and sizes are structs that are passed by value.
  zeCommandListAppendLaunchKernelWithArguments: {id: 129,
    takes: [list, kernel, groupCounts: {in: ze_group_count_t}, groupSizes: {in: uint32_t, count: 3},
      pArguments: address, next, events],
    enqueue: kernel}
  zeCommandListAppendMemoryCopyWithParameters: {id: 130,
    takes: [list, dstptr: pointer, srcptr: const_pointer, size, next, events],
    enqueue: {kind: copy, source: srcptr, target: dstptr, size: size}}
  zeCommandListAppendMemoryFillWithParameters: {id: 131,
    takes: [list, ptr: pointer, pattern: {bytes: pattern_size}, pattern_size: size_t, size, next,
      events],
    enqueue: {kind: fill, target: ptr, size: size}}
  zeCommandListImmediateAppendCommandListsExp: {id: 132, takes: [lists, events]}
  zeCommandListImmediateAppendCommandListsWithParameters: {id: 133, takes: [lists, next, events]}
