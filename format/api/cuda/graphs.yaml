# Graphs and stream capture.

groups:
  new_node: [phGraphNode: {out: CUgraphNode}, hGraph: CUgraph,
    dependencies: {in: CUgraphNode, count: numDependencies}, numDependencies: size_t]

functions:
  cuDeviceGetGraphMemAttribute: {id: 243, takes: [device: CUdevice, attr: CUgraphMem_attribute,
    value: {info: typed, selector: attr}]}
  cuDeviceGraphMemTrim: {id: 244, takes: [device: CUdevice]}
  cuDeviceSetGraphMemAttribute: {id: 245, takes: [device: CUdevice, attr: CUgraphMem_attribute,
    value: {setting: typed, selector: attr, as: void *}]}
  cuGraphAddBatchMemOpNode: {id: 246, takes: [new_node,
    nodeParams: {in: CUDA_BATCH_MEM_OP_NODE_PARAMS}]}
  cuGraphAddChildGraphNode: {id: 247, takes: [new_node, childGraph: CUgraph]}
  cuGraphAddDependencies: {id: 248, takes: [hGraph: CUgraph,
    from: {in: CUgraphNode, count: numDependencies}, to: {in: CUgraphNode, count: numDependencies},
    numDependencies: size_t]}
  cuGraphAddDependencies_v2: {id: 249, takes: [hGraph: CUgraph,
    from: {in: CUgraphNode, count: numDependencies}, to: {in: CUgraphNode, count: numDependencies},
    edgeData: {in: CUgraphEdgeData, count: numDependencies}, numDependencies: size_t]}
  cuGraphAddEmptyNode: {id: 250, takes: [new_node]}
  cuGraphAddEventRecordNode: {id: 251, takes: [new_node, event: CUevent]}
  cuGraphAddEventWaitNode: {id: 252, takes: [new_node, event: CUevent]}
  cuGraphAddExternalSemaphoresSignalNode: {id: 253, takes: [new_node,
    nodeParams: {in: CUDA_EXT_SEM_SIGNAL_NODE_PARAMS}]}
  cuGraphAddExternalSemaphoresWaitNode: {id: 254, takes: [new_node,
    nodeParams: {in: CUDA_EXT_SEM_WAIT_NODE_PARAMS}]}
  cuGraphAddHostNode: {id: 255, takes: [new_node, nodeParams: {in: CUDA_HOST_NODE_PARAMS}]}
  cuGraphAddKernelNode: {id: 256, takes: [new_node, nodeParams: {in: CUDA_KERNEL_NODE_PARAMS_v1}]}
  cuGraphAddKernelNode_v2: {id: 257, takes: [new_node, nodeParams: {in: CUDA_KERNEL_NODE_PARAMS}]}
  cuGraphAddMemAllocNode: {id: 258, takes: [new_node,
    nodeParams: {out: CUDA_MEM_ALLOC_NODE_PARAMS, always: true}]}
  cuGraphAddMemFreeNode: {id: 259, takes: [new_node, dptr: CUdeviceptr]}
  cuGraphAddMemcpyNode: {id: 260, takes: [new_node, copyParams: {in: CUDA_MEMCPY3D},
    ctx: CUcontext]}
  cuGraphAddMemsetNode: {id: 261, takes: [new_node, memsetParams: {in: CUDA_MEMSET_NODE_PARAMS},
    ctx: CUcontext]}
  cuGraphAddNode: {id: 262, takes: [new_node, nodeParams: {out: CUgraphNodeParams, always: true}]}
  cuGraphAddNode_v2: {id: 263, takes: [phGraphNode: {out: CUgraphNode}, hGraph: CUgraph,
    dependencies: {in: CUgraphNode, count: numDependencies},
    dependencyData: {in: CUgraphEdgeData, count: numDependencies}, numDependencies: size_t,
    nodeParams: {out: CUgraphNodeParams, always: true}]}
  cuGraphBatchMemOpNodeGetParams: {id: 264, takes: [hNode: CUgraphNode,
    nodeParams_out: {out: CUDA_BATCH_MEM_OP_NODE_PARAMS}]}
  cuGraphBatchMemOpNodeSetParams: {id: 265, takes: [hNode: CUgraphNode,
    nodeParams: {in: CUDA_BATCH_MEM_OP_NODE_PARAMS}]}
  cuGraphChildGraphNodeGetGraph: {id: 266, takes: [hNode: CUgraphNode, phGraph: {out: CUgraph}]}
  cuGraphClone: {id: 267, takes: [phGraphClone: {out: CUgraph}, originalGraph: CUgraph]}
  cuGraphConditionalHandleCreate: {id: 268, takes: [pHandle_out: {out: uint64_t}, hGraph: CUgraph,
    ctx: CUcontext, defaultLaunchValue: unsigned, flags: unsigned]}
  cuGraphCreate: {id: 269, takes: [phGraph: {out: CUgraph}, flags: unsigned]}
  cuGraphDebugDotPrint: {id: 270, takes: [hGraph: CUgraph, path: string, flags: unsigned]}
  cuGraphDestroyNode: {id: 271, takes: [hNode: CUgraphNode]}
  cuGraphEventRecordNodeGetEvent: {id: 272, takes: [hNode: CUgraphNode, event_out: {out: CUevent}]}
  cuGraphEventRecordNodeSetEvent: {id: 273, takes: [hNode: CUgraphNode, event: CUevent]}
  cuGraphEventWaitNodeGetEvent: {id: 274, takes: [hNode: CUgraphNode, event_out: {out: CUevent}]}
  cuGraphEventWaitNodeSetEvent: {id: 275, takes: [hNode: CUgraphNode, event: CUevent]}
  cuGraphExecBatchMemOpNodeSetParams: {id: 276, takes: [hGraphExec: CUgraphExec, hNode: CUgraphNode,
    nodeParams: {in: CUDA_BATCH_MEM_OP_NODE_PARAMS}]}
  cuGraphExecChildGraphNodeSetParams: {id: 277, takes: [hGraphExec: CUgraphExec, hNode: CUgraphNode,
    childGraph: CUgraph]}
  cuGraphExecEventRecordNodeSetEvent: {id: 278, takes: [hGraphExec: CUgraphExec, hNode: CUgraphNode,
    event: CUevent]}
  cuGraphExecEventWaitNodeSetEvent: {id: 279, takes: [hGraphExec: CUgraphExec, hNode: CUgraphNode,
    event: CUevent]}
  cuGraphExecExternalSemaphoresSignalNodeSetParams: {id: 280, takes: [hGraphExec: CUgraphExec,
    hNode: CUgraphNode, nodeParams: {in: CUDA_EXT_SEM_SIGNAL_NODE_PARAMS}]}
  cuGraphExecExternalSemaphoresWaitNodeSetParams: {id: 281, takes: [hGraphExec: CUgraphExec,
    hNode: CUgraphNode, nodeParams: {in: CUDA_EXT_SEM_WAIT_NODE_PARAMS}]}
  cuGraphExecGetFlags: {id: 282, takes: [hGraphExec: CUgraphExec, flags: {out: uint64_t}]}
  cuGraphExecHostNodeSetParams: {id: 283, takes: [hGraphExec: CUgraphExec, hNode: CUgraphNode,
    nodeParams: {in: CUDA_HOST_NODE_PARAMS}]}
  cuGraphExecKernelNodeSetParams: {id: 284, takes: [hGraphExec: CUgraphExec, hNode: CUgraphNode,
    nodeParams: {in: CUDA_KERNEL_NODE_PARAMS_v1}]}
  cuGraphExecKernelNodeSetParams_v2: {id: 285, takes: [hGraphExec: CUgraphExec, hNode: CUgraphNode,
    nodeParams: {in: CUDA_KERNEL_NODE_PARAMS}]}
  cuGraphExecMemcpyNodeSetParams: {id: 286, takes: [hGraphExec: CUgraphExec, hNode: CUgraphNode,
    copyParams: {in: CUDA_MEMCPY3D}, ctx: CUcontext]}
  cuGraphExecMemsetNodeSetParams: {id: 287, takes: [hGraphExec: CUgraphExec, hNode: CUgraphNode,
    memsetParams: {in: CUDA_MEMSET_NODE_PARAMS}, ctx: CUcontext]}
  cuGraphExecNodeSetParams: {id: 288, takes: [hGraphExec: CUgraphExec, hNode: CUgraphNode,
    nodeParams: {in: CUgraphNodeParams, as: CUgraphNodeParams *}]}
  cuGraphExecUpdate: {id: 289, takes: [hGraphExec: CUgraphExec, hGraph: CUgraph,
    hErrorNode_out: {out: CUgraphNode, always: true},
    updateResult_out: {out: CUgraphExecUpdateResult, always: true}]}
  cuGraphExecUpdate_v2: {id: 290, takes: [hGraphExec: CUgraphExec, hGraph: CUgraph,
    resultInfo: {out: CUgraphExecUpdateResultInfo, always: true}]}
  cuGraphExternalSemaphoresSignalNodeGetParams: {id: 291, takes: [hNode: CUgraphNode,
    params_out: {out: CUDA_EXT_SEM_SIGNAL_NODE_PARAMS}]}
  cuGraphExternalSemaphoresSignalNodeSetParams: {id: 292, takes: [hNode: CUgraphNode,
    nodeParams: {in: CUDA_EXT_SEM_SIGNAL_NODE_PARAMS}]}
  cuGraphExternalSemaphoresWaitNodeGetParams: {id: 293, takes: [hNode: CUgraphNode,
    params_out: {out: CUDA_EXT_SEM_WAIT_NODE_PARAMS}]}
  cuGraphExternalSemaphoresWaitNodeSetParams: {id: 294, takes: [hNode: CUgraphNode,
    nodeParams: {in: CUDA_EXT_SEM_WAIT_NODE_PARAMS}]}
  cuGraphGetEdges: {id: 295, takes: [hGraph: CUgraph, from: {out: CUgraphNode, written: numEdges},
    to: {out: CUgraphNode, written: numEdges}, numEdges: {out: size_t}]}
  cuGraphGetEdges_v2: {id: 296, takes: [hGraph: CUgraph,
    from: {out: CUgraphNode, written: numEdges}, to: {out: CUgraphNode, written: numEdges},
    edgeData: {out: CUgraphEdgeData, written: numEdges}, numEdges: {out: size_t}]}
  cuGraphGetNodes: {id: 297, takes: [hGraph: CUgraph, nodes: {out: CUgraphNode, written: numNodes},
    numNodes: {out: size_t}]}
  cuGraphGetRootNodes: {id: 298, takes: [hGraph: CUgraph,
    rootNodes: {out: CUgraphNode, written: numRootNodes}, numRootNodes: {out: size_t}]}
  cuGraphHostNodeGetParams: {id: 299, takes: [hNode: CUgraphNode,
    nodeParams: {out: CUDA_HOST_NODE_PARAMS}]}
  cuGraphHostNodeSetParams: {id: 300, takes: [hNode: CUgraphNode,
    nodeParams: {in: CUDA_HOST_NODE_PARAMS}]}
  cuGraphInstantiate: {id: 301, takes: [phGraphExec: {out: CUgraphExec}, hGraph: CUgraph,
    phErrorNode: {out: CUgraphNode, always: true},
    logBuffer: {out: text, count: bufferSize, always: true}, bufferSize: size_t]}
  cuGraphInstantiateWithParams: {id: 302, twin: _ptsz, takes: [phGraphExec: {out: CUgraphExec},
    hGraph: CUgraph, instantiateParams: {out: CUDA_GRAPH_INSTANTIATE_PARAMS, always: true}]}
  cuGraphInstantiate_v2: {id: 304, takes: [phGraphExec: {out: CUgraphExec}, hGraph: CUgraph,
    phErrorNode: {out: CUgraphNode, always: true},
    logBuffer: {out: text, count: bufferSize, always: true}, bufferSize: size_t]}
  cuGraphKernelNodeCopyAttributes: {id: 305, takes: [dst: CUgraphNode, src: CUgraphNode]}
  cuGraphKernelNodeGetAttribute: {id: 306, takes: [hNode: CUgraphNode, attr: CUlaunchAttributeID,
    value_out: {out: CUlaunchAttributeValue, selector: attr}]}
  cuGraphKernelNodeGetParams: {id: 307, takes: [hNode: CUgraphNode,
    nodeParams: {out: CUDA_KERNEL_NODE_PARAMS_v1}]}
  cuGraphKernelNodeGetParams_v2: {id: 308, takes: [hNode: CUgraphNode,
    nodeParams: {out: CUDA_KERNEL_NODE_PARAMS}]}
  cuGraphKernelNodeSetAttribute: {id: 309, takes: [hNode: CUgraphNode, attr: CUlaunchAttributeID,
    value: {in: CUlaunchAttributeValue, selector: attr}]}
  cuGraphKernelNodeSetParams: {id: 310, takes: [hNode: CUgraphNode,
    nodeParams: {in: CUDA_KERNEL_NODE_PARAMS_v1}]}
  cuGraphKernelNodeSetParams_v2: {id: 311, takes: [hNode: CUgraphNode,
    nodeParams: {in: CUDA_KERNEL_NODE_PARAMS}]}
  cuGraphMemAllocNodeGetParams: {id: 312, takes: [hNode: CUgraphNode,
    params_out: {out: CUDA_MEM_ALLOC_NODE_PARAMS}]}
  cuGraphMemFreeNodeGetParams: {id: 313, takes: [hNode: CUgraphNode, dptr_out: {out: CUdeviceptr}]}
  cuGraphMemcpyNodeGetParams: {id: 314, takes: [hNode: CUgraphNode,
    nodeParams: {out: CUDA_MEMCPY3D}]}
  cuGraphMemcpyNodeSetParams: {id: 315, takes: [hNode: CUgraphNode,
    nodeParams: {in: CUDA_MEMCPY3D}]}
  cuGraphMemsetNodeGetParams: {id: 316, takes: [hNode: CUgraphNode,
    nodeParams: {out: CUDA_MEMSET_NODE_PARAMS}]}
  cuGraphMemsetNodeSetParams: {id: 317, takes: [hNode: CUgraphNode,
    nodeParams: {in: CUDA_MEMSET_NODE_PARAMS}]}
  cuGraphNodeFindInClone: {id: 318, takes: [phNode: {out: CUgraphNode}, hOriginalNode: CUgraphNode,
    hClonedGraph: CUgraph]}
  cuGraphNodeGetDependencies: {id: 319, takes: [hNode: CUgraphNode,
    dependencies: {out: CUgraphNode, written: numDependencies}, numDependencies: {out: size_t}]}
  cuGraphNodeGetDependencies_v2: {id: 320, takes: [hNode: CUgraphNode,
    dependencies: {out: CUgraphNode, written: numDependencies},
    edgeData: {out: CUgraphEdgeData, written: numDependencies}, numDependencies: {out: size_t}]}
  cuGraphNodeGetDependentNodes: {id: 321, takes: [hNode: CUgraphNode,
    dependentNodes: {out: CUgraphNode, written: numDependentNodes},
    numDependentNodes: {out: size_t}]}
  cuGraphNodeGetDependentNodes_v2: {id: 322, takes: [hNode: CUgraphNode,
    dependentNodes: {out: CUgraphNode, written: numDependentNodes},
    edgeData: {out: CUgraphEdgeData, written: numDependentNodes}, numDependentNodes: {out: size_t}]}
  cuGraphNodeGetEnabled: {id: 323, takes: [hGraphExec: CUgraphExec, hNode: CUgraphNode,
    isEnabled: {out: unsigned}]}
  cuGraphNodeGetType: {id: 324, takes: [hNode: CUgraphNode, type: {out: CUgraphNodeType}]}
  cuGraphNodeSetEnabled: {id: 325, takes: [hGraphExec: CUgraphExec, hNode: CUgraphNode,
    isEnabled: unsigned]}
  cuGraphNodeSetParams: {id: 326, takes: [hNode: CUgraphNode,
    nodeParams: {in: CUgraphNodeParams, as: CUgraphNodeParams *}]}
  cuGraphReleaseUserObject: {id: 327, takes: [graph: CUgraph, object: CUuserObject,
    count: unsigned]}
  cuGraphRemoveDependencies: {id: 328, takes: [hGraph: CUgraph,
    from: {in: CUgraphNode, count: numDependencies}, to: {in: CUgraphNode, count: numDependencies},
    numDependencies: size_t]}
  cuGraphRemoveDependencies_v2: {id: 329, takes: [hGraph: CUgraph,
    from: {in: CUgraphNode, count: numDependencies}, to: {in: CUgraphNode, count: numDependencies},
    edgeData: {in: CUgraphEdgeData, count: numDependencies}, numDependencies: size_t]}
  cuGraphRetainUserObject: {id: 330, takes: [graph: CUgraph, object: CUuserObject, count: unsigned,
    flags: unsigned]}
  cuGraphUpload: {id: 331, twin: _ptsz, takes: [hGraph: CUgraphExec, hStream: CUstream]}
  cuStreamGetCaptureInfo: {id: 333, twin: _ptsz, takes: [hStream: CUstream,
    captureStatus_out: {out: CUstreamCaptureStatus}, id_out: {out: uint64_t}]}
  cuStreamGetCaptureInfo_v2: {id: 335, twin: _ptsz, takes: [hStream: CUstream,
    captureStatus_out: {out: CUstreamCaptureStatus}, id_out: {out: uint64_t},
    graph_out: {out: CUgraph}, dependencies_out: {out: graph_nodes},
    numDependencies_out: {out: size_t}]}
  cuStreamGetCaptureInfo_v3: {id: 337, twin: _ptsz, takes: [hStream: CUstream,
    captureStatus_out: {out: CUstreamCaptureStatus}, id_out: {out: uint64_t},
    graph_out: {out: CUgraph}, dependencies_out: {out: graph_nodes},
    edgeData_out: {out: graph_edges}, numDependencies_out: {out: size_t}]}
  cuStreamUpdateCaptureDependencies: {id: 339, twin: _ptsz, takes: [hStream: CUstream,
    dependencies: {in: CUgraphNode, count: numDependencies, as: CUgraphNode *},
    numDependencies: size_t, flags: unsigned]}
  cuStreamUpdateCaptureDependencies_v2: {id: 341, twin: _ptsz, takes: [hStream: CUstream,
    dependencies: {in: CUgraphNode, count: numDependencies, as: CUgraphNode *},
    dependencyData: {in: CUgraphEdgeData, count: numDependencies}, numDependencies: size_t,
    flags: unsigned]}
  cuUserObjectCreate: {id: 343, takes: [object_out: {out: CUuserObject}, ptr: address,
    destroy: CUhostFn, initialRefcount: unsigned, flags: unsigned]}
  cuUserObjectRelease: {id: 344, takes: [object: CUuserObject, count: unsigned]}
  cuUserObjectRetain: {id: 345, takes: [object: CUuserObject, count: unsigned]}
