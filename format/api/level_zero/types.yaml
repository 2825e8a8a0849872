# Level Zero's types. A struct lists the members that are recorded.

api:
  name: level_zero
  domain: 3
  includes: [level_zero/ze_api.h]
  status: ze_result_t
  enqueue: {queue: hCommandList, wait_count: numWaitEvents, wait_list: phWaitEvents,
            event: hSignalEvent}

types:
  uint32_t: unsigned
  uint64_t: unsigned
  size_t: unsigned
  ze_bool_t: unsigned
  text: {is: characters, as: char}
  string: {is: string, as: const char *}
  address: {is: address, as: void *}
  const_address: {is: address, as: const void *}
  pointer: {is: pointer, as: void *}
  const_pointer: {is: pointer, as: const void *}
  ze_ipc_handle: {is: unsigned, as: uint64_t} # the front of one
  ze_api_version_t: enum

  ze_driver_handle_t: handle
  ze_device_handle_t: handle
  ze_context_handle_t: handle
  ze_command_queue_handle_t: handle
  ze_command_list_handle_t: handle
  ze_fence_handle_t: handle
  ze_event_handle_t: handle
  ze_image_handle_t: handle
  ze_event_pool_handle_t: handle
  ze_module_handle_t: handle
  ze_module_build_log_handle_t: handle
  ze_kernel_handle_t: handle
  ze_sampler_handle_t: handle
  ze_physical_mem_handle_t: handle

  ze_result_t: {is: status, prefix: ZE_RESULT_,
    values: [SUCCESS, NOT_READY, ERROR_DEVICE_LOST, ERROR_OUT_OF_HOST_MEMORY,
      ERROR_OUT_OF_DEVICE_MEMORY, ERROR_MODULE_BUILD_FAILURE, ERROR_MODULE_LINK_FAILURE,
      ERROR_DEVICE_REQUIRES_RESET, ERROR_DEVICE_IN_LOW_POWER_STATE, ERROR_INSUFFICIENT_PERMISSIONS,
      ERROR_NOT_AVAILABLE, ERROR_DEPENDENCY_UNAVAILABLE, WARNING_DROPPED_DATA, ERROR_UNINITIALIZED,
      ERROR_UNSUPPORTED_VERSION, ERROR_UNSUPPORTED_FEATURE, ERROR_INVALID_ARGUMENT,
      ERROR_INVALID_NULL_HANDLE, ERROR_HANDLE_OBJECT_IN_USE, ERROR_INVALID_NULL_POINTER,
      ERROR_INVALID_SIZE, ERROR_UNSUPPORTED_SIZE, ERROR_UNSUPPORTED_ALIGNMENT,
      ERROR_INVALID_SYNCHRONIZATION_OBJECT, ERROR_INVALID_ENUMERATION,
      ERROR_UNSUPPORTED_ENUMERATION, ERROR_UNSUPPORTED_IMAGE_FORMAT, ERROR_INVALID_NATIVE_BINARY,
      ERROR_INVALID_GLOBAL_NAME, ERROR_INVALID_KERNEL_NAME, ERROR_INVALID_FUNCTION_NAME,
      ERROR_INVALID_GROUP_SIZE_DIMENSION, ERROR_INVALID_GLOBAL_WIDTH_DIMENSION,
      ERROR_INVALID_KERNEL_ARGUMENT_INDEX, ERROR_INVALID_KERNEL_ARGUMENT_SIZE,
      ERROR_INVALID_KERNEL_ATTRIBUTE_VALUE, ERROR_INVALID_MODULE_UNLINKED,
      ERROR_INVALID_COMMAND_LIST_TYPE, ERROR_OVERLAPPING_REGIONS, WARNING_ACTION_REQUIRED,
      ERROR_UNKNOWN]}
  ze_init_flags_t: {is: bits, prefix: ZE_INIT_FLAG_, values: [GPU_ONLY, VPU_ONLY]}
  ze_ipc_property_flags_t: {is: bits, prefix: ZE_IPC_PROPERTY_FLAG_, values: [MEMORY, EVENT_POOL]}
  ze_device_type_t: {is: enum, prefix: ZE_DEVICE_TYPE_, values: [GPU, CPU, FPGA, MCA, VPU]}
  ze_device_property_flags_t: {is: bits, prefix: ZE_DEVICE_PROPERTY_FLAG_,
    values: [INTEGRATED, SUBDEVICE, ECC, ONDEMANDPAGING]}
  ze_device_module_flags_t: {is: bits, prefix: ZE_DEVICE_MODULE_FLAG_,
    values: [FP16, FP64, INT64_ATOMICS, DP4A]}
  ze_device_fp_flags_t: {is: bits, prefix: ZE_DEVICE_FP_FLAG_,
    values: [DENORM, INF_NAN, ROUND_TO_NEAREST, ROUND_TO_ZERO, ROUND_TO_INF, FMA,
      ROUNDED_DIVIDE_SQRT, SOFT_FLOAT]}
  ze_command_queue_group_property_flags_t: {is: bits, prefix: ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_,
    values: [COMPUTE, COPY, COOPERATIVE_KERNELS, METRICS]}
  ze_device_memory_property_flags_t: {is: bits, prefix: ZE_DEVICE_MEMORY_PROPERTY_FLAG_,
    values: [TBD]}
  ze_memory_access_cap_flags_t: {is: bits, prefix: ZE_MEMORY_ACCESS_CAP_FLAG_,
    values: [RW, ATOMIC, CONCURRENT, CONCURRENT_ATOMIC]}
  ze_device_cache_property_flags_t: {is: bits, prefix: ZE_DEVICE_CACHE_PROPERTY_FLAG_USER_,
    values: [CONTROL]}
  ze_external_memory_type_flags_t: {is: bits, prefix: ZE_EXTERNAL_MEMORY_TYPE_FLAG_,
    values: [OPAQUE_FD, DMA_BUF, OPAQUE_WIN32, OPAQUE_WIN32_KMT, D3D11_TEXTURE, D3D11_TEXTURE_KMT,
      D3D12_HEAP, D3D12_RESOURCE]}
  ze_device_p2p_property_flags_t: {is: bits, prefix: ZE_DEVICE_P2P_PROPERTY_FLAG_,
    values: [ACCESS, ATOMICS]}
  ze_context_flags_t: {is: bits, prefix: ZE_CONTEXT_FLAG_, values: [TBD]}
  ze_command_queue_flags_t: {is: bits, prefix: ZE_COMMAND_QUEUE_FLAG_EXPLICIT_, values: [ONLY]}
  ze_command_queue_mode_t: {is: enum, prefix: ZE_COMMAND_QUEUE_MODE_,
    values: [DEFAULT, SYNCHRONOUS, ASYNCHRONOUS]}
  ze_command_queue_priority_t: {is: enum, prefix: ZE_COMMAND_QUEUE_PRIORITY_,
    values: [NORMAL, PRIORITY_LOW, PRIORITY_HIGH]}
  ze_command_list_flags_t: {is: bits, prefix: ZE_COMMAND_LIST_FLAG_,
    values: [RELAXED_ORDERING, MAXIMIZE_THROUGHPUT, EXPLICIT_ONLY]}
  ze_memory_advice_t: {is: enum, prefix: ZE_MEMORY_ADVICE_,
    values: [SET_READ_MOSTLY, CLEAR_READ_MOSTLY, SET_PREFERRED_LOCATION, CLEAR_PREFERRED_LOCATION,
      SET_NON_ATOMIC_MOSTLY, CLEAR_NON_ATOMIC_MOSTLY, BIAS_CACHED, BIAS_UNCACHED]}
  ze_event_pool_flags_t: {is: bits, prefix: ZE_EVENT_POOL_FLAG_,
    values: [HOST_VISIBLE, IPC, KERNEL_TIMESTAMP]}
  ze_event_scope_flags_t: {is: bits, prefix: ZE_EVENT_SCOPE_FLAG_,
    values: [SUBDEVICE, DEVICE, HOST]}
  ze_fence_flags_t: {is: bits, prefix: ZE_FENCE_FLAG_, values: [SIGNALED]}
  ze_image_flags_t: {is: bits, prefix: ZE_IMAGE_FLAG_, values: [KERNEL_WRITE, BIAS_UNCACHED]}
  ze_image_type_t: {is: enum, prefix: ZE_IMAGE_TYPE_,
    values: [1D, 1DARRAY, 2D, 2DARRAY, 3D, BUFFER]}
  ze_image_format_layout_t: {is: enum, prefix: ZE_IMAGE_FORMAT_LAYOUT_,
    values: [8, 16, 32, 8_8, 8_8_8_8, 16_16, 16_16_16_16, 32_32, 32_32_32_32, 10_10_10_2, 11_11_10,
      5_6_5, 5_5_5_1, 4_4_4_4, Y8, NV12]}
  ze_image_format_type_t: {is: enum, prefix: ZE_IMAGE_FORMAT_TYPE_,
    values: [UINT, SINT, UNORM, SNORM, FLOAT]}
  ze_image_format_swizzle_t: {is: enum, prefix: ZE_IMAGE_FORMAT_SWIZZLE_,
    values: [R, G, B, A, 0, 1, X]}
  ze_image_sampler_filter_flags_t: {is: bits, prefix: ZE_IMAGE_SAMPLER_FILTER_FLAG_,
    values: [POINT, LINEAR]}
  ze_device_mem_alloc_flags_t: {is: bits, prefix: ZE_DEVICE_MEM_ALLOC_FLAG_BIAS_,
    values: [CACHED, UNCACHED, INITIAL_PLACEMENT]}
  ze_host_mem_alloc_flags_t: {is: bits, prefix: ZE_HOST_MEM_ALLOC_FLAG_BIAS_,
    values: [CACHED, UNCACHED, WRITE_COMBINED, INITIAL_PLACEMENT]}
  ze_memory_type_t: {is: enum, prefix: ZE_MEMORY_TYPE_, values: [UNKNOWN, HOST, DEVICE, SHARED]}
  ze_ipc_memory_flags_t: {is: bits, prefix: ZE_IPC_MEMORY_FLAG_BIAS_, values: [CACHED, UNCACHED]}
  ze_module_format_t: {is: enum, prefix: ZE_MODULE_FORMAT_, values: [IL_SPIRV, NATIVE]}
  ze_module_property_flags_t: {is: bits, prefix: ZE_MODULE_PROPERTY_FLAG_, values: [IMPORTS]}
  ze_kernel_flags_t: {is: bits, prefix: ZE_KERNEL_FLAG_EXPLICIT_, values: [RESIDENCY]}
  ze_kernel_indirect_access_flags_t: {is: bits, prefix: ZE_KERNEL_INDIRECT_ACCESS_FLAG_,
    values: [HOST, DEVICE, SHARED]}
  ze_cache_config_flags_t: {is: bits, prefix: ZE_CACHE_CONFIG_FLAG_LARGE_, values: [SLM, DATA]}
  ze_sampler_address_mode_t: {is: enum, prefix: ZE_SAMPLER_ADDRESS_MODE_,
    values: [NONE, REPEAT, CLAMP, CLAMP_TO_BORDER, MIRROR]}
  ze_sampler_filter_mode_t: {is: enum, prefix: ZE_SAMPLER_FILTER_MODE_, values: [NEAREST, LINEAR]}
  ze_physical_mem_flags_t: {is: bits, prefix: ZE_PHYSICAL_MEM_FLAG_, values: [TBD]}
  ze_memory_access_attribute_t: {is: enum, prefix: ZE_MEMORY_ACCESS_ATTRIBUTE_,
    values: [NONE, READWRITE, READONLY]}
  ze_driver_memory_free_policy_ext_flags_t: {is: bits,
    prefix: ZE_DRIVER_MEMORY_FREE_POLICY_EXT_FLAG_,
    values: [BLOCKING_FREE, DEFER_FREE]}

  ze_driver_properties_t: {is: struct,
    members: {pNext: address, driverVersion: uint32_t}}
  ze_driver_ipc_properties_t: {is: struct,
    members: {pNext: address, flags: ze_ipc_property_flags_t}}
  ze_driver_extension_properties_t: {is: struct,
    members: {name: text, version: uint32_t}}
  ze_device_properties_t: {is: struct,
    members: {pNext: address, type: ze_device_type_t, vendorId: uint32_t, deviceId: uint32_t,
      flags: ze_device_property_flags_t, subdeviceId: uint32_t, coreClockRate: uint32_t,
      maxMemAllocSize: uint64_t, maxHardwareContexts: uint32_t, maxCommandQueuePriority: uint32_t,
      numThreadsPerEU: uint32_t, physicalEUSimdWidth: uint32_t, numEUsPerSubslice: uint32_t,
      numSubslicesPerSlice: uint32_t, numSlices: uint32_t, timerResolution: uint64_t,
      timestampValidBits: uint32_t, kernelTimestampValidBits: uint32_t, name: text}}
  ze_device_compute_properties_t: {is: struct,
    members: {pNext: address, maxTotalGroupSize: uint32_t, maxGroupSizeX: uint32_t,
      maxGroupSizeY: uint32_t, maxGroupSizeZ: uint32_t, maxGroupCountX: uint32_t,
      maxGroupCountY: uint32_t, maxGroupCountZ: uint32_t, maxSharedLocalMemory: uint32_t,
      numSubGroupSizes: uint32_t}}
  ze_device_module_properties_t: {is: struct,
    members: {pNext: address, spirvVersionSupported: uint32_t, flags: ze_device_module_flags_t,
      fp16flags: ze_device_fp_flags_t, fp32flags: ze_device_fp_flags_t,
      fp64flags: ze_device_fp_flags_t, maxArgumentsSize: uint32_t, printfBufferSize: uint32_t}}
  ze_command_queue_group_properties_t: {is: struct,
    members: {pNext: address, flags: ze_command_queue_group_property_flags_t,
      maxMemoryFillPatternSize: size_t, numQueues: uint32_t}}
  ze_device_memory_properties_t: {is: struct,
    members: {pNext: address, flags: ze_device_memory_property_flags_t, maxClockRate: uint32_t,
      maxBusWidth: uint32_t, totalSize: uint64_t, name: text}}
  ze_device_memory_access_properties_t: {is: struct,
    members: {pNext: address, hostAllocCapabilities: ze_memory_access_cap_flags_t,
      deviceAllocCapabilities: ze_memory_access_cap_flags_t,
      sharedSingleDeviceAllocCapabilities: ze_memory_access_cap_flags_t,
      sharedCrossDeviceAllocCapabilities: ze_memory_access_cap_flags_t,
      sharedSystemAllocCapabilities: ze_memory_access_cap_flags_t}}
  ze_device_cache_properties_t: {is: struct,
    members: {pNext: address, flags: ze_device_cache_property_flags_t, cacheSize: size_t}}
  ze_device_image_properties_t: {is: struct,
    members: {pNext: address, maxImageDims1D: uint32_t, maxImageDims2D: uint32_t,
      maxImageDims3D: uint32_t, maxImageBufferSize: uint64_t, maxImageArraySlices: uint32_t,
      maxSamplers: uint32_t, maxReadImageArgs: uint32_t, maxWriteImageArgs: uint32_t}}
  ze_device_external_memory_properties_t: {is: struct,
    members: {pNext: address, memoryAllocationImportTypes: ze_external_memory_type_flags_t,
      memoryAllocationExportTypes: ze_external_memory_type_flags_t,
      imageImportTypes: ze_external_memory_type_flags_t,
      imageExportTypes: ze_external_memory_type_flags_t}}
  ze_device_p2p_properties_t: {is: struct,
    members: {pNext: address, flags: ze_device_p2p_property_flags_t}}
  ze_context_desc_t: {is: struct,
    members: {pNext: address, flags: ze_context_flags_t}}
  ze_command_queue_desc_t: {is: struct,
    members: {pNext: address, ordinal: uint32_t, index: uint32_t, flags: ze_command_queue_flags_t,
      mode: ze_command_queue_mode_t, priority: ze_command_queue_priority_t}}
  ze_command_list_desc_t: {is: struct,
    members: {pNext: address, commandQueueGroupOrdinal: uint32_t, flags: ze_command_list_flags_t}}
  ze_copy_region_t: {is: struct,
    members: {originX: uint32_t, originY: uint32_t, originZ: uint32_t, width: uint32_t,
      height: uint32_t, depth: uint32_t}}
  ze_image_region_t: {is: struct,
    members: {originX: uint32_t, originY: uint32_t, originZ: uint32_t, width: uint32_t,
      height: uint32_t, depth: uint32_t}}
  ze_event_pool_desc_t: {is: struct,
    members: {pNext: address, flags: ze_event_pool_flags_t, count: uint32_t}}
  ze_event_desc_t: {is: struct,
    members: {pNext: address, index: uint32_t, signal: ze_event_scope_flags_t,
      wait: ze_event_scope_flags_t}}
  ze_kernel_timestamp_data_t: {is: struct,
    members: {kernelStart: uint64_t, kernelEnd: uint64_t}}
  ze_kernel_timestamp_result_t: {is: struct,
    members: {global: ze_kernel_timestamp_data_t, context: ze_kernel_timestamp_data_t}}
  ze_fence_desc_t: {is: struct,
    members: {pNext: address, flags: ze_fence_flags_t}}
  ze_image_format_t: {is: struct,
    members: {layout: ze_image_format_layout_t, type: ze_image_format_type_t,
      x: ze_image_format_swizzle_t, y: ze_image_format_swizzle_t, z: ze_image_format_swizzle_t,
      w: ze_image_format_swizzle_t}}
  ze_image_desc_t: {is: struct,
    members: {pNext: address, flags: ze_image_flags_t, type: ze_image_type_t,
      format: ze_image_format_t, width: uint64_t, height: uint32_t, depth: uint32_t,
      arraylevels: uint32_t, miplevels: uint32_t}}
  ze_image_properties_t: {is: struct,
    members: {pNext: address, samplerFilterFlags: ze_image_sampler_filter_flags_t}}
  ze_device_mem_alloc_desc_t: {is: struct,
    members: {pNext: address, flags: ze_device_mem_alloc_flags_t, ordinal: uint32_t}}
  ze_host_mem_alloc_desc_t: {is: struct,
    members: {pNext: address, flags: ze_host_mem_alloc_flags_t}}
  ze_memory_allocation_properties_t: {is: struct,
    members: {pNext: address, type: ze_memory_type_t, id: uint64_t, pageSize: uint64_t}}
  ze_module_desc_t: {is: struct,
    members: {pNext: address, format: ze_module_format_t, inputSize: size_t, pInputModule: address,
      pBuildFlags: string, pConstants: address}}
  ze_module_properties_t: {is: struct,
    members: {pNext: address, flags: ze_module_property_flags_t}}
  ze_kernel_desc_t: {is: struct,
    members: {pNext: address, flags: ze_kernel_flags_t, pKernelName: string}}
  ze_kernel_properties_t: {is: struct,
    members: {pNext: address, numKernelArgs: uint32_t, requiredGroupSizeX: uint32_t,
      requiredGroupSizeY: uint32_t, requiredGroupSizeZ: uint32_t, requiredNumSubGroups: uint32_t,
      requiredSubgroupSize: uint32_t, maxSubgroupSize: uint32_t, maxNumSubgroups: uint32_t,
      localMemSize: uint32_t, privateMemSize: uint32_t, spillMemSize: uint32_t}}
  ze_group_count_t: {is: struct,
    members: {groupCountX: uint32_t, groupCountY: uint32_t, groupCountZ: uint32_t}}
  ze_sampler_desc_t: {is: struct,
    members: {pNext: address, addressMode: ze_sampler_address_mode_t,
      filterMode: ze_sampler_filter_mode_t, isNormalized: ze_bool_t}}
  ze_physical_mem_desc_t: {is: struct,
    members: {pNext: address, flags: ze_physical_mem_flags_t, size: size_t}}
  ze_memory_free_ext_desc_t: {is: struct,
    members: {pNext: address, freePolicy: ze_driver_memory_free_policy_ext_flags_t}}
