/* The test driver's copies and fills. */
#include "tests/cuda/driver_textures.h"

#include <stdlib.h>
#include <string.h>

static CUresult run_copy(struct work *work)
{
    memmove((void *)work->words[0], (void *)work->words[1], work->words[2]);
    return CUDA_SUCCESS;
}

/* Memory that the driver does not know is pageable: the call is done with it when it returns. */
CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream)
{
    char *target = is_known(to) ? bytes_at(to, size) : (char *)to;
    char *source = is_known(from) ? bytes_at(from, size) : (char *)from;
    if (!target || !source)
        return CUDA_ERROR_INVALID_VALUE;
    if (is_captured(stream))
        return capture_node((CUgraphNodeParams){
            CU_GRAPH_NODE_TYPE_MEMCPY, .memcpy.copyParams = {.srcMemoryType = CU_MEMORYTYPE_UNIFIED,
                                                             .srcDevice = from,
                                                             .dstMemoryType = CU_MEMORYTYPE_UNIFIED,
                                                             .dstDevice = to,
                                                             .WidthInBytes = size,
                                                             .Height = 1,
                                                             .Depth = 1}});
    char *staged = is_known(from) ? NULL : memcpy(malloc(size), source, size);
    CUresult result = submit(
        stream, (struct work){run_copy,
                              {(uintptr_t)target, (uintptr_t)(staged ? staged : source), size},
                              .held = staged});
    return result || is_known(to) ? result : finish();
}

CUresult cuMemcpy(CUdeviceptr to, CUdeviceptr from, size_t size)
{
    CUresult result = cuMemcpyAsync(to, from, size, NULL);
    return result ? result : finish();
}

#define COPIES(kind, target, source)                                                               \
    CUresult cuMemcpy##kind##_v2(target to, source from, size_t size)                              \
    {                                                                                              \
        return cuMemcpy((CUdeviceptr)to, (CUdeviceptr)from, size);                                 \
    }                                                                                              \
    CUresult cuMemcpy##kind##Async_v2(target to, source from, size_t size, CUstream stream)        \
    {                                                                                              \
        return cuMemcpyAsync((CUdeviceptr)to, (CUdeviceptr)from, size, stream);                    \
    }
COPIES(HtoD, CUdeviceptr, const void *)
COPIES(DtoH, void *, CUdeviceptr)
COPIES(DtoD, CUdeviceptr, CUdeviceptr)

CUresult cuMemcpyPeer(CUdeviceptr to, CUcontext target, CUdeviceptr from, CUcontext source,
                      size_t size)
{
    return cuMemcpy(to, from, size);
}

#define PLACE(copy, side)                                                                          \
    (((copy)->side##MemoryType == CU_MEMORYTYPE_HOST ? (uintptr_t)(copy)->side##Host               \
                                                     : (copy)->side##Device) +                     \
     (copy)->side##XInBytes + ((copy)->side##Y + y) * (copy)->side##Pitch)

CUresult cuMemcpy2D_v2(const CUDA_MEMCPY2D *copy)
{
    CUresult result = CUDA_SUCCESS;
    for (size_t y = 0; y < copy->Height && !result; y++)
        result = cuMemcpy(PLACE(copy, dst), PLACE(copy, src), copy->WidthInBytes);
    return result;
}

CUresult cuMemcpy3D_v2(const CUDA_MEMCPY3D *copy)
{
    if (copy->srcMemoryType == CU_MEMORYTYPE_ARRAY || copy->dstMemoryType == CU_MEMORYTYPE_ARRAY)
        return copy_array(copy);
    CUresult result = CUDA_SUCCESS;
    for (size_t z = 0; z < copy->Depth; z++)
        for (size_t y = 0; y < copy->Height && !result; y++)
            result =
                cuMemcpy(PLACE(copy, dst) + (copy->dstZ + z) * copy->dstHeight * copy->dstPitch,
                         PLACE(copy, src) + (copy->srcZ + z) * copy->srcHeight * copy->srcPitch,
                         copy->WidthInBytes);
    return result;
}

CUresult cuMemcpyBatchAsync_v2(CUdeviceptr *to, CUdeviceptr *from, size_t *sizes, size_t count,
                               CUmemcpyAttributes *attributes, size_t *firsts,
                               size_t attribute_count, CUstream stream)
{
    CUresult result = stream ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
    for (size_t i = 0; i < count && !result; i++)
        result = cuMemcpyAsync(to[i], from[i], sizes[i], stream);
    return result;
}

static CUdeviceptr row_of(const CUmemcpy3DOperand *end, CUextent3D extent, size_t row)
{
    size_t length = end->op.ptr.rowLength ? end->op.ptr.rowLength : extent.width;
    size_t height = end->op.ptr.layerHeight ? end->op.ptr.layerHeight : extent.height;
    return end->op.ptr.ptr + (row / extent.height * height + row % extent.height) * length;
}

CUresult cuMemcpy3DBatchAsync_v2(size_t count, CUDA_MEMCPY3D_BATCH_OP *copies,
                                 unsigned long long flags, CUstream stream)
{
    CUresult result = CUDA_SUCCESS;
    for (const CUDA_MEMCPY3D_BATCH_OP *copy = copies; copy < copies + count; copy++)
        for (size_t row = 0; row < copy->extent.height * copy->extent.depth && !result; row++)
            result =
                cuMemcpyAsync(row_of(&copy->dst, copy->extent, row),
                              row_of(&copy->src, copy->extent, row), copy->extent.width, stream);
    return result;
}

static CUresult run_fill(struct work *work)
{
    memset((void *)work->words[0], (int)work->words[1], work->words[2]);
    return CUDA_SUCCESS;
}

CUresult cuMemsetD8Async(CUdeviceptr address, uint8_t value, size_t size, CUstream stream)
{
    void *bytes = bytes_at(address, size);
    return bytes ? submit(stream, (struct work){run_fill, .words = {(uintptr_t)bytes, value, size}})
                 : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuMemsetD8_v2(CUdeviceptr address, uint8_t value, size_t size)
{
    return cuMemsetD8Async(address, value, size, NULL);
}
