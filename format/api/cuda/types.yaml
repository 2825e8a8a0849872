# The plain types of CUDA's driver API, which types.h declares.

types:
  int: signed
  unsigned: unsigned
  uint8_t: unsigned
  uint16_t: unsigned
  uint64_t: unsigned
  size_t: unsigned
  float: real
  unsigned_long_long: {is: unsigned, as: unsigned long long}
  text: {is: characters, as: char}
  string: {is: string, as: const char *}
  address: {is: address, as: void *}
  const_address: {is: address, as: const void *}
  host: {is: host, as: void *}
  const_host: {is: host, as: const void *}
  CUdevice: signed
  CUdeviceptr: pointer
  device_address: {is: pointer, as: void *}
  CUmemGenericAllocationHandle: unsigned
  CUtexObject: unsigned
  CUsurfObject: unsigned
  CUhostFn: address
  CUstreamCallback: address
  CUasyncCallback: address
  CUlogsCallback: address
  CUcoredumpStatusCallback: address
  CUoccupancyB2DSize: address

  CUcontext: handle
  CUmodule: handle
  CUlibrary: handle
  CUfunction: handle
  CUkernel: handle
  CUstream: handle
  CUevent: handle
  CUarray: address
  CUmipmappedArray: address
  CUtexref: address
  CUsurfref: address
  CUgraphicsResource: address
  CUexternalMemory: address
  CUexternalSemaphore: address
  CUmemoryPool: address
  CUgraph: address
  CUgraphNode: address
  CUgraphExec: address
  CUgraphDeviceNode: address
  CUuserObject: address
  CUgreenCtx: address
  CUdevResourceDesc: address
  CUlinkState: address
  CUasyncCallbackHandle: address
  CUlogsCallbackHandle: address
  CUcoredumpCallbackHandle: address

  CUcheckpointCheckpointArgs: bytes
  CUcheckpointUnlockArgs: bytes
  CUipcEventHandle: bytes
  CUipcMemHandle: bytes
  CUmemFabricHandle: bytes
  CUmemPoolPtrExportData: bytes
  CUtensorMap: bytes
  CUuuid: bytes

  # Pointers that are not followed.
  addresses: {is: address, as: void **}
  graphs: {is: address, as: CUgraph *}
  graph_nodes: {is: address, as: const CUgraphNode *}
  graph_edges: {is: address, as: const CUgraphEdgeData *}
