# The functions of CUDA's driver API, under the names that libcuda.so.1 exports. An id is on disk:
# never change or reuse one. A twin is the variant for per-thread default streams. The later files
# go on with the ids.

groups:
  device: [dev: CUdevice]
  context: [ctx: CUcontext]
  new_context: [pctx: {out: CUcontext}]
  flags: [flags: unsigned]
  wide_flags: [flags: unsigned_long_long]
  stream: [hStream: CUstream]
  event: [hEvent: CUevent]
  function: [f: CUfunction]
  kernel: [kernel: CUkernel]
  library: [library: CUlibrary]
  new_module: [module: {out: CUmodule}]
  new_pointer: [dptr: {out: CUdeviceptr}]
  pointer: [dptr: CUdeviceptr]
  size: [size: size_t]
  answer: [value: {out: int}]
  variable: [new_pointer, size: {out: size_t}]
  parameter_info: [index: size_t, offset: {out: size_t}, size: {out: size_t}]
  lookup: [symbol: string, pfn: {out: address}, cudaVersion: int, flags: uint64_t]
  library_options: [jitOptions: {in: CUjit_option, count: numJitOptions, as: CUjit_option *},
    jitOptionValues: {in: address, count: numJitOptions, as: void **}, numJitOptions: unsigned,
    libraryOptions: {in: CUlibraryOption, count: numLibraryOptions, as: CUlibraryOption *},
    libraryOptionValues: {in: address, count: numLibraryOptions, as: void **},
    numLibraryOptions: unsigned]
  upload: [dst: CUdeviceptr, src: const_host, size]
  read_back: [dst: host, src: CUdeviceptr, size]
  copy: [dst: CUdeviceptr, src: CUdeviceptr, size]
  peers: [dst: CUdeviceptr, dstContext: CUcontext, src: CUdeviceptr, srcContext: CUcontext, size]
  to_array: [dstArray: CUarray, dstOffset: size_t]
  from_array: [srcArray: CUarray, srcOffset: size_t]
  batch: [dsts: {in: CUdeviceptr, count: count, as: CUdeviceptr *},
    srcs: {in: CUdeviceptr, count: count, as: CUdeviceptr *},
    sizes: {in: size_t, count: count, as: size_t *}, count: size_t,
    attrs: {in: CUmemcpyAttributes, count: numAttrs, as: CUmemcpyAttributes *},
    attrsIdxs: {in: size_t, count: numAttrs, as: size_t *}, numAttrs: size_t]
  boxes: [count: size_t,
    copies: {in: CUDA_MEMCPY3D_BATCH_OP, count: count, as: CUDA_MEMCPY3D_BATCH_OP *}]
  operations: [count: unsigned,
    operations: {in: CUstreamBatchMemOpParams, count: count, as: CUstreamBatchMemOpParams *}]
  extra: [extra: {properties: extra_key, as: void **}]
  failure: [failIdx: {out: size_t, always: true}]
  target: [dst: CUdeviceptr]
  rows: [dst: CUdeviceptr, pitch: size_t]
  area: [width: size_t, height: size_t]
  launch: [function, gridDimX: unsigned, gridDimY: unsigned, gridDimZ: unsigned,
    blockDimX: unsigned, blockDimY: unsigned, blockDimZ: unsigned, sharedMemBytes: unsigned,
    stream, kernelParams: addresses]

functions:
  cuInit: {id: 1, takes: [flags]}
  cuDriverGetVersion: {id: 2, takes: [version: {out: int}]}
  cuGetProcAddress: {id: 3, takes: [lookup]}
  cuGetProcAddress_v2: {id: 4,
    takes: [lookup, symbolStatus: {out: CUdriverProcAddressQueryResult, always: true}]}

  cuDeviceGetCount: {id: 5, takes: [count: {out: int}]}
  cuDeviceGet: {id: 6, takes: [device: {out: CUdevice}, ordinal: int]}
  cuDeviceGetName: {id: 7, takes: [name: {out: text, count: length}, length: int, device]}
  cuDeviceTotalMem_v2: {id: 8, takes: [size: {out: size_t}, device]}
  cuDeviceGetAttribute: {id: 9, takes: [answer, attribute: CUdevice_attribute, device]}
  cuDevicePrimaryCtxRetain: {id: 10, takes: [new_context, device]}
  cuDevicePrimaryCtxRelease: {id: 11, takes: [device]}
  cuDevicePrimaryCtxRelease_v2: {id: 12, takes: [device]}
  cuDevicePrimaryCtxReset: {id: 13, takes: [device]}
  cuDevicePrimaryCtxReset_v2: {id: 14, takes: [device]}
  cuDevicePrimaryCtxGetState: {id: 15, takes: [device, flags: {out: unsigned}, active: {out: int}]}

  cuCtxCreate_v2: {id: 16, takes: [new_context, flags, device]}
  cuCtxCreate_v3: {id: 17, takes: [new_context,
    params: {in: CUexecAffinityParam, count: numParams, as: CUexecAffinityParam *},
    numParams: int, flags, device]}
  cuCtxCreate_v4: {id: 18,
    takes: [new_context, params: {in: CUctxCreateParams, as: CUctxCreateParams *}, flags, device]}
  cuCtxDestroy_v2: {id: 19, takes: [context]}
  cuCtxPushCurrent_v2: {id: 20, takes: [context]}
  cuCtxPopCurrent_v2: {id: 21, takes: [new_context]}
  cuCtxSetCurrent: {id: 22, takes: [context]}
  cuCtxGetCurrent: {id: 23, takes: [new_context]}
  cuCtxGetDevice: {id: 24, takes: [device: {out: CUdevice}]}
  cuCtxGetDevice_v2: {id: 25, takes: [device: {out: CUdevice}, context]}
  cuCtxSynchronize: {id: 26, does: wait}
  cuCtxSynchronize_v2: {id: 27, does: wait, takes: [context]}
  cuCtxSetLimit: {id: 28, takes: [limit: CUlimit, value: size_t]}
  cuCtxGetLimit: {id: 29, takes: [value: {out: size_t}, limit: CUlimit]}
  cuCtxEnablePeerAccess: {id: 30, takes: [context, flags]}

  cuModuleLoad: {id: 31, takes: [new_module, path: string]}
  cuModuleLoadData: {id: 32, takes: [new_module, image: const_address]}
  cuModuleLoadDataEx: {id: 33, takes: [new_module, image: const_address, numJitOptions: unsigned,
    jitOptions: {in: CUjit_option, count: numJitOptions, as: CUjit_option *},
    jitOptionValues: {in: address, count: numJitOptions, as: void **}]}
  cuModuleLoadFatBinary: {id: 34, takes: [new_module, image: const_address]}
  cuModuleUnload: {id: 35, takes: [module: CUmodule]}
  cuModuleGetFunction: {id: 36, takes: [f: {out: CUfunction}, module: CUmodule, name: string]}
  cuModuleGetGlobal_v2: {id: 37, takes: [variable, module: CUmodule, name: string]}
  cuLibraryLoadData: {id: 38,
    takes: [library: {out: CUlibrary}, image: const_address, library_options]}
  cuLibraryLoadFromFile: {id: 39, takes: [library: {out: CUlibrary}, path: string, library_options]}
  cuLibraryUnload: {id: 40, takes: [library]}
  cuLibraryGetKernel: {id: 41, takes: [kernel: {out: CUkernel}, library, name: string]}
  cuLibraryGetKernelCount: {id: 42, takes: [count: {out: unsigned}, library]}
  cuLibraryEnumerateKernels: {id: 43,
    takes: [kernels: {out: CUkernel, count: count}, count: unsigned, library]}
  cuLibraryGetModule: {id: 44, takes: [new_module, library]}
  cuLibraryGetGlobal: {id: 45, takes: [variable, library, name: string]}
  cuLibraryGetManaged: {id: 46, takes: [variable, library, name: string]}

  cuKernelGetFunction: {id: 47, takes: [f: {out: CUfunction}, kernel]}
  cuKernelGetLibrary: {id: 48, takes: [library: {out: CUlibrary}, kernel]}
  cuKernelGetName: {id: 49, takes: [name: {out: string}, kernel]}
  cuKernelGetParamInfo: {id: 50, takes: [kernel, parameter_info]}
  cuKernelGetAttribute: {id: 51, takes: [answer, attribute: CUfunction_attribute, kernel, device]}
  cuKernelSetAttribute: {id: 52,
    takes: [attribute: CUfunction_attribute, value: int, kernel, device]}
  cuFuncGetModule: {id: 53, takes: [new_module, function]}
  cuFuncGetName: {id: 54, takes: [name: {out: string}, function]}
  cuFuncGetParamInfo: {id: 55, takes: [function, parameter_info]}
  cuFuncGetAttribute: {id: 56, takes: [answer, attribute: CUfunction_attribute, function]}
  cuFuncSetAttribute: {id: 57, takes: [function, attribute: CUfunction_attribute, value: int]}
  cuFuncSetCacheConfig: {id: 58, takes: [function, config: CUfunc_cache]}

  cuMemGetInfo_v2: {id: 59, takes: [available: {out: size_t}, total: {out: size_t}]}
  cuMemAlloc_v2: {id: 60, takes: [new_pointer, size]}
  cuMemAllocPitch_v2: {id: 61,
    takes: [new_pointer, pitch: {out: size_t}, area, elementSize: unsigned]}
  cuMemAllocManaged: {id: 62, takes: [new_pointer, size, flags: CUmemAttach_flags]}
  cuMemAllocAsync: {id: 63, twin: _ptsz, takes: [new_pointer, size, stream]}
  cuMemAllocFromPoolAsync: {id: 65, twin: _ptsz,
    takes: [new_pointer, size, pool: CUmemoryPool, stream]}
  cuMemFree_v2: {id: 67, takes: [pointer]}
  cuMemFreeAsync: {id: 68, twin: _ptsz, takes: [pointer, stream]}
  cuMemAllocHost_v2: {id: 70, takes: [memory: {out: address}, size]}
  cuMemHostAlloc: {id: 71, takes: [memory: {out: address}, size, flags: host_memory_flags]}
  cuMemFreeHost: {id: 72, takes: [memory: address]}
  cuMemHostRegister_v2: {id: 73, takes: [memory: address, size, flags: registration_flags]}
  cuMemHostUnregister: {id: 74, takes: [memory: address]}
  cuMemHostGetDevicePointer_v2: {id: 75, takes: [new_pointer, memory: address, flags]}
  cuMemGetAddressRange_v2: {id: 76, takes: [base: {out: CUdeviceptr}, size: {out: size_t}, pointer]}
  cuPointerGetAttribute: {id: 77, takes: [data: {info: typed, selector: attribute},
    attribute: CUpointer_attribute, pointer]}
  cuMemAddressReserve: {id: 78,
    takes: [new_pointer, size, alignment: size_t, wanted: CUdeviceptr, wide_flags]}
  cuMemAddressFree: {id: 79, takes: [pointer, size]}
  cuMemGetAllocationGranularity: {id: 80, takes: [granularity: {out: size_t},
    properties: {in: CUmemAllocationProp}, option: CUmemAllocationGranularity_flags]}
  cuMemCreate: {id: 81, takes: [handle: {out: CUmemGenericAllocationHandle}, size,
    properties: {in: CUmemAllocationProp}, wide_flags]}
  cuMemRelease: {id: 82, takes: [handle: CUmemGenericAllocationHandle]}
  cuMemMap: {id: 83,
    takes: [pointer, size, offset: size_t, handle: CUmemGenericAllocationHandle, wide_flags]}
  cuMemUnmap: {id: 84, takes: [pointer, size]}
  cuMemSetAccess: {id: 85,
    takes: [pointer, size, access: {in: CUmemAccessDesc, count: count}, count: size_t]}
  cuTexObjectCreate: {id: 86, takes: [object: {out: CUtexObject},
    resource: {in: CUDA_RESOURCE_DESC}, sampling: {in: CUDA_TEXTURE_DESC},
    view: {in: CUDA_RESOURCE_VIEW_DESC}]}
  cuTexObjectDestroy: {id: 87, takes: [object: CUtexObject]}
  cuSurfObjectCreate: {id: 88,
    takes: [object: {out: CUsurfObject}, resource: {in: CUDA_RESOURCE_DESC}]}
  cuSurfObjectDestroy: {id: 89, takes: [object: CUsurfObject]}

  cuMemcpyHtoD_v2: {id: 90, twin: _ptds, takes: [upload],
    enqueue: {kind: write, target: dst, size: size}}
  cuMemcpyHtoDAsync_v2: {id: 92, twin: _ptsz, takes: [upload, stream],
    enqueue: {kind: write, target: dst, size: size}}
  cuMemcpyDtoH_v2: {id: 94, twin: _ptds, takes: [read_back],
    enqueue: {kind: read, source: src, size: size}}
  cuMemcpyDtoHAsync_v2: {id: 96, twin: _ptsz, takes: [read_back, stream],
    enqueue: {kind: read, source: src, size: size}}
  cuMemcpyDtoD_v2: {id: 98, twin: _ptds, takes: [copy],
    enqueue: {kind: copy, source: src, target: dst, size: size}}
  cuMemcpyDtoDAsync_v2: {id: 100, twin: _ptsz, takes: [copy, stream],
    enqueue: {kind: copy, source: src, target: dst, size: size}}
  cuMemcpy: {id: 102, twin: _ptds, takes: [copy],
    enqueue: {kind: copy, source: src, target: dst, size: size}}
  cuMemcpyAsync: {id: 104, twin: _ptsz, takes: [copy, stream],
    enqueue: {kind: copy, source: src, target: dst, size: size}}
  cuMemcpyPeer: {id: 106, twin: _ptds, takes: [peers],
    enqueue: {kind: copy, source: src, target: dst, size: size}}
  cuMemcpyPeerAsync: {id: 108, twin: _ptsz, takes: [peers, stream],
    enqueue: {kind: copy, source: src, target: dst, size: size}}
  cuMemcpy2D_v2: {id: 110, twin: _ptds, takes: [rectangle: {in: CUDA_MEMCPY2D}], enqueue: copy}
  cuMemcpy2DUnaligned_v2: {id: 112, twin: _ptds, takes: [rectangle: {in: CUDA_MEMCPY2D}],
    enqueue: copy}
  cuMemcpy2DAsync_v2: {id: 114, twin: _ptsz, takes: [rectangle: {in: CUDA_MEMCPY2D}, stream],
    enqueue: copy}
  cuMemcpy3D_v2: {id: 116, twin: _ptds, takes: [box: {in: CUDA_MEMCPY3D}], enqueue: copy}
  cuMemcpy3DAsync_v2: {id: 118, twin: _ptsz, takes: [box: {in: CUDA_MEMCPY3D}, stream],
    enqueue: copy}
  cuMemcpy3DPeer: {id: 120, twin: _ptds, takes: [box: {in: CUDA_MEMCPY3D_PEER}], enqueue: copy}
  cuMemcpy3DPeerAsync: {id: 122, twin: _ptsz, takes: [box: {in: CUDA_MEMCPY3D_PEER}, stream],
    enqueue: copy}
  cuMemcpyHtoA_v2: {id: 124, twin: _ptds, takes: [to_array, src: const_address, size],
    enqueue: {kind: write, size: size}}
  cuMemcpyHtoAAsync_v2: {id: 126, twin: _ptsz, takes: [to_array, src: const_address, size, stream],
    enqueue: {kind: write, size: size}}
  cuMemcpyAtoH_v2: {id: 128, twin: _ptds, takes: [dst: address, from_array, size],
    enqueue: {kind: read, size: size}}
  cuMemcpyAtoHAsync_v2: {id: 130, twin: _ptsz, takes: [dst: address, from_array, size, stream],
    enqueue: {kind: read, size: size}}
  cuMemcpyDtoA_v2: {id: 132, twin: _ptds, takes: [to_array, src: CUdeviceptr, size],
    enqueue: {kind: copy, source: src, size: size}}
  cuMemcpyAtoD_v2: {id: 134, twin: _ptds, takes: [target, from_array, size],
    enqueue: {kind: copy, target: dst, size: size}}
  cuMemcpyAtoA_v2: {id: 136, twin: _ptds, takes: [to_array, from_array, size],
    enqueue: {kind: copy, size: size}}
  cuMemcpyBatchAsync: {id: 138, twin: _ptsz, takes: [batch, failure, stream], enqueue: copy}
  cuMemcpyBatchAsync_v2: {id: 140, twin: _ptsz, takes: [batch, stream], enqueue: copy}
  cuMemcpy3DBatchAsync: {id: 142, twin: _ptsz,
    takes: [boxes, failure, wide_flags, stream], enqueue: copy}
  cuMemcpy3DBatchAsync_v2: {id: 144, twin: _ptsz,
    takes: [boxes, wide_flags, stream], enqueue: copy}

  cuMemsetD8_v2: {id: 146, twin: _ptds, takes: [target, value: uint8_t, size],
    enqueue: {kind: fill, target: dst, size: size}}
  cuMemsetD16_v2: {id: 148, twin: _ptds, takes: [target, value: uint16_t, count: size_t],
    enqueue: {kind: fill, target: dst}}
  cuMemsetD32_v2: {id: 150, twin: _ptds, takes: [target, value: unsigned, count: size_t],
    enqueue: {kind: fill, target: dst}}
  cuMemsetD8Async: {id: 152, twin: _ptsz, takes: [target, value: uint8_t, size, stream],
    enqueue: {kind: fill, target: dst, size: size}}
  cuMemsetD16Async: {id: 154, twin: _ptsz, takes: [target, value: uint16_t, count: size_t, stream],
    enqueue: {kind: fill, target: dst}}
  cuMemsetD32Async: {id: 156, twin: _ptsz, takes: [target, value: unsigned, count: size_t, stream],
    enqueue: {kind: fill, target: dst}}
  cuMemsetD2D8_v2: {id: 158, twin: _ptds, takes: [rows, value: uint8_t, area],
    enqueue: {kind: fill, target: dst}}
  cuMemsetD2D16_v2: {id: 160, twin: _ptds, takes: [rows, value: uint16_t, area],
    enqueue: {kind: fill, target: dst}}
  cuMemsetD2D32_v2: {id: 162, twin: _ptds, takes: [rows, value: unsigned, area],
    enqueue: {kind: fill, target: dst}}
  cuMemsetD2D8Async: {id: 164, twin: _ptsz, takes: [rows, value: uint8_t, area, stream],
    enqueue: {kind: fill, target: dst}}
  cuMemsetD2D16Async: {id: 166, twin: _ptsz, takes: [rows, value: uint16_t, area, stream],
    enqueue: {kind: fill, target: dst}}
  cuMemsetD2D32Async: {id: 168, twin: _ptsz, takes: [rows, value: unsigned, area, stream],
    enqueue: {kind: fill, target: dst}}

  cuStreamCreate: {id: 170, takes: [stream: {out: CUstream}, flags: CUstream_flags]}
  cuStreamCreateWithPriority: {id: 171,
    takes: [stream: {out: CUstream}, flags: CUstream_flags, priority: int]}
  cuStreamDestroy_v2: {id: 172, takes: [stream]}
  cuStreamQuery: {id: 173, does: watch, twin: _ptsz, takes: [stream]}
  cuStreamSynchronize: {id: 175, does: wait, twin: _ptsz, takes: [stream]}
  cuStreamGetCtx: {id: 177, twin: _ptsz, takes: [stream, new_context]}
  cuStreamWaitEvent: {id: 179, twin: _ptsz, takes: [stream, event, flags]}
  cuStreamAddCallback: {id: 181, does: watch, twin: _ptsz,
    takes: [stream, callback: CUstreamCallback, userData: address, flags], enqueue: other}
  cuLaunchHostFunc: {id: 183, does: watch,
    twin: _ptsz, takes: [stream, callback: CUhostFn, userData: address],
    enqueue: other}
  cuStreamWaitValue32_v2: {id: 185, twin: _ptsz, takes: [stream, pointer, value: unsigned, flags],
    enqueue: other}
  cuStreamWaitValue64_v2: {id: 187, twin: _ptsz, takes: [stream, pointer, value: uint64_t, flags],
    enqueue: other}
  cuStreamWriteValue32_v2: {id: 189, twin: _ptsz, takes: [stream, target, value: unsigned, flags],
    enqueue: {kind: fill, target: dst}}
  cuStreamWriteValue64_v2: {id: 191, twin: _ptsz, takes: [stream, target, value: uint64_t, flags],
    enqueue: {kind: fill, target: dst}}
  cuStreamBatchMemOp_v2: {id: 193, twin: _ptsz,
    takes: [stream, operations, flags], enqueue: other}
  cuWaitExternalSemaphoresAsync: {id: 195, twin: _ptsz,
    takes: [semaphores: {in: CUexternalSemaphore, count: count},
    waits: {in: CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS, count: count}, count: unsigned, stream],
    enqueue: other}
  cuStreamBeginCapture_v2: {id: 197, twin: _ptsz, takes: [stream, mode: CUstreamCaptureMode]}
  cuStreamBeginCaptureToGraph: {id: 199, twin: _ptsz, takes: [stream, graph: CUgraph,
    dependencies: {in: CUgraphNode, count: count}, edges: {in: CUgraphEdgeData, count: count},
    count: size_t, mode: CUstreamCaptureMode]}
  cuStreamEndCapture: {id: 201, twin: _ptsz, takes: [stream, graph: {out: CUgraph}]}
  cuStreamIsCapturing: {id: 203, twin: _ptsz, takes: [stream, status: {out: CUstreamCaptureStatus}]}
  cuThreadExchangeStreamCaptureMode: {id: 205, takes: [mode: {out: CUstreamCaptureMode}]}

  cuEventCreate: {id: 206, takes: [event: {out: CUevent}, flags: CUevent_flags]}
  cuEventDestroy_v2: {id: 207, takes: [event]}
  cuEventRecord: {id: 208, twin: _ptsz, takes: [event, stream]}
  cuEventRecordWithFlags: {id: 210, twin: _ptsz, takes: [event, stream, flags]}
  cuEventQuery: {id: 212, does: watch, takes: [event]}
  cuEventSynchronize: {id: 213, does: wait, takes: [event]}
  cuEventElapsedTime: {id: 214, takes: [milliseconds: {out: float}, start: CUevent, end: CUevent]}
  cuEventElapsedTime_v2: {id: 215,
    takes: [milliseconds: {out: float}, start: CUevent, end: CUevent]}

  cuLaunchKernel: {id: 216, twin: _ptsz, takes: [launch, extra], enqueue: kernel}
  cuLaunchCooperativeKernel: {id: 218, twin: _ptsz, takes: [launch], enqueue: kernel}
  cuLaunchKernelEx: {id: 220, twin: _ptsz,
    takes: [config: {in: CUlaunchConfig}, function, kernelParams: addresses, extra],
    enqueue: kernel}
  cuLaunchCooperativeKernelMultiDevice: {id: 222,
    takes: [launches: {in: CUDA_LAUNCH_PARAMS, count: count, as: CUDA_LAUNCH_PARAMS *},
    count: unsigned, flags]}
  cuLaunch: {id: 223, takes: [function]}
  cuLaunchGrid: {id: 224, takes: [function, width: int, height: int]}
  cuLaunchGridAsync: {id: 225, takes: [function, width: int, height: int, stream]}
  cuGraphInstantiateWithFlags: {id: 226,
    takes: [executable: {out: CUgraphExec}, graph: CUgraph, wide_flags]}
  cuGraphLaunch: {id: 227, twin: _ptsz, takes: [executable: CUgraphExec, stream], enqueue: other}
  cuGraphExecDestroy: {id: 229, takes: [executable: CUgraphExec]}
  cuGraphDestroy: {id: 230, takes: [graph: CUgraph]}

  # First versions, which the runtime still asks for.
  cuStreamBeginCapture: {id: 231, twin: _ptsz, takes: [stream]}
  cuStreamWaitValue32: {id: 233, twin: _ptsz, takes: [stream, pointer, value: unsigned, flags],
    enqueue: other}
  cuStreamWaitValue64: {id: 235, twin: _ptsz, takes: [stream, pointer, value: uint64_t, flags],
    enqueue: other}
  cuStreamWriteValue32: {id: 237, twin: _ptsz, takes: [stream, target, value: unsigned, flags],
    enqueue: {kind: fill, target: dst}}
  cuStreamWriteValue64: {id: 239, twin: _ptsz, takes: [stream, target, value: uint64_t, flags],
    enqueue: {kind: fill, target: dst}}
  cuStreamBatchMemOp: {id: 241, twin: _ptsz,
    takes: [stream, operations, flags], enqueue: other}
