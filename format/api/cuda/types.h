/* The C types that the description of CUDA's driver API needs, so that no toolkit is. The constants
 * are in types.yaml. tests/cuda/conformance.c holds both against NVIDIA's header. */
#ifndef CLC_FORMAT_API_CUDA_TYPES_H
#define CLC_FORMAT_API_CUDA_TYPES_H

#include <stddef.h>
#include <stdint.h>

typedef int CUdevice;
typedef unsigned long long CUdeviceptr, CUmemGenericAllocationHandle, CUtexObject, CUsurfObject;
typedef unsigned CUresult, CUdevice_attribute, CUfunction_attribute, CUpointer_attribute,
    CUmemorytype, CUlimit, CUfunc_cache, CUjit_option, CUlibraryOption, CUstreamCaptureMode,
    CUstreamCaptureStatus, CUdriverProcAddressQueryResult, CUmemAllocationType, CUmemLocationType,
    CUmemAccess_flags, CUmemAllocationGranularity_flags, CUlaunchAttributeID;

#define CLC_CUDA_HANDLE(name) typedef struct clc_##name *name
CLC_CUDA_HANDLE(CUcontext);
CLC_CUDA_HANDLE(CUmodule);
CLC_CUDA_HANDLE(CUlibrary);
CLC_CUDA_HANDLE(CUfunction);
CLC_CUDA_HANDLE(CUkernel);
CLC_CUDA_HANDLE(CUstream);
CLC_CUDA_HANDLE(CUevent);
CLC_CUDA_HANDLE(CUarray);
CLC_CUDA_HANDLE(CUmemoryPool);
CLC_CUDA_HANDLE(CUgraph);
CLC_CUDA_HANDLE(CUgraphExec);
CLC_CUDA_HANDLE(CUgraphNode);
CLC_CUDA_HANDLE(CUexternalSemaphore);

/* Only their addresses are recorded. */
typedef struct clc_cuda_opaque CUctxCreateParams, CUexecAffinityParam, CUDA_RESOURCE_DESC,
    CUDA_TEXTURE_DESC, CUDA_RESOURCE_VIEW_DESC, CUmemcpyAttributes, CUDA_MEMCPY3D_BATCH_OP,
    CUDA_LAUNCH_PARAMS, CUgraphEdgeData, CUstreamBatchMemOpParams,
    CUDA_EXTERNAL_SEMAPHORE_WAIT_PARAMS;

typedef void (*CUhostFn)(void *);
typedef void (*CUstreamCallback)(CUstream, CUresult, void *);

#define CU_STREAM_LEGACY ((CUstream)1)
#define CU_STREAM_PER_THREAD ((CUstream)2)

typedef union {
    uint64_t room[8];
    int cooperative;
    struct {
        unsigned x, y, z;
    } clusterDim;
} CUlaunchAttributeValue;

typedef struct {
    CUlaunchAttributeID id;
    CUlaunchAttributeValue value;
} CUlaunchAttribute;

typedef struct {
    unsigned gridDimX, gridDimY, gridDimZ, blockDimX, blockDimY, blockDimZ, sharedMemBytes;
    CUstream hStream;
    CUlaunchAttribute *attrs;
    unsigned numAttrs;
} CUlaunchConfig;

#define CLC_CUDA_PLACE(side)                                                                       \
    CUmemorytype side##MemoryType;                                                                 \
    const void *side##Host;                                                                        \
    CUdeviceptr side##Device;                                                                      \
    CUarray side##Array
#define CLC_CUDA_RECTANGLE(side)                                                                   \
    size_t side##XInBytes, side##Y;                                                                \
    CLC_CUDA_PLACE(side);                                                                          \
    size_t side##Pitch
#define CLC_CUDA_BOX(side)                                                                         \
    size_t side##XInBytes, side##Y, side##Z, side##LOD;                                            \
    CLC_CUDA_PLACE(side);                                                                          \
    CUcontext side##Context;                                                                       \
    size_t side##Pitch, side##Height

typedef struct {
    CLC_CUDA_RECTANGLE(src);
    CLC_CUDA_RECTANGLE(dst);
    size_t WidthInBytes, Height;
} CUDA_MEMCPY2D;

/* Only a copy between peers uses the contexts. */
typedef struct {
    CLC_CUDA_BOX(src);
    CLC_CUDA_BOX(dst);
    size_t WidthInBytes, Height, Depth;
} CUDA_MEMCPY3D, CUDA_MEMCPY3D_PEER;

typedef struct {
    CUmemLocationType type;
    int id;
} CUmemLocation;

typedef struct {
    CUmemAllocationType type;
    unsigned requestedHandleTypes;
    CUmemLocation location;
    uint64_t unused[2];
} CUmemAllocationProp;

typedef struct {
    CUmemLocation location;
    CUmemAccess_flags flags;
} CUmemAccessDesc;

#endif
