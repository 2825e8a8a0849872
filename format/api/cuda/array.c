#include "format/api/cuda/array.h"

#include "format/api/api.h"

#include <string.h>
#include <sys/param.h>

/* A format with no `channels` of its own has those of the descriptor. */
static const struct format {
    CUarray_format cuda;
    uint32_t type, size, channels;
} formats[] = {
    {CU_AD_FORMAT_UNSIGNED_INT8, CL_UNSIGNED_INT8, 1, 0},
    {CU_AD_FORMAT_UNSIGNED_INT16, CL_UNSIGNED_INT16, 2, 0},
    {CU_AD_FORMAT_UNSIGNED_INT32, CL_UNSIGNED_INT32, 4, 0},
    {CU_AD_FORMAT_SIGNED_INT8, CL_SIGNED_INT8, 1, 0},
    {CU_AD_FORMAT_SIGNED_INT16, CL_SIGNED_INT16, 2, 0},
    {CU_AD_FORMAT_SIGNED_INT32, CL_SIGNED_INT32, 4, 0},
    {CU_AD_FORMAT_HALF, CL_HALF_FLOAT, 2, 0},
    {CU_AD_FORMAT_FLOAT, CL_FLOAT, 4, 0},
#define NORMALIZED(kind, size)                                                                     \
    {CU_AD_FORMAT_##kind##X1, CL_##kind, size, 1}, {CU_AD_FORMAT_##kind##X2, CL_##kind, size, 2},  \
    {                                                                                              \
        CU_AD_FORMAT_##kind##X4, CL_##kind, size, 4                                                \
    }
    NORMALIZED(UNORM_INT8, 1),
    NORMALIZED(UNORM_INT16, 2),
    NORMALIZED(SNORM_INT8, 1),
    NORMALIZED(SNORM_INT16, 2),
};

static uint32_t image_type(const CUDA_ARRAY3D_DESCRIPTOR *layout, bool has_layers)
{
    if (has_layers)
        return layout->Height ? CL_MEM_OBJECT_IMAGE2D_ARRAY : CL_MEM_OBJECT_IMAGE1D_ARRAY;
    return layout->Depth    ? CL_MEM_OBJECT_IMAGE3D
           : layout->Height ? CL_MEM_OBJECT_IMAGE2D
                            : CL_MEM_OBJECT_IMAGE1D;
}

uint64_t clc_cuda_image_of(const CUDA_ARRAY3D_DESCRIPTOR *layout, struct clc_image *image)
{
    const struct format *format = formats;
    while (format < formats + CLC_COUNT(formats) && format->cuda != layout->Format)
        format++;
    if (format == formats + CLC_COUNT(formats))
        return 0;
    uint32_t channels = format->channels ? format->channels : layout->NumChannels;
    bool has_layers = layout->Flags & (CUDA_ARRAY3D_LAYERED | CUDA_ARRAY3D_CUBEMAP);
    uint64_t slices = MAX(layout->Depth, 1);
    *image = (struct clc_image){.type = image_type(layout, has_layers),
                                .channel_order = channels == 1   ? CL_R
                                                 : channels == 2 ? CL_RG
                                                                 : CL_RGBA,
                                .channel_type = format->type,
                                .pixel_size = channels * format->size,
                                .width = layout->Width,
                                .height = MAX(layout->Height, 1),
                                .depth = has_layers ? 1 : slices,
                                .layers = has_layers ? slices : 1};
    image->row_pitch = image->width * image->pixel_size;
    image->slice_pitch = image->row_pitch * image->height;
    return image->slice_pitch * slices;
}

CUDA_MEMCPY3D clc_cuda_array_copy(CUarray array, const struct clc_image *image, uint64_t address,
                                  bool to_array)
{
    return (CUDA_MEMCPY3D){.srcMemoryType = to_array ? CU_MEMORYTYPE_UNIFIED : CU_MEMORYTYPE_ARRAY,
                           .srcDevice = address,
                           .srcArray = array,
                           .srcPitch = image->row_pitch,
                           .srcHeight = image->height,
                           .dstMemoryType = to_array ? CU_MEMORYTYPE_ARRAY : CU_MEMORYTYPE_UNIFIED,
                           .dstDevice = address,
                           .dstArray = array,
                           .dstPitch = image->row_pitch,
                           .dstHeight = image->height,
                           .WidthInBytes = image->row_pitch,
                           .Height = image->height,
                           .Depth = image->depth * image->layers};
}

/* The place of a descriptor's number. Its size is 0 past the last. */
static struct clc_span place_of(const struct clc_api_type *type, size_t index)
{
    for (size_t i = 0; i < type->member_count; i++) {
        const struct clc_api_member *member = &type->members[i];
        size_t size = member->type->size, count = member->size / size;
        if (index < count)
            return (struct clc_span){member->offset + index * size, size};
        index -= count;
    }
    return (struct clc_span){0};
}

size_t clc_cuda_numbers_of(const char *type, const void *descriptor,
                           uint64_t numbers[CLC_CUDA_MAX_NUMBERS])
{
    const struct clc_api_type *described = clc_api_find_type(type);
    size_t count = 0;
    for (struct clc_span place; (place = place_of(described, count)).size; count++) {
        numbers[count] = 0;
        memcpy(&numbers[count], (const char *)descriptor + place.offset, place.size);
    }
    return count;
}

void clc_cuda_descriptor_of(const char *type, const uint64_t *numbers, size_t count,
                            void *descriptor)
{
    const struct clc_api_type *described = clc_api_find_type(type);
    for (size_t i = 0; i < count; i++) {
        struct clc_span place = place_of(described, i);
        memcpy((char *)descriptor + place.offset, &numbers[i], place.size);
    }
}
