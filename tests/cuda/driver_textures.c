/* The test driver's arrays, textures and surfaces, of single floats in one or two dimensions. */
#include "tests/cuda/driver_textures.h"

#include <stdlib.h>
#include <string.h>

struct clc_CUarray {
    CUDA_ARRAY3D_DESCRIPTOR layout;
    float items[];
};

static struct object {
    bool is_used;
    CUDA_RESOURCE_DESC resource;
    float border;
} objects[1024];

CUresult cuArray3DCreate_v2(CUarray *array, const CUDA_ARRAY3D_DESCRIPTOR *layout)
{
    *array = calloc(1, sizeof **array + layout->Width * layout->Height *
                                            (layout->Depth ? layout->Depth : 1) * sizeof(float));
    (*array)->layout = *layout;
    return CUDA_SUCCESS;
}

CUresult cuArray3DGetDescriptor_v2(CUDA_ARRAY3D_DESCRIPTOR *layout, CUarray array)
{
    *layout = array->layout;
    return CUDA_SUCCESS;
}

CUresult cuArrayDestroy(CUarray array)
{
    CUresult result = finish();
    free(array);
    return result;
}

CUresult copy_array(const CUDA_MEMCPY3D *copy)
{
    size_t size = copy->WidthInBytes * copy->Height * copy->Depth;
    CUresult result = finish();
    if (copy->dstMemoryType == CU_MEMORYTYPE_ARRAY)
        return result ? result : cuMemcpy((uintptr_t)copy->dstArray->items, copy->srcDevice, size);
    size_t skipped = (copy->srcZ * copy->srcArray->layout.Height + copy->srcY) * copy->WidthInBytes;
    return result ? result
                  : cuMemcpy(copy->dstDevice, (uintptr_t)copy->srcArray->items + skipped, size);
}

CUresult cuMemcpy3DAsync_v2(const CUDA_MEMCPY3D *copy, CUstream stream)
{
    return cuMemcpy3D_v2(copy);
}

CUresult cuTexObjectCreate(CUtexObject *handle, const CUDA_RESOURCE_DESC *resource,
                           const CUDA_TEXTURE_DESC *sampling, const CUDA_RESOURCE_VIEW_DESC *view)
{
    for (*handle = 1; *handle < CLC_COUNT(objects); ++*handle) {
        if (!objects[*handle].is_used) {
            objects[*handle] = (struct object){true, *resource, sampling->borderColor[0]};
            return CUDA_SUCCESS;
        }
    }
    return CUDA_ERROR_OUT_OF_MEMORY;
}

CUresult cuSurfObjectCreate(CUsurfObject *handle, const CUDA_RESOURCE_DESC *resource)
{
    return cuTexObjectCreate(handle, resource, &(CUDA_TEXTURE_DESC){0}, NULL);
}

CUresult cuTexObjectDestroy(CUtexObject handle)
{
    CUresult result = finish();
    objects[handle].is_used = false;
    return result;
}

CUresult cuSurfObjectDestroy(CUsurfObject handle)
{
    return cuTexObjectDestroy(handle);
}

/* Of the first row. */
static float *texel(CUtexObject handle, size_t i)
{
    struct object *object = &objects[handle % CLC_COUNT(objects)];
    if (!object->is_used || handle >= CLC_COUNT(objects))
        return NULL;
    if (object->resource.resType == CU_RESOURCE_TYPE_LINEAR)
        return item(object->resource.res.linear.devPtr, i);
    CUarray array = object->resource.res.array.hArray;
    return i < array->layout.Width ? &array->items[i] : &object->border;
}

static bool add_texel(CUtexObject handle, CUdeviceptr data, size_t i)
{
    const float *found = texel(handle, i);
    return found && add_to(item(data, i), *found);
}

TWIN(fetch, "fetch", 8, 8)
{
    return add_texel(in->pointers[0], in->pointers[1], i);
}

TWIN(sample_stored, "sample_stored", 8, 8)
{
    const CUtexObject *stored = bytes_at(in->pointers[0], sizeof *stored);
    return stored && add_texel(*stored, in->pointers[1], i);
}

TWIN(paint, "paint", 8)
{
    return add_to(texel(in->pointers[0], i), 1);
}
