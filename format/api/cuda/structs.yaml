# The structs of CUDA's driver API. The generator declares them in C.

types:
  CUstreamBatchMemOpParams: {union: {operation: CUstreamBatchMemOpType,
    waitValue: {struct: {operation: CUstreamBatchMemOpType, address: CUdeviceptr,
    _: {union: {value: {is: unsigned, when: CU_STREAM_MEM_OP_WAIT_VALUE_32}, value64: {is: uint64_t,
    when: CU_STREAM_MEM_OP_WAIT_VALUE_64}}}, flags: unsigned, alias: CUdeviceptr},
    when: [CU_STREAM_MEM_OP_WAIT_VALUE_32, CU_STREAM_MEM_OP_WAIT_VALUE_64]},
    writeValue: {struct: {operation: CUstreamBatchMemOpType, address: CUdeviceptr,
    _: {union: {value: {is: unsigned, when: CU_STREAM_MEM_OP_WRITE_VALUE_32},
    value64: {is: uint64_t, when: CU_STREAM_MEM_OP_WRITE_VALUE_64}}}, flags: unsigned,
    alias: CUdeviceptr}, when: [CU_STREAM_MEM_OP_WRITE_VALUE_32, CU_STREAM_MEM_OP_WRITE_VALUE_64]},
    flushRemoteWrites: {struct: {operation: CUstreamBatchMemOpType, flags: unsigned},
    when: CU_STREAM_MEM_OP_FLUSH_REMOTE_WRITES},
    memoryBarrier: {struct: {operation: CUstreamBatchMemOpType, flags: unsigned},
    when: CU_STREAM_MEM_OP_BARRIER}, atomicReduction: {struct: {operation: CUstreamBatchMemOpType,
    flags: unsigned, reductionOp: CUstreamAtomicReductionOpType,
    dataType: CUstreamAtomicReductionDataType, address: CUdeviceptr, value: uint64_t,
    alias: CUdeviceptr}, when: CU_STREAM_MEM_OP_ATOMIC_REDUCTION}, pad: {unused: uint64_t, count: 6}}}
  CUDA_BATCH_MEM_OP_NODE_PARAMS: {struct: {ctx: CUcontext, count: unsigned,
    paramArray: {in: CUstreamBatchMemOpParams, count: count, as: CUstreamBatchMemOpParams *},
    flags: unsigned}}
  CUDA_BATCH_MEM_OP_NODE_PARAMS_v2: {struct: {ctx: CUcontext, count: unsigned,
    paramArray: {in: CUstreamBatchMemOpParams, count: count, as: CUstreamBatchMemOpParams *},
    flags: unsigned}}
  CUdevprop: {struct: {maxThreadsPerBlock: int, maxThreadsDim: {is: int, count: 3},
    maxGridSize: {is: int, count: 3}, sharedMemPerBlock: int, totalConstantMemory: int,
    SIMDWidth: int, memPitch: int, regsPerBlock: int, clockRate: int, textureAlign: int}}
  CUaccessPolicyWindow: {struct: {base_ptr: address, num_bytes: size_t, hitRatio: float,
    hitProp: CUaccessProperty, missProp: CUaccessProperty}}
  CUDA_KERNEL_NODE_PARAMS_v1: {struct: {func: CUfunction, gridDimX: unsigned, gridDimY: unsigned,
    gridDimZ: unsigned, blockDimX: unsigned, blockDimY: unsigned, blockDimZ: unsigned,
    sharedMemBytes: unsigned, kernelParams: addresses, extra: addresses}}
  CUDA_KERNEL_NODE_PARAMS: {struct: {func: CUfunction, gridDimX: unsigned, gridDimY: unsigned,
    gridDimZ: unsigned, blockDimX: unsigned, blockDimY: unsigned, blockDimZ: unsigned,
    sharedMemBytes: unsigned, kernelParams: addresses, extra: addresses, kern: CUkernel,
    ctx: CUcontext}}
  CUDA_KERNEL_NODE_PARAMS_v3: {struct: {func: CUfunction, gridDimX: unsigned, gridDimY: unsigned,
    gridDimZ: unsigned, blockDimX: unsigned, blockDimY: unsigned, blockDimZ: unsigned,
    sharedMemBytes: unsigned, kernelParams: addresses, extra: addresses, kern: CUkernel,
    ctx: CUcontext}}
  CUDA_MEMSET_NODE_PARAMS: {struct: {dst: CUdeviceptr, pitch: size_t, value: unsigned,
    elementSize: unsigned, width: size_t, height: size_t}}
  CUDA_MEMSET_NODE_PARAMS_v2: {struct: {dst: CUdeviceptr, pitch: size_t, value: unsigned,
    elementSize: unsigned, width: size_t, height: size_t, ctx: CUcontext}}
  CUDA_HOST_NODE_PARAMS: {struct: {fn: CUhostFn, userData: address}}
  CUDA_HOST_NODE_PARAMS_v2: {struct: {fn: CUhostFn, userData: address, syncMode: unsigned}}
  CUDA_CONDITIONAL_NODE_PARAMS: {struct: {handle: uint64_t, type: CUgraphConditionalNodeType,
    size: unsigned, phGraph_out: graphs, ctx: CUcontext}}
  CUgraphEdgeData: {struct: {from_port: uint8_t, to_port: uint8_t, type: uint8_t,
    reserved: {unused: uint8_t, count: 5}}}
  CUDA_GRAPH_INSTANTIATE_PARAMS: {struct: {flags: uint64_t, hUploadStream: CUstream,
    hErrNode_out: CUgraphNode, result_out: CUgraphInstantiateResult}}
  CUlaunchMemSyncDomainMap: {struct: {default_: uint8_t, remote: uint8_t}}
  CUlaunchAttributeValue: {union: {pad: {unused: uint8_t, count: 64},
    accessPolicyWindow: {is: CUaccessPolicyWindow, when: CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW},
    cooperative: {is: int, when: CU_LAUNCH_ATTRIBUTE_COOPERATIVE},
    syncPolicy: {is: CUsynchronizationPolicy, when: CU_LAUNCH_ATTRIBUTE_SYNCHRONIZATION_POLICY},
    clusterDim: {struct: {x: unsigned, y: unsigned, z: unsigned},
    when: CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION},
    clusterSchedulingPolicyPreference: {is: CUclusterSchedulingPolicy,
    when: CU_LAUNCH_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE},
    programmaticStreamSerializationAllowed: {is: int,
    when: CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION},
    programmaticEvent: {struct: {event: CUevent, flags: int, triggerAtBlockStart: int},
    when: CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_EVENT}, launchCompletionEvent: {struct: {event: CUevent,
    flags: int}, when: CU_LAUNCH_ATTRIBUTE_LAUNCH_COMPLETION_EVENT}, priority: {is: int,
    when: CU_LAUNCH_ATTRIBUTE_PRIORITY}, memSyncDomainMap: {is: CUlaunchMemSyncDomainMap,
    when: CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN_MAP}, memSyncDomain: {is: CUlaunchMemSyncDomain,
    when: CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN}, preferredClusterDim: {struct: {x: unsigned,
    y: unsigned, z: unsigned}, when: CU_LAUNCH_ATTRIBUTE_PREFERRED_CLUSTER_DIMENSION},
    deviceUpdatableKernelNode: {struct: {deviceUpdatable: int, devNode: CUgraphDeviceNode},
    when: CU_LAUNCH_ATTRIBUTE_DEVICE_UPDATABLE_KERNEL_NODE}, sharedMemCarveout: {is: unsigned,
    when: CU_LAUNCH_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT},
    nvlinkUtilCentricScheduling: {is: unsigned,
    when: CU_LAUNCH_ATTRIBUTE_NVLINK_UTIL_CENTRIC_SCHEDULING},
    portableClusterSizeMode: {is: CUlaunchAttributePortableClusterMode,
    when: CU_LAUNCH_ATTRIBUTE_PORTABLE_CLUSTER_SIZE_MODE},
    sharedMemoryMode: {is: CUsharedMemoryMode, when: CU_LAUNCH_ATTRIBUTE_SHARED_MEMORY_MODE}}}
  CUlaunchAttribute: {struct: {id: CUlaunchAttributeID, value: CUlaunchAttributeValue}}
  CUlaunchConfig: {struct: {gridDimX: unsigned, gridDimY: unsigned, gridDimZ: unsigned,
    blockDimX: unsigned, blockDimY: unsigned, blockDimZ: unsigned, sharedMemBytes: unsigned,
    hStream: CUstream, attrs: {in: CUlaunchAttribute, count: numAttrs, as: CUlaunchAttribute *},
    numAttrs: unsigned}}
  CUexecAffinitySmCount: {struct: {val: unsigned}}
  CUexecAffinityParam: {struct: {type: CUexecAffinityType,
    param: {union: {smCount: CUexecAffinitySmCount}}}}
  CUctxCigParam: {struct: {sharedDataType: CUcigDataType, sharedData: address}}
  CUctxCreateParams: {struct: {execAffinityParams: {in: CUexecAffinityParam,
    count: numExecAffinityParams, as: CUexecAffinityParam *}, numExecAffinityParams: int,
    cigParams: {in: CUctxCigParam, as: CUctxCigParam *}}}
  CUDA_MEMCPY2D: {struct: {srcXInBytes: size_t, srcY: size_t, srcMemoryType: CUmemorytype,
    srcHost: const_address, srcDevice: CUdeviceptr, srcArray: CUarray, srcPitch: size_t,
    dstXInBytes: size_t, dstY: size_t, dstMemoryType: CUmemorytype, dstHost: address,
    dstDevice: CUdeviceptr, dstArray: CUarray, dstPitch: size_t, WidthInBytes: size_t,
    Height: size_t}}
  CUDA_MEMCPY3D: {struct: {srcXInBytes: size_t, srcY: size_t, srcZ: size_t, srcLOD: size_t,
    srcMemoryType: CUmemorytype, srcHost: const_address, srcDevice: CUdeviceptr, srcArray: CUarray,
    reserved0: {unused: address}, srcPitch: size_t, srcHeight: size_t, dstXInBytes: size_t,
    dstY: size_t, dstZ: size_t, dstLOD: size_t, dstMemoryType: CUmemorytype, dstHost: address,
    dstDevice: CUdeviceptr, dstArray: CUarray, reserved1: {unused: address}, dstPitch: size_t,
    dstHeight: size_t, WidthInBytes: size_t, Height: size_t, Depth: size_t}}
  CUDA_MEMCPY3D_PEER: {struct: {srcXInBytes: size_t, srcY: size_t, srcZ: size_t, srcLOD: size_t,
    srcMemoryType: CUmemorytype, srcHost: const_address, srcDevice: CUdeviceptr, srcArray: CUarray,
    srcContext: CUcontext, srcPitch: size_t, srcHeight: size_t, dstXInBytes: size_t, dstY: size_t,
    dstZ: size_t, dstLOD: size_t, dstMemoryType: CUmemorytype, dstHost: address,
    dstDevice: CUdeviceptr, dstArray: CUarray, dstContext: CUcontext, dstPitch: size_t,
    dstHeight: size_t, WidthInBytes: size_t, Height: size_t, Depth: size_t}}
  CUDA_MEMCPY_NODE_PARAMS: {struct: {flags: int, reserved: {unused: int}, copyCtx: CUcontext,
    copyParams: CUDA_MEMCPY3D}}
  CUDA_ARRAY_DESCRIPTOR: {struct: {Width: size_t, Height: size_t, Format: CUarray_format,
    NumChannels: unsigned}}
  CUDA_ARRAY3D_DESCRIPTOR: {struct: {Width: size_t, Height: size_t, Depth: size_t,
    Format: CUarray_format, NumChannels: unsigned, Flags: array_flags}}
  CUDA_ARRAY_SPARSE_PROPERTIES: {struct: {tileExtent: {struct: {width: unsigned, height: unsigned,
    depth: unsigned}}, miptailFirstLevel: unsigned, miptailSize: unsigned_long_long,
    flags: unsigned, reserved: {unused: unsigned, count: 4}}}
  CUDA_ARRAY_MEMORY_REQUIREMENTS: {struct: {size: size_t, alignment: size_t,
    reserved: {unused: unsigned, count: 4}}}
  CUDA_RESOURCE_DESC: {struct: {resType: CUresourcetype,
    res: {union: {array: {struct: {hArray: CUarray}, when: CU_RESOURCE_TYPE_ARRAY},
    mipmap: {struct: {hMipmappedArray: CUmipmappedArray}, when: CU_RESOURCE_TYPE_MIPMAPPED_ARRAY},
    linear: {struct: {devPtr: CUdeviceptr, format: CUarray_format, numChannels: unsigned,
    sizeInBytes: size_t}, when: CU_RESOURCE_TYPE_LINEAR}, pitch2D: {struct: {devPtr: CUdeviceptr,
    format: CUarray_format, numChannels: unsigned, width: size_t, height: size_t,
    pitchInBytes: size_t}, when: CU_RESOURCE_TYPE_PITCH2D}, reserved: {unused: int, count: 32}}},
    flags: unsigned}}
  CUDA_TEXTURE_DESC: {struct: {addressMode: {is: CUaddress_mode, count: 3},
    filterMode: CUfilter_mode, flags: sampling_flags, maxAnisotropy: unsigned,
    mipmapFilterMode: CUfilter_mode, mipmapLevelBias: float, minMipmapLevelClamp: float,
    maxMipmapLevelClamp: float, borderColor: {is: float, count: 4}, reserved: {unused: int,
    count: 12}}}
  CUDA_RESOURCE_VIEW_DESC: {struct: {format: CUresourceViewFormat, width: size_t, height: size_t,
    depth: size_t, firstMipmapLevel: unsigned, lastMipmapLevel: unsigned, firstLayer: unsigned,
    lastLayer: unsigned, reserved: {unused: unsigned, count: 16}}}
  CUDA_LAUNCH_PARAMS: {struct: {function: CUfunction, gridDimX: unsigned, gridDimY: unsigned,
    gridDimZ: unsigned, blockDimX: unsigned, blockDimY: unsigned, blockDimZ: unsigned,
    sharedMemBytes: unsigned, hStream: CUstream, kernelParams: addresses}}
  CUDA_EXTERNAL_MEMORY_HANDLE_DESC: {struct: {type: CUexternalMemoryHandleType,
    handle: {union: {fd: int, win32: {struct: {handle: address, name: const_address}},
    nvSciBufObject: const_address}}, size: unsigned_long_long, flags: unsigned,
    reserved: {unused: unsigned, count: 16}}}
  CUDA_EXTERNAL_MEMORY_BUFFER_DESC: {struct: {offset: unsigned_long_long, size: unsigned_long_long,
    flags: unsigned, reserved: {unused: unsigned, count: 16}}}
  CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC: {struct: {offset: unsigned_long_long,
    arrayDesc: CUDA_ARRAY3D_DESCRIPTOR, numLevels: unsigned, reserved: {unused: unsigned,
    count: 16}}}
  CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC: {struct: {type: CUexternalSemaphoreHandleType,
    handle: {union: {fd: int, win32: {struct: {handle: address, name: const_address}},
    nvSciSyncObj: const_address}}, flags: unsigned, reserved: {unused: unsigned, count: 16}}}
  CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS: {struct: {params: {struct: {fence: {struct: {value: unsigned_long_long}},
    nvSciSync: {union: {fence: address, reserved: {unused: unsigned_long_long}}},
    keyedMutex: {struct: {key: unsigned_long_long}}, reserved: {unused: unsigned, count: 12}}},
    flags: unsigned, reserved: {unused: unsigned, count: 16}}}
  CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS: {struct: {params: {struct: {fence: {struct: {value: unsigned_long_long}},
    nvSciSync: {union: {fence: address, reserved: {unused: unsigned_long_long}}},
    keyedMutex: {struct: {key: unsigned_long_long, timeoutMs: unsigned}},
    reserved: {unused: unsigned, count: 10}}}, flags: unsigned, reserved: {unused: unsigned,
    count: 16}}}
  CUDA_EXT_SEM_SIGNAL_NODE_PARAMS: {struct: {extSemArray: {in: CUexternalSemaphore,
    count: numExtSems, as: CUexternalSemaphore *},
    paramsArray: {in: CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS, count: numExtSems},
    numExtSems: unsigned}}
  CUDA_EXT_SEM_SIGNAL_NODE_PARAMS_v2: {struct: {extSemArray: {in: CUexternalSemaphore,
    count: numExtSems, as: CUexternalSemaphore *},
    paramsArray: {in: CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS, count: numExtSems},
    numExtSems: unsigned}}
  CUDA_EXT_SEM_WAIT_NODE_PARAMS: {struct: {extSemArray: {in: CUexternalSemaphore, count: numExtSems,
    as: CUexternalSemaphore *}, paramsArray: {in: CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS,
    count: numExtSems}, numExtSems: unsigned}}
  CUDA_EXT_SEM_WAIT_NODE_PARAMS_v2: {struct: {extSemArray: {in: CUexternalSemaphore,
    count: numExtSems, as: CUexternalSemaphore *},
    paramsArray: {in: CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS, count: numExtSems},
    numExtSems: unsigned}}
  CUarrayMapInfo: {struct: {resourceType: CUresourcetype,
    resource: {union: {mipmap: {is: CUmipmappedArray, when: CU_RESOURCE_TYPE_MIPMAPPED_ARRAY},
    array: {is: CUarray, when: CU_RESOURCE_TYPE_ARRAY}}},
    subresourceType: CUarraySparseSubresourceType,
    subresource: {union: {sparseLevel: {struct: {level: unsigned, layer: unsigned,
    offsetX: unsigned, offsetY: unsigned, offsetZ: unsigned, extentWidth: unsigned,
    extentHeight: unsigned, extentDepth: unsigned},
    when: CU_ARRAY_SPARSE_SUBRESOURCE_TYPE_SPARSE_LEVEL}, miptail: {struct: {layer: unsigned,
    offset: unsigned_long_long, size: unsigned_long_long},
    when: CU_ARRAY_SPARSE_SUBRESOURCE_TYPE_MIPTAIL}}}, memOperationType: CUmemOperationType,
    memHandleType: CUmemHandleType, memHandle: {union: {memHandle: CUmemGenericAllocationHandle}},
    offset: unsigned_long_long, deviceBitMask: unsigned, flags: unsigned,
    reserved: {unused: unsigned, count: 2}}}
  CUmemLocation: {struct: {type: CUmemLocationType, id: int}}
  CUmemAllocationProp: {struct: {type: CUmemAllocationType,
    requestedHandleTypes: CUmemAllocationHandleType, location: CUmemLocation,
    win32HandleMetaData: address, allocFlags: {struct: {compressionType: uint8_t,
    gpuDirectRDMACapable: uint8_t, usage: uint16_t, reserved: {unused: uint8_t, count: 4}}}}}
  CUmulticastObjectProp: {struct: {numDevices: unsigned, size: size_t,
    handleTypes: unsigned_long_long, flags: unsigned_long_long}}
  CUmemAccessDesc: {struct: {location: CUmemLocation, flags: CUmemAccess_flags}}
  CUgraphExecUpdateResultInfo: {struct: {result: CUgraphExecUpdateResult, errorNode: CUgraphNode,
    errorFromNode: CUgraphNode}}
  CUmemPoolProps: {struct: {allocType: CUmemAllocationType, handleTypes: CUmemAllocationHandleType,
    location: CUmemLocation, win32SecurityAttributes: address, maxSize: size_t, usage: uint16_t,
    reserved: {unused: uint8_t, count: 54}}}
  CUmemcpyAttributes: {struct: {srcAccessOrder: CUmemcpySrcAccessOrder, srcLocHint: CUmemLocation,
    dstLocHint: CUmemLocation, flags: unsigned}}
  CUoffset3D: {struct: {x: size_t, y: size_t, z: size_t}}
  CUextent3D: {struct: {width: size_t, height: size_t, depth: size_t}}
  CUmemcpy3DOperand: {struct: {type: CUmemcpy3DOperandType,
    op: {union: {ptr: {struct: {ptr: CUdeviceptr, rowLength: size_t, layerHeight: size_t,
    locHint: CUmemLocation}, when: CU_MEMCPY_OPERAND_TYPE_POINTER}, array: {struct: {array: CUarray,
    offset: CUoffset3D}, when: CU_MEMCPY_OPERAND_TYPE_ARRAY}}}}}
  CUDA_MEMCPY3D_BATCH_OP: {struct: {src: CUmemcpy3DOperand, dst: CUmemcpy3DOperand,
    extent: CUextent3D, srcAccessOrder: CUmemcpySrcAccessOrder, flags: unsigned}}
  CUDA_MEM_ALLOC_NODE_PARAMS: {struct: {poolProps: CUmemPoolProps,
    accessDescs: {in: CUmemAccessDesc, count: accessDescCount}, accessDescCount: size_t,
    bytesize: size_t, dptr: CUdeviceptr}}
  CUDA_MEM_ALLOC_NODE_PARAMS_v2: {struct: {poolProps: CUmemPoolProps,
    accessDescs: {in: CUmemAccessDesc, count: accessDescCount}, accessDescCount: size_t,
    bytesize: size_t, dptr: CUdeviceptr}}
  CUDA_MEM_FREE_NODE_PARAMS: {struct: {dptr: CUdeviceptr}}
  CUDA_CHILD_GRAPH_NODE_PARAMS: {struct: {graph: CUgraph,
    ownership: CUgraphChildGraphNodeOwnership}}
  CUDA_EVENT_RECORD_NODE_PARAMS: {struct: {event: CUevent}}
  CUDA_EVENT_WAIT_NODE_PARAMS: {struct: {event: CUevent}}
  CUgraphNodeParams: {struct: {type: CUgraphNodeType, reserved0: {unused: int, count: 3},
    _: {union: {reserved1: {unused: uint64_t, count: 29}, kernel: {is: CUDA_KERNEL_NODE_PARAMS_v3,
    when: CU_GRAPH_NODE_TYPE_KERNEL}, memcpy: {is: CUDA_MEMCPY_NODE_PARAMS,
    when: CU_GRAPH_NODE_TYPE_MEMCPY}, memset: {is: CUDA_MEMSET_NODE_PARAMS_v2,
    when: CU_GRAPH_NODE_TYPE_MEMSET}, host: {is: CUDA_HOST_NODE_PARAMS_v2,
    when: CU_GRAPH_NODE_TYPE_HOST}, graph: {is: CUDA_CHILD_GRAPH_NODE_PARAMS,
    when: CU_GRAPH_NODE_TYPE_GRAPH}, eventWait: {is: CUDA_EVENT_WAIT_NODE_PARAMS,
    when: CU_GRAPH_NODE_TYPE_WAIT_EVENT}, eventRecord: {is: CUDA_EVENT_RECORD_NODE_PARAMS,
    when: CU_GRAPH_NODE_TYPE_EVENT_RECORD}, extSemSignal: {is: CUDA_EXT_SEM_SIGNAL_NODE_PARAMS_v2,
    when: CU_GRAPH_NODE_TYPE_EXT_SEMAS_SIGNAL}, extSemWait: {is: CUDA_EXT_SEM_WAIT_NODE_PARAMS_v2,
    when: CU_GRAPH_NODE_TYPE_EXT_SEMAS_WAIT}, alloc: {is: CUDA_MEM_ALLOC_NODE_PARAMS_v2,
    when: CU_GRAPH_NODE_TYPE_MEM_ALLOC}, free: {is: CUDA_MEM_FREE_NODE_PARAMS,
    when: CU_GRAPH_NODE_TYPE_MEM_FREE}, memOp: {is: CUDA_BATCH_MEM_OP_NODE_PARAMS_v2,
    when: CU_GRAPH_NODE_TYPE_BATCH_MEM_OP}, conditional: {is: CUDA_CONDITIONAL_NODE_PARAMS,
    when: CU_GRAPH_NODE_TYPE_CONDITIONAL}}}, reserved2: {unused: uint64_t}}}
  CUcheckpointLockArgs: {struct: {timeoutMs: unsigned, reserved0: {unused: unsigned},
    reserved1: {unused: uint64_t, count: 7}}}
  CUcheckpointGpuPair: {struct: {oldUuid: CUuuid, newUuid: CUuuid}}
  CUcheckpointRestoreArgs: {struct: {gpuPairs: {in: CUcheckpointGpuPair, count: gpuPairsCount,
    as: CUcheckpointGpuPair *}, gpuPairsCount: unsigned, reserved: {unused: uint8_t, count: 44},
    reserved1: {unused: uint64_t}}}
  CUmemDecompressParams: {struct: {srcNumBytes: size_t, dstNumBytes: size_t, dstActBytes: address,
    src: const_address, dst: address, algo: CUmemDecompressAlgorithm, padding: {unused: uint8_t,
    count: 20}}}
  CUdevSmResource: {struct: {smCount: unsigned, minSmPartitionSize: unsigned,
    smCoscheduledAlignment: unsigned, flags: unsigned}}
  CUdevResource: {struct: {type: CUdevResourceType, _internal_padding: {unused: uint8_t, count: 92},
    _: {union: {sm: {is: CUdevSmResource, when: CU_DEV_RESOURCE_TYPE_SM},
    _oversize: {unused: uint8_t, count: 48}}}}}
  CU_DEV_SM_RESOURCE_GROUP_PARAMS: {struct: {smCount: unsigned, coscheduledSmCount: unsigned,
    preferredCoscheduledSmCount: unsigned, flags: unsigned,
    reserved: {unused: unsigned, count: 12}}}
  CUstreamCigParam: {struct: {streamSharedDataType: CUstreamCigDataType, streamSharedData: address}}
  CUstreamCigCaptureParams: {struct: {streamCigParams: {in: CUstreamCigParam}}}
