# OpenCL's types. A constant that the installed headers lack is left out of the build.

api:
  name: opencl
  domain: 0
  includes: [CL/cl_icd.h]
  status: cl_error
  macro_prefix: CL_
  enqueue: {queue: command_queue, wait_count: num_events_in_wait_list, wait_list: event_wait_list,
            event: event}

types:
  cl_int: signed
  cl_uint: unsigned
  cl_ulong: unsigned
  size_t: unsigned
  cl_version: version
  text: {is: characters, as: char}
  string: {is: string, as: const char *}
  address: {is: address, as: void *}
  const_address: {is: address, as: const void *}
  host_input: {is: host, as: const void *}
  host_memory: {is: host, as: void *}
  pointer: {is: pointer, as: void *}
  const_pointer: {is: pointer, as: const void *}
  address_array: {is: address, as: void **}
  cl_GLsync: address

  cl_platform_id: handle
  cl_device_id: handle
  cl_context: handle
  cl_command_queue: handle
  cl_mem: handle
  cl_program: handle
  cl_kernel: handle
  cl_event: handle
  cl_sampler: handle
  cl_command_buffer_khr: handle
  cl_mutable_command_khr: handle

  clcapture_context_error_callback: {is: callback, takes: [string, const_address, size_t, address]}
  clcapture_context_callback: {is: callback, takes: [cl_context, address]}
  clcapture_mem_callback: {is: callback, takes: [cl_mem, address]}
  clcapture_program_callback: {is: callback, takes: [cl_program, address]}
  clcapture_event_callback: {is: callback, takes: [cl_event, cl_int, address]}
  clcapture_svm_free_callback: {is: callback,
    takes: [cl_command_queue, cl_uint, address_array, address]}
  clcapture_native_kernel: {is: callback, takes: [address]}

  cl_error:
    is: status
    as: cl_int
    prefix: CL_INVALID_
    values: [CL_SUCCESS, CL_DEVICE_NOT_FOUND, CL_DEVICE_NOT_AVAILABLE, CL_COMPILER_NOT_AVAILABLE,
      CL_MEM_OBJECT_ALLOCATION_FAILURE, CL_OUT_OF_RESOURCES, CL_OUT_OF_HOST_MEMORY,
      CL_PROFILING_INFO_NOT_AVAILABLE, CL_MEM_COPY_OVERLAP, CL_IMAGE_FORMAT_MISMATCH,
      CL_IMAGE_FORMAT_NOT_SUPPORTED, CL_BUILD_PROGRAM_FAILURE, CL_MAP_FAILURE,
      CL_MISALIGNED_SUB_BUFFER_OFFSET, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
      CL_COMPILE_PROGRAM_FAILURE, CL_LINKER_NOT_AVAILABLE, CL_LINK_PROGRAM_FAILURE,
      CL_DEVICE_PARTITION_FAILED, CL_KERNEL_ARG_INFO_NOT_AVAILABLE,
      CL_MAX_SIZE_RESTRICTION_EXCEEDED, CL_PLATFORM_NOT_FOUND_KHR, CL_CONTEXT_TERMINATED_KHR,
      CL_INCOMPATIBLE_COMMAND_QUEUE_KHR, CL_DEVICE_PARTITION_FAILED_EXT,
      CL_EGL_RESOURCE_NOT_ACQUIRED_KHR, VALUE, DEVICE_TYPE, PLATFORM, DEVICE, CONTEXT,
      QUEUE_PROPERTIES, COMMAND_QUEUE, HOST_PTR, MEM_OBJECT, IMAGE_FORMAT_DESCRIPTOR, IMAGE_SIZE,
      SAMPLER, BINARY, BUILD_OPTIONS, PROGRAM, PROGRAM_EXECUTABLE, KERNEL_NAME, KERNEL_DEFINITION,
      KERNEL, ARG_INDEX, ARG_VALUE, ARG_SIZE, KERNEL_ARGS, WORK_DIMENSION, WORK_GROUP_SIZE,
      WORK_ITEM_SIZE, GLOBAL_OFFSET, EVENT_WAIT_LIST, EVENT, OPERATION, GL_OBJECT, BUFFER_SIZE,
      MIP_LEVEL, GLOBAL_WORK_SIZE, PROPERTY, IMAGE_DESCRIPTOR, COMPILER_OPTIONS, LINKER_OPTIONS,
      DEVICE_PARTITION_COUNT, PIPE_SIZE, DEVICE_QUEUE, SPEC_ID, GL_SHAREGROUP_REFERENCE_KHR,
      EGL_OBJECT_KHR, COMMAND_BUFFER_KHR, SYNC_POINT_WAIT_LIST_KHR, MUTABLE_COMMAND_KHR,
      SEMAPHORE_KHR]
  cl_execution_status: {is: status, as: cl_int, prefix: CL_,
    values: [COMPLETE, RUNNING, SUBMITTED, QUEUED]}
  cl_build_status: {is: status, prefix: CL_BUILD_, values: [SUCCESS, NONE, ERROR, IN_PROGRESS]}
  cl_bool: {is: enum, values: [CL_FALSE, CL_TRUE]}

  # Devices
  cl_device_type: {is: bits, prefix: CL_DEVICE_TYPE_,
    values: [ALL, DEFAULT, CPU, GPU, ACCELERATOR, CUSTOM]}
  cl_device_fp_config: {is: bits, prefix: CL_FP_, values: [DENORM, INF_NAN, ROUND_TO_NEAREST,
    ROUND_TO_ZERO, ROUND_TO_INF, FMA, SOFT_FLOAT, CORRECTLY_ROUNDED_DIVIDE_SQRT]}
  cl_device_mem_cache_type: {is: enum, values: [CL_NONE, CL_READ_ONLY_CACHE, CL_READ_WRITE_CACHE]}
  cl_device_local_mem_type: {is: enum, values: [CL_NONE, CL_LOCAL, CL_GLOBAL]}
  cl_device_exec_capabilities: {is: bits, values: [CL_EXEC_KERNEL, CL_EXEC_NATIVE_KERNEL]}
  cl_device_affinity_domain: {is: bits, prefix: CL_DEVICE_AFFINITY_DOMAIN_,
    values: [NUMA, L4_CACHE, L3_CACHE, L2_CACHE, L1_CACHE, NEXT_PARTITIONABLE]}
  cl_device_svm_capabilities: {is: bits, prefix: CL_DEVICE_SVM_,
    values: [COARSE_GRAIN_BUFFER, FINE_GRAIN_BUFFER, FINE_GRAIN_SYSTEM, ATOMICS]}
  cl_device_atomic_capabilities: {is: bits, prefix: CL_DEVICE_ATOMIC_,
    values: [ORDER_RELAXED, ORDER_ACQ_REL, ORDER_SEQ_CST, SCOPE_WORK_ITEM, SCOPE_WORK_GROUP,
      SCOPE_DEVICE, SCOPE_ALL_DEVICES]}
  cl_device_device_enqueue_capabilities: {is: bits, prefix: CL_DEVICE_QUEUE_,
    values: [SUPPORTED, REPLACEABLE_DEFAULT]}
  cl_device_partition_property:
    is: properties
    prefix: CL_DEVICE_PARTITION_
    typed: {cl_uint: [EQUALLY], "cl_uint[]": [BY_COUNTS],
            cl_device_affinity_domain: [BY_AFFINITY_DOMAIN]}
  cl_device_partition_kind: {is: enum, as: cl_device_partition_property,
    prefix: CL_DEVICE_PARTITION_, values: [EQUALLY, BY_COUNTS, BY_AFFINITY_DOMAIN]}
  cl_device_partition_property_ext:
    is: properties
    prefix: CL_DEVICE_PARTITION_
    typed: {cl_uint: [EQUALLY_EXT, BY_AFFINITY_DOMAIN_EXT], "cl_uint[]": [BY_COUNTS_EXT]}
  cl_name_version: {is: struct, members: {version: cl_version, name: text}}

  # Contexts and queues
  cl_context_properties:
    is: properties
    typed:
      cl_platform_id: [CL_CONTEXT_PLATFORM]
      cl_bool: [CL_CONTEXT_INTEROP_USER_SYNC, CL_CONTEXT_TERMINATE_KHR]
      cl_ulong: [CL_CONTEXT_MEMORY_INITIALIZE_KHR, CL_PRINTF_BUFFERSIZE_ARM]
      address: [CL_GL_CONTEXT_KHR, CL_EGL_DISPLAY_KHR, CL_GLX_DISPLAY_KHR, CL_PRINTF_CALLBACK_ARM]
  cl_command_queue_properties: {is: bits, prefix: CL_QUEUE_,
    values: [OUT_OF_ORDER_EXEC_MODE_ENABLE, PROFILING_ENABLE, ON_DEVICE, ON_DEVICE_DEFAULT]}
  cl_queue_properties:
    is: properties
    prefix: CL_QUEUE_
    typed:
      cl_command_queue_properties: [PROPERTIES]
      cl_uint: [SIZE, PRIORITY_KHR, THROTTLE_KHR, FAMILY_INTEL, INDEX_INTEL]
  cl_command_type:
    is: enum
    prefix: CL_COMMAND_
    values: [NDRANGE_KERNEL, TASK, NATIVE_KERNEL, READ_BUFFER, WRITE_BUFFER, COPY_BUFFER,
      READ_IMAGE, WRITE_IMAGE, COPY_IMAGE, COPY_IMAGE_TO_BUFFER, COPY_BUFFER_TO_IMAGE, MAP_BUFFER,
      MAP_IMAGE, UNMAP_MEM_OBJECT, MARKER, ACQUIRE_GL_OBJECTS, RELEASE_GL_OBJECTS,
      READ_BUFFER_RECT, WRITE_BUFFER_RECT, COPY_BUFFER_RECT, USER, BARRIER, MIGRATE_MEM_OBJECTS,
      FILL_BUFFER, FILL_IMAGE, SVM_FREE, SVM_MEMCPY, SVM_MEMFILL, SVM_MAP, SVM_UNMAP,
      SVM_MIGRATE_MEM, COMMAND_BUFFER_KHR, MEMFILL_INTEL, MEMCPY_INTEL, MIGRATEMEM_INTEL,
      MEMADVISE_INTEL]
  cl_command_buffer_properties_khr: {is: properties, as: cl_ulong,
    typed: {cl_ulong: [CL_COMMAND_BUFFER_FLAGS_KHR]}}
  cl_command_properties_khr: {is: properties, as: cl_ulong,
    typed: {cl_ulong: [CL_MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR]}}

  # Memory
  cl_mem_flags:
    is: bits
    prefix: CL_MEM_
    values: [READ_WRITE, WRITE_ONLY, READ_ONLY, USE_HOST_PTR, ALLOC_HOST_PTR, COPY_HOST_PTR,
      HOST_WRITE_ONLY, HOST_READ_ONLY, HOST_NO_ACCESS, SVM_FINE_GRAIN_BUFFER, SVM_ATOMICS,
      KERNEL_READ_AND_WRITE]
  cl_map_flags: {is: bits, prefix: CL_MAP_, values: [READ, WRITE, WRITE_INVALIDATE_REGION]}
  cl_mem_migration_flags: {is: bits, prefix: CL_MIGRATE_MEM_OBJECT_,
    values: [HOST, CONTENT_UNDEFINED]}
  cl_mem_object_type: {is: enum, prefix: CL_MEM_OBJECT_, values: [BUFFER, IMAGE2D, IMAGE3D,
    IMAGE2D_ARRAY, IMAGE1D, IMAGE1D_ARRAY, IMAGE1D_BUFFER, PIPE]}
  cl_mem_properties:
    is: properties
    typed:
      "cl_device_id[]": [CL_MEM_DEVICE_HANDLE_LIST_KHR, CL_DEVICE_HANDLE_LIST_KHR]
      cl_ulong: [CL_MEM_ALLOC_FLAGS_INTEL, CL_MEM_ALLOC_BUFFER_LOCATION_INTEL]
  cl_pipe_properties: properties
  cl_buffer_create_type: {is: enum, values: [CL_BUFFER_CREATE_TYPE_REGION]}
  cl_buffer_region: {is: struct, members: {origin: size_t, size: size_t}}
  cl_usm_type: {is: enum, as: cl_uint, prefix: CL_MEM_TYPE_,
    values: [UNKNOWN_INTEL, HOST_INTEL, DEVICE_INTEL, SHARED_INTEL]}

  # Images and samplers
  cl_channel_order: {is: enum, prefix: CL_, values: [R, A, RG, RA, RGB, RGBA, BGRA, ARGB,
    INTENSITY, LUMINANCE, Rx, RGx, RGBx, DEPTH, DEPTH_STENCIL, sRGB, sRGBx, sRGBA, sBGRA, ABGR]}
  cl_channel_type: {is: enum, prefix: CL_, values: [SNORM_INT8, SNORM_INT16, UNORM_INT8,
    UNORM_INT16, UNORM_SHORT_565, UNORM_SHORT_555, UNORM_INT_101010, SIGNED_INT8, SIGNED_INT16,
    SIGNED_INT32, UNSIGNED_INT8, UNSIGNED_INT16, UNSIGNED_INT32, HALF_FLOAT, FLOAT, UNORM_INT24,
    UNORM_INT_101010_2]}
  cl_image_format: {is: struct,
    members: {image_channel_order: cl_channel_order, image_channel_data_type: cl_channel_type}}
  cl_image_desc:
    is: struct
    members: {image_type: cl_mem_object_type, image_width: size_t, image_height: size_t,
      image_depth: size_t, image_array_size: size_t, image_row_pitch: size_t,
      image_slice_pitch: size_t, num_mip_levels: cl_uint, num_samples: cl_uint, buffer: cl_mem}
  cl_addressing_mode: {is: enum, prefix: CL_ADDRESS_,
    values: [NONE, CLAMP_TO_EDGE, CLAMP, REPEAT, MIRRORED_REPEAT]}
  cl_filter_mode: {is: enum, values: [CL_FILTER_NEAREST, CL_FILTER_LINEAR]}
  cl_sampler_properties:
    is: properties
    prefix: CL_SAMPLER_
    typed: {cl_bool: [NORMALIZED_COORDS], cl_addressing_mode: [ADDRESSING_MODE],
            cl_filter_mode: [FILTER_MODE, MIP_FILTER_MODE]}
  cl_egl_image_properties_khr: properties

  # Programs and kernels
  cl_program_binary_type: {is: enum, prefix: CL_PROGRAM_BINARY_TYPE_,
    values: [NONE, COMPILED_OBJECT, LIBRARY, EXECUTABLE, INTERMEDIATE]}
  cl_kernel_arg_address_qualifier: {is: enum, prefix: CL_KERNEL_ARG_ADDRESS_,
    values: [GLOBAL, LOCAL, CONSTANT, PRIVATE]}
  cl_kernel_arg_access_qualifier: {is: enum, prefix: CL_KERNEL_ARG_ACCESS_,
    values: [READ_ONLY, WRITE_ONLY, READ_WRITE, NONE]}
  cl_kernel_arg_type_qualifier: {is: bits, prefix: CL_KERNEL_ARG_TYPE_,
    values: [NONE, CONST, RESTRICT, VOLATILE, PIPE]}
