# The rest of the driver API, by name. cuGetExportTable is left out: its tables are private.

functions:
  cuCheckpointProcessCheckpoint: {id: 346, takes: [pid: int,
    args: {in: CUcheckpointCheckpointArgs, as: CUcheckpointCheckpointArgs *}]}
  cuCheckpointProcessGetRestoreThreadId: {id: 347, takes: [pid: int, tid: {out: int}]}
  cuCheckpointProcessGetState: {id: 348, takes: [pid: int, state: {out: CUprocessState}]}
  cuCheckpointProcessLock: {id: 349, takes: [pid: int,
    args: {in: CUcheckpointLockArgs, as: CUcheckpointLockArgs *}]}
  cuCheckpointProcessRestore: {id: 350, takes: [pid: int,
    args: {in: CUcheckpointRestoreArgs, as: CUcheckpointRestoreArgs *}]}
  cuCheckpointProcessUnlock: {id: 351, takes: [pid: int,
    args: {in: CUcheckpointUnlockArgs, as: CUcheckpointUnlockArgs *}]}
  cuCoredumpGetAttribute: {id: 352, takes: [attrib: CUcoredumpSettings, value: address,
    size: {out: size_t}]}
  cuCoredumpGetAttributeGlobal: {id: 353, takes: [attrib: CUcoredumpSettings, value: address,
    size: {out: size_t}]}
  cuCoredumpSetAttribute: {id: 354, takes: [attrib: CUcoredumpSettings, value: address,
    size: {out: size_t}]}
  cuCoredumpSetAttributeGlobal: {id: 355, takes: [attrib: CUcoredumpSettings, value: address,
    size: {out: size_t}]}
  cuCtxAttach: {id: 356, takes: [pctx: {out: CUcontext}, flags: unsigned]}
  cuCtxDestroy: {id: 357, takes: [ctx: CUcontext]}
  cuCtxDetach: {id: 358, takes: [ctx: CUcontext]}
  cuCtxDisablePeerAccess: {id: 359, takes: [peerContext: CUcontext]}
  cuCtxFromGreenCtx: {id: 360, takes: [pContext: {out: CUcontext}, hCtx: CUgreenCtx]}
  cuCtxGetApiVersion: {id: 361, takes: [ctx: CUcontext, version: {out: unsigned}]}
  cuCtxGetCacheConfig: {id: 362, takes: [pconfig: {out: CUfunc_cache}]}
  cuCtxGetDevResource: {id: 363, takes: [hCtx: CUcontext, resource: {out: CUdevResource},
    type: CUdevResourceType]}
  cuCtxGetExecAffinity: {id: 364, takes: [pExecAffinity: {out: CUexecAffinityParam},
    type: CUexecAffinityType]}
  cuCtxGetFlags: {id: 365, takes: [flags: {out: unsigned}]}
  cuCtxGetId: {id: 366, takes: [ctx: CUcontext, ctxId: {out: unsigned_long_long}]}
  cuCtxGetSharedMemConfig: {id: 367, takes: [pConfig: {out: CUsharedconfig}]}
  cuCtxGetStreamPriorityRange: {id: 368, takes: [leastPriority: {out: int},
    greatestPriority: {out: int}]}
  cuCtxPopCurrent: {id: 369, takes: [pctx: {out: CUcontext}]}
  cuCtxPushCurrent: {id: 370, takes: [ctx: CUcontext]}
  cuCtxRecordEvent: {id: 371, takes: [hCtx: CUcontext, hEvent: CUevent]}
  cuCtxResetPersistingL2Cache: {id: 372}
  cuCtxSetCacheConfig: {id: 373, takes: [config: CUfunc_cache]}
  cuCtxSetFlags: {id: 374, takes: [flags: CUctx_flags]}
  cuCtxSetSharedMemConfig: {id: 375, takes: [config: CUsharedconfig]}
  cuCtxWaitEvent: {id: 376, takes: [hCtx: CUcontext, hEvent: CUevent]}
  cuDestroyExternalMemory: {id: 377, takes: [extMem: CUexternalMemory]}
  cuDestroyExternalSemaphore: {id: 378, takes: [extSem: CUexternalSemaphore]}
  cuDevResourceGenerateDesc: {id: 379, takes: [phDesc: {out: CUdevResourceDesc},
    resources: {in: CUdevResource, count: nbResources, as: CUdevResource *}, nbResources: unsigned]}
  cuDevSmResourceSplitByCount: {id: 380, takes: [result: {out: CUdevResource, written: nbGroups},
    nbGroups: {out: unsigned}, input: {in: CUdevResource}, remaining: {out: CUdevResource},
    useFlags: unsigned, minCount: unsigned]}
  cuDeviceCanAccessPeer: {id: 381, takes: [canAccessPeer: {out: int}, dev: CUdevice,
    peerDev: CUdevice]}
  cuDeviceComputeCapability: {id: 382, takes: [major: {out: int}, minor: {out: int}, dev: CUdevice]}
  cuDeviceGetByPCIBusId: {id: 383, takes: [dev: {out: CUdevice}, pciBusId: string]}
  cuDeviceGetDefaultMemPool: {id: 384, takes: [pool_out: {out: CUmemoryPool}, dev: CUdevice]}
  cuDeviceGetDevResource: {id: 385, takes: [device: CUdevice, resource: {out: CUdevResource},
    type: CUdevResourceType]}
  cuDeviceGetExecAffinitySupport: {id: 386, takes: [pi: {out: int}, type: CUexecAffinityType,
    dev: CUdevice]}
  cuDeviceGetHostAtomicCapabilities: {id: 387, takes: [capabilities: {out: unsigned, count: count},
    operations: {in: CUatomicOperation, count: count}, count: unsigned, dev: CUdevice]}
  cuDeviceGetLuid: {id: 388, takes: [luid: {out: uint8_t, count: 8, as: char *},
    deviceNodeMask: {out: unsigned}, dev: CUdevice]}
  cuDeviceGetMemPool: {id: 389, takes: [pool: {out: CUmemoryPool}, dev: CUdevice]}
  cuDeviceGetNvSciSyncAttributes: {id: 390, takes: [nvSciSyncAttrList: address, dev: CUdevice,
    flags: int]}
  cuDeviceGetP2PAtomicCapabilities: {id: 391, takes: [capabilities: {out: unsigned, count: count},
    operations: {in: CUatomicOperation, count: count}, count: unsigned, srcDevice: CUdevice,
    dstDevice: CUdevice]}
  cuDeviceGetP2PAttribute: {id: 392, takes: [value: {out: int}, attrib: CUdevice_P2PAttribute,
    srcDevice: CUdevice, dstDevice: CUdevice]}
  cuDeviceGetPCIBusId: {id: 393, takes: [pciBusId: {out: text, count: len}, len: int,
    dev: CUdevice]}
  cuDeviceGetProperties: {id: 394, takes: [prop: {out: CUdevprop}, dev: CUdevice]}
  cuDeviceGetTexture1DLinearMaxWidth: {id: 395, takes: [maxWidthInElements: {out: size_t},
    format: CUarray_format, numChannels: unsigned, dev: CUdevice]}
  cuDeviceGetUuid: {id: 396, takes: [uuid: {out: CUuuid}, dev: CUdevice]}
  cuDeviceGetUuid_v2: {id: 397, takes: [uuid: {out: CUuuid}, dev: CUdevice]}
  cuDevicePrimaryCtxSetFlags: {id: 398, takes: [dev: CUdevice, flags: unsigned]}
  cuDevicePrimaryCtxSetFlags_v2: {id: 399, takes: [dev: CUdevice, flags: unsigned]}
  cuDeviceRegisterAsyncNotification: {id: 400, takes: [device: CUdevice,
    callbackFunc: CUasyncCallback, userData: address, callback: {out: CUasyncCallbackHandle}]}
  cuDeviceSetMemPool: {id: 401, takes: [dev: CUdevice, pool: CUmemoryPool]}
  cuDeviceUnregisterAsyncNotification: {id: 402, takes: [device: CUdevice,
    callback: CUasyncCallbackHandle]}
  cuEventDestroy: {id: 403, takes: [hEvent: CUevent]}
  cuExternalMemoryGetMappedBuffer: {id: 404, takes: [devPtr: {out: CUdeviceptr},
    extMem: CUexternalMemory, bufferDesc: {in: CUDA_EXTERNAL_MEMORY_BUFFER_DESC}]}
  cuExternalMemoryGetMappedMipmappedArray: {id: 405, takes: [mipmap: {out: CUmipmappedArray},
    extMem: CUexternalMemory, mipmapDesc: {in: CUDA_EXTERNAL_MEMORY_MIPMAPPED_ARRAY_DESC}]}
  cuFlushGPUDirectRDMAWrites: {id: 406, takes: [target: CUflushGPUDirectRDMAWritesTarget,
    scope: CUflushGPUDirectRDMAWritesScope]}
  cuFuncIsLoaded: {id: 407, takes: [state: {out: CUfunctionLoadingState}, function: CUfunction]}
  cuFuncLoad: {id: 408, takes: [function: CUfunction]}
  cuFuncSetBlockShape: {id: 409, takes: [hfunc: CUfunction, x: int, y: int, z: int]}
  cuFuncSetSharedMemConfig: {id: 410, takes: [hfunc: CUfunction, config: CUsharedconfig]}
  cuFuncSetSharedSize: {id: 411, takes: [hfunc: CUfunction, bytes: unsigned]}
  cuGetErrorName: {id: 412, takes: [error: CUresult, pStr: {out: string}]}
  cuGetErrorString: {id: 413, takes: [error: CUresult, pStr: {out: string}]}
  cuGreenCtxCreate: {id: 414, takes: [phCtx: {out: CUgreenCtx}, desc: CUdevResourceDesc,
    dev: CUdevice, flags: unsigned]}
  cuGreenCtxDestroy: {id: 415, takes: [hCtx: CUgreenCtx]}
  cuGreenCtxGetDevResource: {id: 416, takes: [hCtx: CUgreenCtx, resource: {out: CUdevResource},
    type: CUdevResourceType]}
  cuGreenCtxGetId: {id: 417, takes: [greenCtx: CUgreenCtx, greenCtxId: {out: unsigned_long_long}]}
  cuGreenCtxRecordEvent: {id: 418, takes: [hCtx: CUgreenCtx, hEvent: CUevent]}
  cuGreenCtxStreamCreate: {id: 419, takes: [phStream: {out: CUstream}, greenCtx: CUgreenCtx,
    flags: unsigned, priority: int]}
  cuGreenCtxWaitEvent: {id: 420, takes: [hCtx: CUgreenCtx, hEvent: CUevent]}
  cuImportExternalMemory: {id: 421, takes: [extMem_out: {out: CUexternalMemory},
    memHandleDesc: {in: CUDA_EXTERNAL_MEMORY_HANDLE_DESC}]}
  cuImportExternalSemaphore: {id: 422, takes: [extSem_out: {out: CUexternalSemaphore},
    semHandleDesc: {in: CUDA_EXTERNAL_SEMAPHORE_HANDLE_DESC}]}
  cuIpcCloseMemHandle: {id: 423, takes: [dptr: CUdeviceptr]}
  cuIpcGetEventHandle: {id: 424, takes: [pHandle: {out: CUipcEventHandle}, event: CUevent]}
  cuIpcGetMemHandle: {id: 425, takes: [pHandle: {out: CUipcMemHandle}, dptr: CUdeviceptr]}
  cuIpcOpenEventHandle: {id: 426, takes: [phEvent: {out: CUevent},
    handle: {copy: CUipcEventHandle}]}
  cuIpcOpenMemHandle: {id: 427, takes: [pdptr: {out: CUdeviceptr}, handle: {copy: CUipcMemHandle},
    Flags: CUipcMem_flags]}
  cuIpcOpenMemHandle_v2: {id: 428, takes: [pdptr: {out: CUdeviceptr},
    handle: {copy: CUipcMemHandle}, Flags: CUipcMem_flags]}
  cuKernelSetCacheConfig: {id: 429, takes: [kernel: CUkernel, config: CUfunc_cache, dev: CUdevice]}
  cuLibraryGetUnifiedFunction: {id: 430, takes: [fptr: {out: address}, library: CUlibrary,
    symbol: string]}
  cuLinkAddData: {id: 431, takes: [state: CUlinkState, type: CUjitInputType, data: address,
    size: size_t, name: string, numOptions: unsigned,
    options: {in: CUjit_option, count: numOptions, as: CUjit_option *},
    optionValues: {in: address, count: numOptions, as: void **}]}
  cuLinkAddData_v2: {id: 432, takes: [state: CUlinkState, type: CUjitInputType, data: address,
    size: size_t, name: string, numOptions: unsigned,
    options: {in: CUjit_option, count: numOptions, as: CUjit_option *},
    optionValues: {in: address, count: numOptions, as: void **}]}
  cuLinkAddFile: {id: 433, takes: [state: CUlinkState, type: CUjitInputType, path: string,
    numOptions: unsigned, options: {in: CUjit_option, count: numOptions, as: CUjit_option *},
    optionValues: {in: address, count: numOptions, as: void **}]}
  cuLinkAddFile_v2: {id: 434, takes: [state: CUlinkState, type: CUjitInputType, path: string,
    numOptions: unsigned, options: {in: CUjit_option, count: numOptions, as: CUjit_option *},
    optionValues: {in: address, count: numOptions, as: void **}]}
  cuLinkComplete: {id: 435, takes: [state: CUlinkState, cubinOut: {out: address},
    sizeOut: {out: size_t}]}
  cuLinkCreate: {id: 436, takes: [numOptions: unsigned,
    options: {in: CUjit_option, count: numOptions, as: CUjit_option *},
    optionValues: {in: address, count: numOptions, as: void **}, stateOut: {out: CUlinkState}]}
  cuLinkCreate_v2: {id: 437, takes: [numOptions: unsigned,
    options: {in: CUjit_option, count: numOptions, as: CUjit_option *},
    optionValues: {in: address, count: numOptions, as: void **}, stateOut: {out: CUlinkState}]}
  cuLinkDestroy: {id: 438, takes: [state: CUlinkState]}
  cuLogsCurrent: {id: 439, takes: [iterator_out: {out: unsigned}, flags: unsigned]}
  cuLogsDumpToFile: {id: 440, takes: [iterator: {out: unsigned}, pathToFile: string,
    flags: unsigned]}
  cuLogsDumpToMemory: {id: 441, takes: [iterator: {out: unsigned},
    buffer: {out: text, written: size}, size: {out: size_t}, flags: unsigned]}
  cuLogsRegisterCallback: {id: 442, takes: [callbackFunc: CUlogsCallback, userData: address,
    callback_out: {out: CUlogsCallbackHandle}]}
  cuLogsUnregisterCallback: {id: 443, takes: [callback: CUlogsCallbackHandle]}
  cuMemAdvise: {id: 444, takes: [devPtr: CUdeviceptr, count: size_t, advice: CUmem_advise,
    device: CUdevice]}
  cuMemAdvise_v2: {id: 445, takes: [devPtr: CUdeviceptr, count: size_t, advice: CUmem_advise,
    location: {copy: CUmemLocation}]}
  cuMemBatchDecompressAsync: {id: 446, twin: _ptsz,
    takes: [paramsArray: {in: CUmemDecompressParams, count: count, as: CUmemDecompressParams *},
    count: size_t, flags: unsigned, errorIndex: {out: size_t, always: true}, hStream: CUstream]}
  cuMemDiscardAndPrefetchBatchAsync: {id: 448, twin: _ptsz,
    takes: [dptrs: {in: CUdeviceptr, count: count, as: CUdeviceptr *},
    sizes: {in: size_t, count: count, as: size_t *}, count: size_t,
    prefetchLocs: {in: CUmemLocation, count: numPrefetchLocs, as: CUmemLocation *},
    prefetchLocIdxs: {in: size_t, count: numPrefetchLocs, as: size_t *}, numPrefetchLocs: size_t,
    flags: unsigned_long_long, hStream: CUstream]}
  cuMemDiscardBatchAsync: {id: 450, twin: _ptsz,
    takes: [dptrs: {in: CUdeviceptr, count: count, as: CUdeviceptr *},
    sizes: {in: size_t, count: count, as: size_t *}, count: size_t, flags: unsigned_long_long,
    hStream: CUstream]}
  cuMemExportToShareableHandle: {id: 452, takes: [shareableHandle: address,
    handle: CUmemGenericAllocationHandle, handleType: CUmemAllocationHandleType,
    flags: unsigned_long_long]}
  cuMemGetAccess: {id: 453, takes: [flags: {out: unsigned_long_long}, location: {in: CUmemLocation},
    ptr: CUdeviceptr]}
  cuMemGetAllocationPropertiesFromHandle: {id: 454, takes: [prop: {out: CUmemAllocationProp},
    handle: CUmemGenericAllocationHandle]}
  cuMemGetDefaultMemPool: {id: 455, takes: [pool_out: {out: CUmemoryPool},
    location: {in: CUmemLocation, as: CUmemLocation *}, type: CUmemAllocationType]}
  cuMemGetHandleForAddressRange: {id: 456, takes: [handle: address, dptr: CUdeviceptr, size: size_t,
    handleType: CUmemRangeHandleType, flags: unsigned_long_long]}
  cuMemGetMemPool: {id: 457, takes: [pool: {out: CUmemoryPool},
    location: {in: CUmemLocation, as: CUmemLocation *}, type: CUmemAllocationType]}
  cuMemHostGetFlags: {id: 458, takes: [pFlags: {out: unsigned}, p: address]}
  cuMemHostRegister: {id: 459, takes: [memory: address, size: size_t, flags: registration_flags]}
  cuMemImportFromShareableHandle: {id: 460, takes: [handle: {out: CUmemGenericAllocationHandle},
    osHandle: address, shHandleType: CUmemAllocationHandleType]}
  cuMemMapArrayAsync: {id: 461, twin: _ptsz,
    takes: [mapInfoList: {in: CUarrayMapInfo, count: count, as: CUarrayMapInfo *}, count: unsigned,
    hStream: CUstream]}
  cuMemPoolCreate: {id: 463, takes: [pool: {out: CUmemoryPool}, poolProps: {in: CUmemPoolProps}]}
  cuMemPoolDestroy: {id: 464, takes: [pool: CUmemoryPool]}
  cuMemPoolExportPointer: {id: 465, takes: [shareData_out: {out: CUmemPoolPtrExportData},
    ptr: CUdeviceptr]}
  cuMemPoolExportToShareableHandle: {id: 466, takes: [handle_out: address, pool: CUmemoryPool,
    handleType: CUmemAllocationHandleType, flags: unsigned_long_long]}
  cuMemPoolGetAccess: {id: 467, takes: [flags: {out: CUmemAccess_flags}, memPool: CUmemoryPool,
    location: {in: CUmemLocation, as: CUmemLocation *}]}
  cuMemPoolGetAttribute: {id: 468, takes: [pool: CUmemoryPool, attr: CUmemPool_attribute,
    value: {info: typed, selector: attr}]}
  cuMemPoolImportFromShareableHandle: {id: 469, takes: [pool_out: {out: CUmemoryPool},
    handle: address, handleType: CUmemAllocationHandleType, flags: unsigned_long_long]}
  cuMemPoolImportPointer: {id: 470, takes: [ptr_out: {out: CUdeviceptr}, pool: CUmemoryPool,
    shareData: {in: CUmemPoolPtrExportData, as: CUmemPoolPtrExportData *}]}
  cuMemPoolSetAccess: {id: 471, takes: [pool: CUmemoryPool,
    map: {in: CUmemAccessDesc, count: count}, count: size_t]}
  cuMemPoolSetAttribute: {id: 472, takes: [pool: CUmemoryPool, attr: CUmemPool_attribute,
    value: {setting: typed, selector: attr, as: void *}]}
  cuMemPoolTrimTo: {id: 473, takes: [pool: CUmemoryPool, minBytesToKeep: size_t]}
  cuMemPrefetchAsync: {id: 474, twin: _ptsz, takes: [devPtr: CUdeviceptr, count: size_t,
    dstDevice: CUdevice, hStream: CUstream]}
  cuMemPrefetchAsync_v2: {id: 476, twin: _ptsz, takes: [devPtr: CUdeviceptr, count: size_t,
    location: {copy: CUmemLocation}, flags: unsigned, hStream: CUstream]}
  cuMemPrefetchBatchAsync: {id: 478, twin: _ptsz,
    takes: [dptrs: {in: CUdeviceptr, count: count, as: CUdeviceptr *},
    sizes: {in: size_t, count: count, as: size_t *}, count: size_t,
    prefetchLocs: {in: CUmemLocation, count: numPrefetchLocs, as: CUmemLocation *},
    prefetchLocIdxs: {in: size_t, count: numPrefetchLocs, as: size_t *}, numPrefetchLocs: size_t,
    flags: unsigned_long_long, hStream: CUstream]}
  cuMemRangeGetAttribute: {id: 480, takes: [data: {info: dataSize}, dataSize: size_t,
    attribute: CUmem_range_attribute, devPtr: CUdeviceptr, count: size_t]}
  cuMemRangeGetAttributes: {id: 481, takes: [data: {in: address, count: numAttributes, as: void **},
    dataSizes: {in: size_t, count: numAttributes, as: size_t *},
    attributes: {in: CUmem_range_attribute, count: numAttributes, as: CUmem_range_attribute *},
    numAttributes: size_t, devPtr: CUdeviceptr, count: size_t]}
  cuMemRetainAllocationHandle: {id: 482, takes: [handle: {out: CUmemGenericAllocationHandle},
    addr: address]}
  cuMemSetMemPool: {id: 483, takes: [location: {in: CUmemLocation, as: CUmemLocation *},
    type: CUmemAllocationType, pool: CUmemoryPool]}
  cuModuleEnumerateFunctions: {id: 484, takes: [functions: {out: CUfunction, count: numFunctions},
    numFunctions: unsigned, mod: CUmodule]}
  cuModuleGetFunctionCount: {id: 485, takes: [count: {out: unsigned}, mod: CUmodule]}
  cuModuleGetLoadingMode: {id: 486, takes: [mode: {out: CUmoduleLoadingMode}]}
  cuModuleGetSurfRef: {id: 487, takes: [pSurfRef: {out: CUsurfref}, hmod: CUmodule, name: string]}
  cuModuleGetTexRef: {id: 488, takes: [pTexRef: {out: CUtexref}, hmod: CUmodule, name: string]}
  cuMulticastAddDevice: {id: 489, takes: [mcHandle: CUmemGenericAllocationHandle, dev: CUdevice]}
  cuMulticastBindAddr: {id: 490, takes: [mcHandle: CUmemGenericAllocationHandle, mcOffset: size_t,
    memptr: CUdeviceptr, size: size_t, flags: unsigned_long_long]}
  cuMulticastBindMem: {id: 491, takes: [mcHandle: CUmemGenericAllocationHandle, mcOffset: size_t,
    memHandle: CUmemGenericAllocationHandle, memOffset: size_t, size: size_t,
    flags: unsigned_long_long]}
  cuMulticastCreate: {id: 492, takes: [mcHandle: {out: CUmemGenericAllocationHandle},
    prop: {in: CUmulticastObjectProp}]}
  cuMulticastGetGranularity: {id: 493, takes: [granularity: {out: size_t},
    prop: {in: CUmulticastObjectProp}, option: CUmulticastGranularity_flags]}
  cuMulticastUnbind: {id: 494, takes: [mcHandle: CUmemGenericAllocationHandle, dev: CUdevice,
    mcOffset: size_t, size: size_t]}
  cuOccupancyAvailableDynamicSMemPerBlock: {id: 495, takes: [dynamicSmemSize: {out: size_t},
    func: CUfunction, numBlocks: int, blockSize: int]}
  cuOccupancyMaxActiveBlocksPerMultiprocessor: {id: 496, takes: [numBlocks: {out: int},
    func: CUfunction, blockSize: int, dynamicSMemSize: size_t]}
  cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags: {id: 497, takes: [numBlocks: {out: int},
    func: CUfunction, blockSize: int, dynamicSMemSize: size_t, flags: unsigned]}
  cuOccupancyMaxActiveClusters: {id: 498, takes: [numClusters: {out: int}, func: CUfunction,
    config: {in: CUlaunchConfig}]}
  cuOccupancyMaxPotentialBlockSize: {id: 499, takes: [minGridSize: {out: int},
    blockSize: {out: int}, func: CUfunction, blockSizeToDynamicSMemSize: CUoccupancyB2DSize,
    dynamicSMemSize: size_t, blockSizeLimit: int]}
  cuOccupancyMaxPotentialBlockSizeWithFlags: {id: 500, takes: [minGridSize: {out: int},
    blockSize: {out: int}, func: CUfunction, blockSizeToDynamicSMemSize: CUoccupancyB2DSize,
    dynamicSMemSize: size_t, blockSizeLimit: int, flags: unsigned]}
  cuOccupancyMaxPotentialClusterSize: {id: 501, takes: [clusterSize: {out: int}, func: CUfunction,
    config: {in: CUlaunchConfig}]}
  cuParamSetSize: {id: 502, takes: [hfunc: CUfunction, numbytes: unsigned]}
  cuParamSetTexRef: {id: 503, takes: [hfunc: CUfunction, texunit: int, hTexRef: CUtexref]}
  cuParamSetf: {id: 504, takes: [hfunc: CUfunction, offset: int, value: {copy: float}]}
  cuParamSeti: {id: 505, takes: [hfunc: CUfunction, offset: int, value: unsigned]}
  cuParamSetv: {id: 506, takes: [hfunc: CUfunction, offset: int, ptr: {bytes: numbytes, as: void *},
    numbytes: unsigned]}
  cuPointerGetAttributes: {id: 507, takes: [numAttributes: unsigned,
    attributes: {in: CUpointer_attribute, count: numAttributes, as: CUpointer_attribute *},
    data: {in: address, count: numAttributes, as: void **}, ptr: CUdeviceptr]}
  cuPointerSetAttribute: {id: 508, takes: [value: {setting: typed, selector: attribute},
    attribute: CUpointer_attribute, ptr: CUdeviceptr]}
  cuProfilerStart: {id: 509}
  cuProfilerStop: {id: 510}
  cuSignalExternalSemaphoresAsync: {id: 511, twin: _ptsz,
    takes: [extSemArray: {in: CUexternalSemaphore, count: numExtSems},
    paramsArray: {in: CUDA_EXTERNAL_SEMAPHORE_SIGNAL_PARAMS, count: numExtSems},
    numExtSems: unsigned, stream: CUstream]}
  cuStreamAttachMemAsync: {id: 513, twin: _ptsz, takes: [hStream: CUstream, dptr: CUdeviceptr,
    length: size_t, flags: CUmemAttach_flags]}
  cuStreamCopyAttributes: {id: 515, twin: _ptsz, takes: [dstStream: CUstream, srcStream: CUstream]}
  cuStreamDestroy: {id: 517, takes: [hStream: CUstream]}
  cuStreamGetAttribute: {id: 518, twin: _ptsz, takes: [hStream: CUstream, attr: CUlaunchAttributeID,
    value: {out: CUlaunchAttributeValue, selector: attr}]}
  cuStreamGetCtx_v2: {id: 520, twin: _ptsz, takes: [hStream: CUstream, pCtx: {out: CUcontext},
    pGreenCtx: {out: CUgreenCtx}]}
  cuStreamGetDevice: {id: 522, twin: _ptsz, takes: [hStream: CUstream, device: {out: CUdevice}]}
  cuStreamGetFlags: {id: 524, twin: _ptsz, takes: [hStream: CUstream, flags: {out: unsigned}]}
  cuStreamGetGreenCtx: {id: 526, takes: [hStream: CUstream, phCtx: {out: CUgreenCtx}]}
  cuStreamGetId: {id: 527, twin: _ptsz, takes: [hStream: CUstream,
    streamId: {out: unsigned_long_long}]}
  cuStreamGetPriority: {id: 529, twin: _ptsz, takes: [hStream: CUstream, priority: {out: int}]}
  cuStreamSetAttribute: {id: 531, twin: _ptsz, takes: [hStream: CUstream, attr: CUlaunchAttributeID,
    param: {in: CUlaunchAttributeValue, selector: attr}]}
