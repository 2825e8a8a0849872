# The names that OpenCL's queries take, each under the type of its result.

types:
  cl_platform_info:
    is: enum
    prefix: CL_PLATFORM_
    typed:
      text: [PROFILE, VERSION, NAME, VENDOR, EXTENSIONS, ICD_SUFFIX_KHR]
      cl_version: [NUMERIC_VERSION]
      cl_ulong: [HOST_TIMER_RESOLUTION]
      cl_name_version[]: [EXTENSIONS_WITH_VERSION]

  cl_device_info:
    is: enum
    prefix: CL_DEVICE_
    typed:
      text: [NAME, VENDOR, CL_DRIVER_VERSION, PROFILE, VERSION, EXTENSIONS, OPENCL_C_VERSION,
        BUILT_IN_KERNELS, IL_VERSION, LATEST_CONFORMANCE_VERSION_PASSED, SPIR_VERSIONS,
        BOARD_NAME_AMD]
      cl_device_type: [TYPE]
      cl_version: [NUMERIC_VERSION, CXX_FOR_OPENCL_NUMERIC_VERSION_EXT]
      cl_uint: [VENDOR_ID, MAX_COMPUTE_UNITS, MAX_WORK_ITEM_DIMENSIONS, MAX_CLOCK_FREQUENCY,
        ADDRESS_BITS, PREFERRED_VECTOR_WIDTH_CHAR, PREFERRED_VECTOR_WIDTH_SHORT,
        PREFERRED_VECTOR_WIDTH_INT, PREFERRED_VECTOR_WIDTH_LONG, PREFERRED_VECTOR_WIDTH_FLOAT,
        PREFERRED_VECTOR_WIDTH_DOUBLE, PREFERRED_VECTOR_WIDTH_HALF, NATIVE_VECTOR_WIDTH_CHAR,
        NATIVE_VECTOR_WIDTH_SHORT, NATIVE_VECTOR_WIDTH_INT, NATIVE_VECTOR_WIDTH_LONG,
        NATIVE_VECTOR_WIDTH_FLOAT, NATIVE_VECTOR_WIDTH_DOUBLE, NATIVE_VECTOR_WIDTH_HALF,
        MAX_READ_IMAGE_ARGS, MAX_WRITE_IMAGE_ARGS, MAX_READ_WRITE_IMAGE_ARGS, MAX_SAMPLERS,
        MEM_BASE_ADDR_ALIGN, MIN_DATA_TYPE_ALIGN_SIZE, GLOBAL_MEM_CACHELINE_SIZE,
        MAX_CONSTANT_ARGS, PARTITION_MAX_SUB_DEVICES, REFERENCE_COUNT, IMAGE_PITCH_ALIGNMENT,
        IMAGE_BASE_ADDRESS_ALIGNMENT, QUEUE_ON_DEVICE_PREFERRED_SIZE, QUEUE_ON_DEVICE_MAX_SIZE,
        MAX_ON_DEVICE_QUEUES, MAX_ON_DEVICE_EVENTS, MAX_PIPE_ARGS, PIPE_MAX_ACTIVE_RESERVATIONS,
        PIPE_MAX_PACKET_SIZE, PREFERRED_PLATFORM_ATOMIC_ALIGNMENT,
        PREFERRED_GLOBAL_ATOMIC_ALIGNMENT, PREFERRED_LOCAL_ATOMIC_ALIGNMENT, MAX_NUM_SUB_GROUPS,
        COMPUTE_CAPABILITY_MAJOR_NV, COMPUTE_CAPABILITY_MINOR_NV, REGISTERS_PER_BLOCK_NV,
        WARP_SIZE_NV, WAVEFRONT_WIDTH_AMD, SIMD_PER_COMPUTE_UNIT_AMD, ID_INTEL, IP_VERSION_INTEL]
      cl_ulong: [MAX_MEM_ALLOC_SIZE, GLOBAL_MEM_CACHE_SIZE, GLOBAL_MEM_SIZE,
        MAX_CONSTANT_BUFFER_SIZE, LOCAL_MEM_SIZE, COMMAND_BUFFER_CAPABILITIES_KHR,
        HOST_MEM_CAPABILITIES_INTEL, DEVICE_MEM_CAPABILITIES_INTEL,
        SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL, CROSS_DEVICE_SHARED_MEM_CAPABILITIES_INTEL,
        SHARED_SYSTEM_MEM_CAPABILITIES_INTEL]
      size_t: [MAX_WORK_GROUP_SIZE, IMAGE2D_MAX_WIDTH, IMAGE2D_MAX_HEIGHT, IMAGE3D_MAX_WIDTH,
        IMAGE3D_MAX_HEIGHT, IMAGE3D_MAX_DEPTH, IMAGE_MAX_BUFFER_SIZE, IMAGE_MAX_ARRAY_SIZE,
        MAX_PARAMETER_SIZE, PROFILING_TIMER_RESOLUTION, PRINTF_BUFFER_SIZE,
        MAX_GLOBAL_VARIABLE_SIZE, GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE,
        PREFERRED_WORK_GROUP_SIZE_MULTIPLE]
      size_t[]: [MAX_WORK_ITEM_SIZES, SUB_GROUP_SIZES_INTEL]
      cl_bool: [IMAGE_SUPPORT, ERROR_CORRECTION_SUPPORT, ENDIAN_LITTLE, AVAILABLE,
        COMPILER_AVAILABLE, LINKER_AVAILABLE, HOST_UNIFIED_MEMORY, PREFERRED_INTEROP_USER_SYNC,
        SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS, NON_UNIFORM_WORK_GROUP_SUPPORT,
        WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT, GENERIC_ADDRESS_SPACE_SUPPORT, PIPE_SUPPORT,
        GPU_OVERLAP_NV, KERNEL_EXEC_TIMEOUT_NV, INTEGRATED_MEMORY_NV]
      cl_device_fp_config: [SINGLE_FP_CONFIG, DOUBLE_FP_CONFIG, HALF_FP_CONFIG]
      cl_device_mem_cache_type: [GLOBAL_MEM_CACHE_TYPE]
      cl_device_local_mem_type: [LOCAL_MEM_TYPE]
      cl_device_exec_capabilities: [EXECUTION_CAPABILITIES]
      cl_command_queue_properties: [QUEUE_ON_HOST_PROPERTIES, QUEUE_ON_DEVICE_PROPERTIES,
        COMMAND_BUFFER_REQUIRED_QUEUE_PROPERTIES_KHR]
      cl_device_svm_capabilities: [SVM_CAPABILITIES]
      cl_device_atomic_capabilities: [ATOMIC_MEMORY_CAPABILITIES, ATOMIC_FENCE_CAPABILITIES]
      cl_device_device_enqueue_capabilities: [DEVICE_ENQUEUE_CAPABILITIES]
      cl_device_affinity_domain: [PARTITION_AFFINITY_DOMAIN]
      cl_device_partition_kind[]: [PARTITION_PROPERTIES]
      cl_device_partition_property[]: [PARTITION_TYPE]
      cl_name_version[]: [EXTENSIONS_WITH_VERSION, ILS_WITH_VERSION, BUILT_IN_KERNELS_WITH_VERSION,
        OPENCL_C_ALL_VERSIONS, OPENCL_C_FEATURES]
      cl_platform_id: [PLATFORM]
      cl_device_id: [PARENT_DEVICE]

  cl_context_info:
    is: enum
    prefix: CL_CONTEXT_
    typed:
      cl_uint: [REFERENCE_COUNT, NUM_DEVICES]
      cl_device_id[]: [DEVICES]
      cl_context_properties[]: [PROPERTIES]

  cl_command_queue_info:
    is: enum
    prefix: CL_QUEUE_
    typed:
      cl_context: [CONTEXT]
      cl_device_id: [DEVICE]
      cl_uint: [REFERENCE_COUNT, SIZE]
      cl_command_queue_properties: [PROPERTIES]
      cl_command_queue: [DEVICE_DEFAULT]
      cl_queue_properties[]: [PROPERTIES_ARRAY]

  cl_mem_info:
    is: enum
    prefix: CL_MEM_
    typed:
      cl_mem_object_type: [TYPE]
      cl_mem_flags: [FLAGS]
      size_t: [SIZE, OFFSET]
      address: [HOST_PTR]
      cl_uint: [MAP_COUNT, REFERENCE_COUNT]
      cl_context: [CONTEXT]
      cl_mem: [ASSOCIATED_MEMOBJECT]
      cl_bool: [USES_SVM_POINTER]
      cl_mem_properties[]: [PROPERTIES]

  cl_image_info:
    is: enum
    prefix: CL_IMAGE_
    typed:
      cl_image_format: [FORMAT]
      size_t: [ELEMENT_SIZE, ROW_PITCH, SLICE_PITCH, WIDTH, HEIGHT, DEPTH, ARRAY_SIZE]
      cl_mem: [BUFFER]
      cl_uint: [NUM_MIP_LEVELS, NUM_SAMPLES]

  cl_pipe_info:
    is: enum
    prefix: CL_PIPE_
    typed:
      cl_uint: [PACKET_SIZE, MAX_PACKETS]
      cl_pipe_properties[]: [PROPERTIES]

  cl_sampler_info:
    is: enum
    prefix: CL_SAMPLER_
    typed:
      cl_uint: [REFERENCE_COUNT]
      cl_context: [CONTEXT]
      cl_bool: [NORMALIZED_COORDS]
      cl_addressing_mode: [ADDRESSING_MODE]
      cl_filter_mode: [FILTER_MODE]
      cl_sampler_properties[]: [PROPERTIES]

  cl_program_info:
    is: enum
    prefix: CL_PROGRAM_
    values: [IL]
    typed:
      cl_uint: [REFERENCE_COUNT, NUM_DEVICES]
      cl_context: [CONTEXT]
      cl_device_id[]: [DEVICES]
      text: [SOURCE, KERNEL_NAMES]
      size_t: [NUM_KERNELS]
      size_t[]: [BINARY_SIZES]
      address[]: [BINARIES]
      cl_bool: [SCOPE_GLOBAL_CTORS_PRESENT, SCOPE_GLOBAL_DTORS_PRESENT]

  cl_program_build_info:
    is: enum
    prefix: CL_PROGRAM_
    typed:
      cl_build_status: [BUILD_STATUS]
      text: [BUILD_OPTIONS, BUILD_LOG]
      cl_program_binary_type: [BINARY_TYPE]
      size_t: [BUILD_GLOBAL_VARIABLE_TOTAL_SIZE]

  cl_kernel_info:
    is: enum
    prefix: CL_KERNEL_
    typed:
      text: [FUNCTION_NAME, ATTRIBUTES]
      cl_uint: [NUM_ARGS, REFERENCE_COUNT]
      cl_context: [CONTEXT]
      cl_program: [PROGRAM]

  cl_kernel_arg_info:
    is: enum
    prefix: CL_KERNEL_ARG_
    typed:
      cl_kernel_arg_address_qualifier: [ADDRESS_QUALIFIER]
      cl_kernel_arg_access_qualifier: [ACCESS_QUALIFIER]
      cl_kernel_arg_type_qualifier: [TYPE_QUALIFIER]
      text: [TYPE_NAME, NAME]

  cl_kernel_work_group_info:
    is: enum
    prefix: CL_KERNEL_
    typed:
      size_t: [WORK_GROUP_SIZE, PREFERRED_WORK_GROUP_SIZE_MULTIPLE]
      size_t[]: [COMPILE_WORK_GROUP_SIZE, GLOBAL_WORK_SIZE]
      cl_ulong: [LOCAL_MEM_SIZE, PRIVATE_MEM_SIZE, SPILL_MEM_SIZE_INTEL]

  cl_kernel_sub_group_info:
    is: enum
    prefix: CL_KERNEL_
    typed:
      size_t: [MAX_SUB_GROUP_SIZE_FOR_NDRANGE, SUB_GROUP_COUNT_FOR_NDRANGE, MAX_NUM_SUB_GROUPS,
        COMPILE_NUM_SUB_GROUPS, COMPILE_SUB_GROUP_SIZE_INTEL]
      size_t[]: [LOCAL_SIZE_FOR_SUB_GROUP_COUNT]

  cl_kernel_exec_info:
    is: enum
    prefix: CL_KERNEL_EXEC_INFO_
    typed:
      pointer[]: [SVM_PTRS, USM_PTRS_INTEL]
      cl_bool: [SVM_FINE_GRAIN_SYSTEM, INDIRECT_HOST_ACCESS_INTEL, INDIRECT_DEVICE_ACCESS_INTEL,
        INDIRECT_SHARED_ACCESS_INTEL]

  cl_event_info:
    is: enum
    prefix: CL_EVENT_
    typed:
      cl_command_queue: [COMMAND_QUEUE]
      cl_command_type: [COMMAND_TYPE]
      cl_uint: [REFERENCE_COUNT]
      cl_execution_status: [COMMAND_EXECUTION_STATUS]
      cl_context: [CONTEXT]

  cl_profiling_info:
    is: enum
    prefix: CL_PROFILING_COMMAND_
    typed:
      cl_ulong: [QUEUED, SUBMIT, START, END, COMPLETE]

  cl_gl_context_info:
    is: enum
    typed:
      cl_device_id: [CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR]
      cl_device_id[]: [CL_DEVICES_FOR_GL_CONTEXT_KHR]

  cl_gl_texture_info:
    is: enum
    typed:
      cl_uint: [CL_GL_TEXTURE_TARGET]
      cl_int: [CL_GL_MIPMAP_LEVEL, CL_GL_NUM_SAMPLES]

  cl_mem_info_intel:
    is: enum
    prefix: CL_MEM_ALLOC_
    typed:
      cl_usm_type: [TYPE_INTEL]
      pointer: [BASE_PTR_INTEL]
      size_t: [SIZE_INTEL]
      cl_device_id: [DEVICE_INTEL]
      cl_ulong: [FLAGS_INTEL]

  cl_command_buffer_info_khr:
    is: enum
    prefix: CL_COMMAND_BUFFER_
    typed:
      cl_command_queue[]: [QUEUES_KHR]
      cl_uint: [NUM_QUEUES_KHR, REFERENCE_COUNT_KHR, STATE_KHR]
      cl_command_buffer_properties_khr[]: [PROPERTIES_ARRAY_KHR]
      cl_context: [CONTEXT_KHR]
