# What CUDA 13.1 and 13.2 added.

groups:
  stream: [hStream: CUstream]
  node: [hNode: CUgraphNode]
  coredump: [callback: CUcoredumpStatusCallback, userData: address,
    callbackOut: {out: CUcoredumpCallbackHandle}]
  multicast: [mcHandle: CUmemGenericAllocationHandle, dev: CUdevice, mcOffset: size_t]

functions:
  cuLaunchHostFunc_v2: {id: 594, does: watch, twin: _ptsz,
    takes: [stream, callback: CUhostFn, userData: address, syncMode: unsigned], enqueue: other}
  cuMemcpyWithAttributesAsync: {id: 596, twin: _ptsz, takes: [dst: CUdeviceptr, src: CUdeviceptr,
    size: size_t, attr: {in: CUmemcpyAttributes, as: CUmemcpyAttributes *}, stream],
    enqueue: {kind: copy, source: src, target: dst, size: size}}
  cuMemcpy3DWithAttributesAsync: {id: 598, twin: _ptsz,
    takes: [copies: {in: CUDA_MEMCPY3D_BATCH_OP, as: CUDA_MEMCPY3D_BATCH_OP *},
    flags: unsigned_long_long, stream], enqueue: copy}
  cuStreamBeginCaptureToCig: {id: 600, twin: _ptsz,
    takes: [stream, params: {in: CUstreamCigCaptureParams, as: CUstreamCigCaptureParams *}]}
  cuStreamEndCaptureToCig: {id: 602, twin: _ptsz, takes: [stream]}
  cuStreamGetDevResource: {id: 604, twin: _ptsz,
    takes: [stream, resource: {out: CUdevResource}, type: CUdevResourceType]}
  cuDevSmResourceSplit: {id: 606, takes: [result: {out: CUdevResource, count: nbGroups},
    nbGroups: unsigned, input: {in: CUdevResource}, remainder: {out: CUdevResource},
    flags: unsigned, groupParams: {out: CU_DEV_SM_RESOURCE_GROUP_PARAMS, count: nbGroups,
    always: true}]}
  cuGraphGetId: {id: 607, takes: [hGraph: CUgraph, graphId: {out: unsigned}]}
  cuGraphExecGetId: {id: 608, takes: [hGraphExec: CUgraphExec, graphId: {out: unsigned}]}
  cuGraphNodeGetContainingGraph: {id: 609, takes: [node, phGraph: {out: CUgraph}]}
  cuGraphNodeGetLocalId: {id: 610, takes: [node, nodeId: {out: unsigned}]}
  cuGraphNodeGetParams: {id: 611, takes: [node, nodeParams: {out: CUgraphNodeParams}]}
  cuGraphNodeGetToolsId: {id: 612, takes: [node, toolsNodeId: {out: unsigned_long_long}]}
  cuFuncGetParamCount: {id: 613, takes: [func: CUfunction, paramCount: {out: size_t}]}
  cuKernelGetParamCount: {id: 614, takes: [kernel: CUkernel, paramCount: {out: size_t}]}
  cuMulticastBindAddr_v2: {id: 615,
    takes: [multicast, memptr: CUdeviceptr, size: size_t, flags: unsigned_long_long]}
  cuMulticastBindMem_v2: {id: 616, takes: [multicast, memHandle: CUmemGenericAllocationHandle,
    memOffset: size_t, size: size_t, flags: unsigned_long_long]}
  cuCoredumpRegisterStartCallback: {id: 617, takes: [coredump]}
  cuCoredumpRegisterCompleteCallback: {id: 618, takes: [coredump]}
  cuCoredumpDeregisterStartCallback: {id: 619, takes: [callback: CUcoredumpCallbackHandle]}
  cuCoredumpDeregisterCompleteCallback: {id: 620, takes: [callback: CUcoredumpCallbackHandle]}
