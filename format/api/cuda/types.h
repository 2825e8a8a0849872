/* The C types of types.yaml, so that no toolkit is needed. The generator declares the constants and
 * the structs. tests/cuda/conformance.c holds them all against NVIDIA's header. */
#ifndef CLC_FORMAT_API_CUDA_TYPES_H
#define CLC_FORMAT_API_CUDA_TYPES_H

#include <stddef.h>
#include <stdint.h>

typedef int CUdevice;
typedef unsigned long long CUdeviceptr, CUmemGenericAllocationHandle, CUtexObject, CUsurfObject;
typedef uint64_t cuuint64_t, CUgraphConditionalHandle;

#define CLC_CUDA_HANDLE(name) typedef struct clc_##name *name
CLC_CUDA_HANDLE(CUcontext);
CLC_CUDA_HANDLE(CUmodule);
CLC_CUDA_HANDLE(CUlibrary);
CLC_CUDA_HANDLE(CUfunction);
CLC_CUDA_HANDLE(CUkernel);
CLC_CUDA_HANDLE(CUstream);
CLC_CUDA_HANDLE(CUevent);
CLC_CUDA_HANDLE(CUarray);
CLC_CUDA_HANDLE(CUmipmappedArray);
CLC_CUDA_HANDLE(CUtexref);
CLC_CUDA_HANDLE(CUsurfref);
CLC_CUDA_HANDLE(CUgraphicsResource);
CLC_CUDA_HANDLE(CUexternalMemory);
CLC_CUDA_HANDLE(CUexternalSemaphore);
CLC_CUDA_HANDLE(CUmemoryPool);
CLC_CUDA_HANDLE(CUgraph);
CLC_CUDA_HANDLE(CUgraphNode);
CLC_CUDA_HANDLE(CUgraphExec);
CLC_CUDA_HANDLE(CUgraphDeviceNode);
CLC_CUDA_HANDLE(CUuserObject);
CLC_CUDA_HANDLE(CUgreenCtx);
CLC_CUDA_HANDLE(CUdevResourceDesc);
CLC_CUDA_HANDLE(CUlinkState);
CLC_CUDA_HANDLE(CUasyncCallbackHandle);
CLC_CUDA_HANDLE(CUlogsCallbackHandle);
CLC_CUDA_HANDLE(CUcoredumpCallbackHandle);

typedef struct {
    char bytes[16];
} CUuuid;

typedef struct {
    char reserved[64];
} CUipcEventHandle, CUipcMemHandle, CUmemFabricHandle, CUmemPoolPtrExportData,
    CUcheckpointCheckpointArgs, CUcheckpointUnlockArgs;

typedef struct {
    _Alignas(128) uint64_t opaque[16];
} CUtensorMap;

typedef void (*CUhostFn)(void *);
typedef void (*CUstreamCallback)(CUstream, unsigned status, void *);
typedef void (*CUasyncCallback)(void *notice, void *, CUasyncCallbackHandle);
typedef void (*CUlogsCallback)(void *, unsigned level, char *, size_t);
typedef void (*CUcoredumpStatusCallback)(void *, int process, CUdevice);
typedef size_t (*CUoccupancyB2DSize)(int);

#define CU_STREAM_LEGACY ((CUstream)1)
#define CU_STREAM_PER_THREAD ((CUstream)2)

#endif
