# The types of CUDA's driver API. A constant that is not listed is shown as a number.

api:
  name: cuda
  domain: 4
  includes: [cuda.h]
  own_header: format/api/cuda/types.h
  loader: all
  status: CUresult
  enqueue: {queue: hStream}

types:
  int: signed
  unsigned: unsigned
  uint8_t: unsigned
  uint16_t: unsigned
  uint64_t: unsigned
  size_t: unsigned
  unsigned_long_long: {is: unsigned, as: unsigned long long}
  text: {is: characters, as: char}
  string: {is: string, as: const char *}
  address: {is: address, as: void *}
  const_address: {is: address, as: const void *}
  host: {is: host, as: void *}
  const_host: {is: host, as: const void *}
  CUdevice: signed
  CUdeviceptr: pointer
  CUmemGenericAllocationHandle: unsigned
  CUtexObject: unsigned
  CUsurfObject: unsigned
  CUhostFn: address
  CUstreamCallback: address

  CUcontext: handle
  CUmodule: handle
  CUlibrary: handle
  CUfunction: handle
  CUkernel: handle
  CUstream: handle
  CUevent: handle
  CUarray: address
  CUmemoryPool: address
  CUgraph: address
  CUgraphExec: address

  # Pointers that are not followed.
  addresses: {is: address, as: void **}
  float_address: {is: address, as: float *}
  context_parameters: {is: address, as: CUctxCreateParams *}
  affinities: {is: address, as: CUexecAffinityParam *}
  resource: {is: address, as: const CUDA_RESOURCE_DESC *}
  sampling: {is: address, as: const CUDA_TEXTURE_DESC *}
  resource_view: {is: address, as: const CUDA_RESOURCE_VIEW_DESC *}
  copy_attributes: {is: address, as: CUmemcpyAttributes *}
  box_copies: {is: address, as: CUDA_MEMCPY3D_BATCH_OP *}
  graph_nodes: {is: address, as: const CUgraphNode *}
  graph_edges: {is: address, as: const CUgraphEdgeData *}
  semaphores: {is: address, as: const CUexternalSemaphore *}
  semaphore_waits: {is: address, as: const CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS *}
  launch_list: {is: address, as: CUDA_LAUNCH_PARAMS *}
  memory_operations: {is: address, as: CUstreamBatchMemOpParams *}

  CUresult: {is: status, prefix: CUDA_, numbers: {SUCCESS: 0, ERROR_INVALID_VALUE: 1,
    ERROR_OUT_OF_MEMORY: 2, ERROR_NOT_INITIALIZED: 3, ERROR_DEINITIALIZED: 4,
    ERROR_STUB_LIBRARY: 34, ERROR_DEVICE_UNAVAILABLE: 46, ERROR_NO_DEVICE: 100,
    ERROR_INVALID_DEVICE: 101, ERROR_INVALID_IMAGE: 200, ERROR_INVALID_CONTEXT: 201,
    ERROR_NO_BINARY_FOR_GPU: 209, ERROR_ECC_UNCORRECTABLE: 214, ERROR_UNSUPPORTED_LIMIT: 215,
    ERROR_INVALID_PTX: 218, ERROR_JIT_COMPILER_NOT_FOUND: 221, ERROR_UNSUPPORTED_PTX_VERSION: 222,
    ERROR_INVALID_SOURCE: 300, ERROR_FILE_NOT_FOUND: 301, ERROR_OPERATING_SYSTEM: 304,
    ERROR_INVALID_HANDLE: 400, ERROR_ILLEGAL_STATE: 401, ERROR_NOT_FOUND: 500,
    ERROR_NOT_READY: 600, ERROR_ILLEGAL_ADDRESS: 700, ERROR_LAUNCH_OUT_OF_RESOURCES: 701,
    ERROR_LAUNCH_TIMEOUT: 702, ERROR_PEER_ACCESS_ALREADY_ENABLED: 704,
    ERROR_PRIMARY_CONTEXT_ACTIVE: 708, ERROR_CONTEXT_IS_DESTROYED: 709, ERROR_ASSERT: 710,
    ERROR_HOST_MEMORY_ALREADY_REGISTERED: 712, ERROR_HOST_MEMORY_NOT_REGISTERED: 713,
    ERROR_HARDWARE_STACK_ERROR: 714, ERROR_ILLEGAL_INSTRUCTION: 715,
    ERROR_MISALIGNED_ADDRESS: 716, ERROR_INVALID_ADDRESS_SPACE: 717, ERROR_INVALID_PC: 718,
    ERROR_LAUNCH_FAILED: 719, ERROR_COOPERATIVE_LAUNCH_TOO_LARGE: 720, ERROR_NOT_PERMITTED: 800,
    ERROR_NOT_SUPPORTED: 801, ERROR_SYSTEM_NOT_READY: 802, ERROR_SYSTEM_DRIVER_MISMATCH: 803,
    ERROR_STREAM_CAPTURE_UNSUPPORTED: 900, ERROR_STREAM_CAPTURE_INVALIDATED: 901,
    ERROR_STREAM_CAPTURE_IMPLICIT: 906, ERROR_TIMEOUT: 909, ERROR_INVALID_CLUSTER_SIZE: 912,
    ERROR_UNKNOWN: 999}}
  CUdevice_attribute: {is: enum, prefix: CU_DEVICE_ATTRIBUTE_, numbers: {MAX_THREADS_PER_BLOCK: 1,
    MAX_BLOCK_DIM_X: 2, MAX_BLOCK_DIM_Y: 3, MAX_BLOCK_DIM_Z: 4, MAX_GRID_DIM_X: 5,
    MAX_GRID_DIM_Y: 6, MAX_GRID_DIM_Z: 7, MAX_SHARED_MEMORY_PER_BLOCK: 8,
    TOTAL_CONSTANT_MEMORY: 9, WARP_SIZE: 10, MAX_REGISTERS_PER_BLOCK: 12, CLOCK_RATE: 13,
    MULTIPROCESSOR_COUNT: 16, INTEGRATED: 18, COMPUTE_MODE: 20, L2_CACHE_SIZE: 38,
    MAX_THREADS_PER_MULTIPROCESSOR: 39, UNIFIED_ADDRESSING: 41, COMPUTE_CAPABILITY_MAJOR: 75,
    COMPUTE_CAPABILITY_MINOR: 76, MANAGED_MEMORY: 83, PAGEABLE_MEMORY_ACCESS: 88,
    COOPERATIVE_LAUNCH: 95, MAX_SHARED_MEMORY_PER_BLOCK_OPTIN: 97}}
  CUfunction_attribute: {is: enum, prefix: CU_FUNC_ATTRIBUTE_, numbers: {MAX_THREADS_PER_BLOCK: 0,
    SHARED_SIZE_BYTES: 1, CONST_SIZE_BYTES: 2, LOCAL_SIZE_BYTES: 3, NUM_REGS: 4, PTX_VERSION: 5,
    BINARY_VERSION: 6, CACHE_MODE_CA: 7, MAX_DYNAMIC_SHARED_SIZE_BYTES: 8,
    PREFERRED_SHARED_MEMORY_CARVEOUT: 9, CLUSTER_SIZE_MUST_BE_SET: 10, REQUIRED_CLUSTER_WIDTH: 11,
    REQUIRED_CLUSTER_HEIGHT: 12, REQUIRED_CLUSTER_DEPTH: 13,
    NON_PORTABLE_CLUSTER_SIZE_ALLOWED: 14}}
  CUpointer_attribute: {is: enum, prefix: CU_POINTER_ATTRIBUTE_, numbers: {CONTEXT: 1,
    MEMORY_TYPE: 2, DEVICE_POINTER: 3, HOST_POINTER: 4, BUFFER_ID: 7, IS_MANAGED: 8,
    DEVICE_ORDINAL: 9, RANGE_START_ADDR: 11, RANGE_SIZE: 12}}
  CUmemorytype: {is: enum, prefix: CU_MEMORYTYPE_,
    numbers: {HOST: 1, DEVICE: 2, ARRAY: 3, UNIFIED: 4}}
  CUlimit: {is: enum, prefix: CU_LIMIT_,
    numbers: {STACK_SIZE: 0, PRINTF_FIFO_SIZE: 1, MALLOC_HEAP_SIZE: 2}}
  CUfunc_cache: {is: enum, prefix: CU_FUNC_CACHE_PREFER_,
    numbers: {NONE: 0, SHARED: 1, L1: 2, EQUAL: 3}}
  CUjit_option: {is: enum, prefix: CU_JIT_, numbers: {MAX_REGISTERS: 0, THREADS_PER_BLOCK: 1,
    WALL_TIME: 2, INFO_LOG_BUFFER: 3, INFO_LOG_BUFFER_SIZE_BYTES: 4, ERROR_LOG_BUFFER: 5,
    ERROR_LOG_BUFFER_SIZE_BYTES: 6, OPTIMIZATION_LEVEL: 7, LOG_VERBOSE: 12}}
  CUlibraryOption: {is: enum, prefix: CU_LIBRARY_,
    numbers: {HOST_UNIVERSAL_FUNCTION_AND_DATA_TABLE: 0, BINARY_IS_PRESERVED: 1}}
  CUstreamCaptureMode: {is: enum, prefix: CU_STREAM_CAPTURE_MODE_,
    numbers: {GLOBAL: 0, THREAD_LOCAL: 1, RELAXED: 2}}
  CUstreamCaptureStatus: {is: enum, prefix: CU_STREAM_CAPTURE_STATUS_,
    numbers: {NONE: 0, ACTIVE: 1, INVALIDATED: 2}}
  CUdriverProcAddressQueryResult: {is: enum, prefix: CU_GET_PROC_ADDRESS_,
    numbers: {SUCCESS: 0, SYMBOL_NOT_FOUND: 1, VERSION_NOT_SUFFICIENT: 2}}
  CUmemAllocationType: {is: enum, prefix: CU_MEM_ALLOCATION_TYPE_, numbers: {PINNED: 1}}
  CUmemLocationType: {is: enum, prefix: CU_MEM_LOCATION_TYPE_, numbers: {DEVICE: 1, HOST: 2}}
  CUmemAccess_flags: {is: enum, prefix: CU_MEM_ACCESS_FLAGS_PROT_,
    numbers: {NONE: 0, READ: 1, READWRITE: 3}}
  CUmemAllocationGranularity_flags: {is: enum, prefix: CU_MEM_ALLOC_GRANULARITY_,
    numbers: {MINIMUM: 0, RECOMMENDED: 1}}
  stream_flags: {is: bits, as: unsigned, prefix: CU_STREAM_, numbers: {NON_BLOCKING: 1}}
  event_flags: {is: bits, as: unsigned, prefix: CU_EVENT_,
    numbers: {BLOCKING_SYNC: 1, DISABLE_TIMING: 2, INTERPROCESS: 4}}
  extra_key: {is: enum, as: uintptr_t, prefix: CU_LAUNCH_PARAM_,
    numbers: {END_AS_INT: 0, BUFFER_POINTER_AS_INT: 1, BUFFER_SIZE_AS_INT: 2}}
  CUlaunchAttributeID: {is: enum, prefix: CU_LAUNCH_ATTRIBUTE_, numbers: {IGNORE: 0,
    ACCESS_POLICY_WINDOW: 1, COOPERATIVE: 2, SYNCHRONIZATION_POLICY: 3, CLUSTER_DIMENSION: 4,
    CLUSTER_SCHEDULING_POLICY_PREFERENCE: 5, PROGRAMMATIC_STREAM_SERIALIZATION: 6,
    PROGRAMMATIC_EVENT: 7, PRIORITY: 8, MEM_SYNC_DOMAIN_MAP: 9, MEM_SYNC_DOMAIN: 10,
    PREFERRED_CLUSTER_DIMENSION: 11, LAUNCH_COMPLETION_EVENT: 12,
    PREFERRED_SHARED_MEMORY_CARVEOUT: 14, NVLINK_UTIL_CENTRIC_SCHEDULING: 16}}
  CUlaunchAttribute: {is: struct, members: {id: CUlaunchAttributeID, value.cooperative: int,
    value.clusterDim.x: unsigned, value.clusterDim.y: unsigned, value.clusterDim.z: unsigned}}
  launch_attributes: {is: address, as: CUlaunchAttribute *}

  CUlaunchConfig: {is: struct, members: {gridDimX: unsigned, gridDimY: unsigned,
    gridDimZ: unsigned, blockDimX: unsigned, blockDimY: unsigned, blockDimZ: unsigned,
    sharedMemBytes: unsigned, hStream: CUstream, attrs: launch_attributes, numAttrs: unsigned}}
  # The host and device members that a memory type does not use may hold anything.
  CUDA_MEMCPY2D: {is: struct, members: {srcXInBytes: size_t, srcY: size_t,
    srcMemoryType: CUmemorytype, srcHost: address, srcDevice: CUdeviceptr, srcArray: CUarray,
    srcPitch: size_t, dstXInBytes: size_t, dstY: size_t, dstMemoryType: CUmemorytype,
    dstHost: address, dstDevice: CUdeviceptr, dstArray: CUarray, dstPitch: size_t,
    WidthInBytes: size_t, Height: size_t}}
  CUDA_MEMCPY3D: {is: struct, members: {srcXInBytes: size_t, srcY: size_t, srcZ: size_t,
    srcMemoryType: CUmemorytype, srcHost: address, srcDevice: CUdeviceptr, srcArray: CUarray,
    srcPitch: size_t, srcHeight: size_t, dstXInBytes: size_t, dstY: size_t, dstZ: size_t,
    dstMemoryType: CUmemorytype, dstHost: address, dstDevice: CUdeviceptr, dstArray: CUarray,
    dstPitch: size_t, dstHeight: size_t, WidthInBytes: size_t, Height: size_t, Depth: size_t}}
  CUDA_MEMCPY3D_PEER: {is: struct, members: {srcMemoryType: CUmemorytype, srcDevice: CUdeviceptr,
    dstMemoryType: CUmemorytype, dstDevice: CUdeviceptr, WidthInBytes: size_t, Height: size_t,
    Depth: size_t}}
  CUmemLocation: {is: struct, members: {type: CUmemLocationType, id: int}}
  CUmemAllocationProp: {is: struct,
    members: {type: CUmemAllocationType, requestedHandleTypes: unsigned, location: CUmemLocation}}
  CUmemAccessDesc: {is: struct, members: {location: CUmemLocation, flags: CUmemAccess_flags}}
