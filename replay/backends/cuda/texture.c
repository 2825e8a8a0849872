#include "replay/backends/cuda/texture.h"

#include "format/api/cuda/array.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    MAX_HANDLE = 1 << 20 /* no device has more objects */
};

struct array {
    CUarray handle;
    CUmipmappedArray mipmap; /* that it is a level of, or NULL */
    size_t level;
    const struct clc_memory *memory;
};

struct object {
    CUtexObject handle;
    bool is_surface;
};

#define FOR_EACH(type, item, buffer)                                                               \
    for (type *item = (type *)(void *)(buffer)->data;                                              \
         (item) && (uint8_t *)(item) < (buffer)->data + (buffer)->size; (item)++)

static const struct clc_memory *memory_of(const struct clc_bind_request *request, uint64_t id)
{
    const struct clc_memory *memory;
    for (size_t at = 0; (memory = clc_cuda_next_memory(request, &at));)
        if (memory->allocation->id == id)
            break;
    return memory;
}

static const struct array *find_array(const struct cuda_textures *made, uint64_t id)
{
    FOR_EACH(const struct array, array, &made->arrays)
    if (array->memory->allocation->id == id)
        return array;
    return NULL;
}

/* Through the host, since for a copy on the device the driver takes an object's number. */
static clc_status copy_array(const struct array *array, bool to_array)
{
    const struct clc_memory *memory = array->memory;
    void *staged = calloc(1, memory->size);
    if (!staged)
        return clc_no_memory();
    const CUDA_MEMCPY3D copy =
        clc_cuda_array_copy(array->handle, &memory->allocation->image, (uintptr_t)staged, to_array);
    CUresult result =
        to_array ? clc_cu.cuMemcpy((uintptr_t)staged, memory->address, memory->size) : CUDA_SUCCESS;
    if (result == CUDA_SUCCESS)
        result = clc_cu.cuMemcpy3D_v2(&copy);
    if (result == CUDA_SUCCESS && !to_array)
        result = clc_cu.cuMemcpy(memory->address, (uintptr_t)staged, memory->size);
    if (result == CUDA_SUCCESS)
        result = clc_cu.cuCtxSynchronize();
    free(staged);
    return clc_cuda_status(result, "copy an array");
}

static CUDA_ARRAY3D_DESCRIPTOR layout_of(const struct clc_texture *texture)
{
    CUDA_ARRAY3D_DESCRIPTOR layout = {0};
    clc_cuda_descriptor_of("CUDA_ARRAY3D_DESCRIPTOR", texture->layout, texture->layout_count,
                           &layout);
    return layout;
}

static clc_status make_arrays(const struct clc_bind_request *request,
                              const struct clc_texture *texture, struct cuda_textures *made)
{
    const CUDA_ARRAY3D_DESCRIPTOR layout = layout_of(texture);
    struct array array = {0};
    if (texture->resource == CU_RESOURCE_TYPE_ARRAY)
        CU_TRY(cuArray3DCreate_v2(&array.handle, &layout), "make an array");
    else
        CU_TRY(cuMipmappedArrayCreate(&array.mipmap, &layout, (unsigned)texture->allocation_count),
               "make a mipmapped array");
    for (; array.level < (array.mipmap ? texture->allocation_count : 1); array.level++) {
        array.memory = memory_of(request, texture->allocations[array.level]);
        if (array.mipmap)
            clc_cu.cuMipmappedArrayGetLevel(&array.handle, array.mipmap, (unsigned)array.level);
        clc_buffer_append(&made->arrays, &array, sizeof array);
        CLC_TRY(clc_buffer_status(&made->arrays));
        const struct clc_image *image = &array.memory->allocation->image;
        if (array.memory->allocation->kind != CLC_ALLOCATION_IMAGE ||
            image->row_pitch != image->width * image->pixel_size ||
            image->slice_pitch != image->row_pitch * image->height)
            return clc_fail(CLC_DAMAGED, "a texture's array is no image with packed rows");
        CLC_TRY(copy_array(&array, true));
    }
    return clc_ok();
}

static CUDA_RESOURCE_DESC resource_of(const struct clc_bind_request *request,
                                      const struct clc_texture *texture,
                                      const struct cuda_textures *made)
{
    const CUDA_ARRAY3D_DESCRIPTOR layout = layout_of(texture);
    const struct clc_memory *memory = memory_of(request, *texture->allocations);
    const struct array *array = find_array(made, *texture->allocations);
    CUdeviceptr address = memory->address + memory->guard + texture->offset;
    CUDA_RESOURCE_DESC resource = {.resType = texture->resource};
    if (texture->resource == CU_RESOURCE_TYPE_ARRAY)
        resource.res.array.hArray = array->handle;
    else if (texture->resource == CU_RESOURCE_TYPE_MIPMAPPED_ARRAY)
        resource.res.mipmap.hMipmappedArray = array->mipmap;
    else if (texture->resource == CU_RESOURCE_TYPE_LINEAR)
        resource.res.linear = (__typeof__(resource.res.linear)){address, layout.Format,
                                                                layout.NumChannels, layout.Width};
    else
        resource.res.pitch2D =
            (__typeof__(resource.res.pitch2D)){address,      layout.Format, layout.NumChannels,
                                               layout.Width, layout.Height, texture->pitch};
    return resource;
}

/* The driver gives the lowest number that is free, so spare objects take those below. */
static clc_status make_object(const struct clc_texture *texture, const CUDA_RESOURCE_DESC *resource,
                              struct cuda_textures *made)
{
    CUDA_TEXTURE_DESC sampling = {0};
    CUDA_RESOURCE_VIEW_DESC view = {0};
    struct object object = {.is_surface = !texture->sampling_count};
    clc_cuda_descriptor_of("CUDA_TEXTURE_DESC", texture->sampling, texture->sampling_count,
                           &sampling);
    clc_cuda_descriptor_of("CUDA_RESOURCE_VIEW_DESC", texture->view, texture->view_count, &view);
    while (object.handle < texture->handle && texture->handle <= MAX_HANDLE) {
        if (object.is_surface)
            CU_TRY(cuSurfObjectCreate(&object.handle, resource), "make a surface");
        else
            CU_TRY(cuTexObjectCreate(&object.handle, resource, &sampling,
                                     texture->view_count ? &view : NULL),
                   "make a texture");
        clc_buffer_append(&made->objects, &object, sizeof object);
        CLC_TRY(clc_buffer_status(&made->objects));
    }
    return object.handle == texture->handle
               ? clc_ok()
               : clc_fail(CLC_UNSUPPORTED,
                          "the kernel knows a texture by the number %" PRIu64
                          ", but this driver gives %llu",
                          texture->handle, object.handle);
}

/* A reduced launch has lost the memory that it does not use. */
static bool has_memory(const struct clc_bind_request *request, const struct clc_texture *texture)
{
    for (size_t i = 0; i < texture->allocation_count; i++)
        if (!memory_of(request, texture->allocations[i]))
            return false;
    return texture->allocation_count;
}

/* Mipmaps come first, since a plain array may be a level of one. */
clc_status clc_cuda_make_textures(const struct clc_bind_request *request,
                                  struct cuda_textures *made)
{
    static const CUresourcetype order[] = {CU_RESOURCE_TYPE_MIPMAPPED_ARRAY,
                                           CU_RESOURCE_TYPE_ARRAY};
    const struct clc_launch *launch = &request->view->launch;
    for (size_t pass = 0; pass <= CLC_COUNT(order); pass++) {
        for (size_t i = 0; i < launch->texture_count; i++) {
            const struct clc_texture *texture = &launch->textures[i];
            if (!has_memory(request, texture))
                continue;
            if (pass == CLC_COUNT(order)) {
                const CUDA_RESOURCE_DESC resource = resource_of(request, texture, made);
                CLC_TRY(make_object(texture, &resource, made));
            } else if (texture->resource == order[pass] &&
                       !find_array(made, *texture->allocations)) {
                CLC_TRY(make_arrays(request, texture, made));
            }
        }
    }
    return clc_ok();
}

clc_status clc_cuda_read_arrays(const struct cuda_textures *made)
{
    FOR_EACH(const struct array, array, &made->arrays)
    CLC_TRY(copy_array(array, false));
    return clc_ok();
}

void clc_cuda_free_textures(struct cuda_textures *made)
{
    if (made->arrays.size)
        clc_cu.cuCtxSynchronize();
    FOR_EACH(const struct object, object, &made->objects)
    (object->is_surface ? clc_cu.cuSurfObjectDestroy : clc_cu.cuTexObjectDestroy)(object->handle);
    FOR_EACH(const struct array, array, &made->arrays)
    {
        if (!array->mipmap)
            clc_cu.cuArrayDestroy(array->handle);
        else if (!array->level)
            clc_cu.cuMipmappedArrayDestroy(array->mipmap);
    }
    clc_buffer_free(&made->objects);
    clc_buffer_free(&made->arrays);
}
