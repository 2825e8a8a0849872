#include "analysis/types/element.h"

#include <CL/cl.h>
#include <stdio.h>

static const struct {
    uint32_t channel_type;
    enum clc_scalar scalar;
} plain_formats[] = {
    {CL_SNORM_INT8, CLC_SCALAR_SNORM8},     {CL_SNORM_INT16, CLC_SCALAR_SNORM16},
    {CL_UNORM_INT8, CLC_SCALAR_UNORM8},     {CL_UNORM_INT16, CLC_SCALAR_UNORM16},
    {CL_SIGNED_INT8, CLC_SCALAR_CHAR},      {CL_SIGNED_INT16, CLC_SCALAR_SHORT},
    {CL_SIGNED_INT32, CLC_SCALAR_INT},      {CL_UNSIGNED_INT8, CLC_SCALAR_UCHAR},
    {CL_UNSIGNED_INT16, CLC_SCALAR_USHORT}, {CL_UNSIGNED_INT32, CLC_SCALAR_UINT},
    {CL_HALF_FLOAT, CLC_SCALAR_HALF},       {CL_FLOAT, CLC_SCALAR_FLOAT},
};

/* Channels are red, green, blue and alpha. Bits that no channel has are undefined. */
static const struct packed_format {
    uint32_t channel_type;
    const char *name;
    uint8_t size, shift[4], bits[4];
} packed_formats[] = {
    {CL_UNORM_SHORT_565, "unorm 565", 2, {11, 5, 0}, {5, 6, 5}},
    {CL_UNORM_SHORT_555, "unorm 555", 2, {10, 5, 0}, {5, 5, 5}},
    {CL_UNORM_INT_101010, "unorm 101010", 4, {20, 10, 0}, {10, 10, 10}},
    {CL_UNORM_INT_101010_2, "unorm 101010_2", 4, {22, 12, 2, 0}, {10, 10, 10, 2}},
};

static void packed_type(const struct packed_format *format, struct clc_type *type)
{
    snprintf(type->name, sizeof type->name, "%s", format->name);
    type->size = type->alignment = format->size;
    type->member_count = type->scalars = format->bits[3] ? 4 : 3;
    for (uint32_t i = 0; i < type->member_count; i++)
        type->members[i] = (struct clc_member){
            .name = {"rgba"[i]},
            .scalar = CLC_SCALAR_UNORM_BITS,
            .count = 1,
            .first = i,
            .size = format->size,
            .shift = format->shift[i],
            .bits = format->bits[i],
        };
}

static void plain_type(const struct clc_image *image, enum clc_scalar scalar, struct clc_type *type)
{
    uint32_t size = clc_scalar_info(scalar)->size, channels = image->pixel_size / size;
    if (channels < 1 || channels > 4 || image->pixel_size % size != 0)
        return;
    clc_type_of_scalar(scalar, channels, type);
    /* Unlike a vector, a pixel of three channels has no padding. */
    type->size = image->pixel_size;
    type->alignment = size;
    type->scalars = channels;

    uint32_t order = image->channel_order;
    uint32_t used = order == CL_Rx                          ? 1
                    : order == CL_RGx                       ? 2
                    : order == CL_RGBx || order == CL_sRGBx ? 3
                                                            : channels;
    if (used < channels)
        type->members[0].count = used;
}

uint32_t clc_pixel_size(uint64_t order, uint64_t channel_type)
{
    bool single = order == CL_R || order == CL_A || order == CL_INTENSITY ||
                  order == CL_LUMINANCE || order == CL_DEPTH;
    uint32_t channels = single ? 1 : order == CL_RG || order == CL_RA ? 2 : 4;
    for (size_t i = 0; i < CLC_COUNT(packed_formats); i++)
        if (packed_formats[i].channel_type == channel_type)
            return packed_formats[i].size;
    for (size_t i = 0; i < CLC_COUNT(plain_formats); i++)
        if (plain_formats[i].channel_type == channel_type)
            return channels * clc_scalar_info(plain_formats[i].scalar)->size;
    return 2 * channels;
}

void clc_type_of_image(const struct clc_image *image, struct clc_type *type)
{
    clc_type_of_scalar(CLC_SCALAR_BYTE, 1, type);
    for (size_t i = 0; i < CLC_COUNT(plain_formats); i++)
        if (plain_formats[i].channel_type == image->channel_type)
            plain_type(image, plain_formats[i].scalar, type);
    for (size_t i = 0; i < CLC_COUNT(packed_formats); i++)
        if (packed_formats[i].channel_type == image->channel_type &&
            packed_formats[i].size == image->pixel_size)
            packed_type(&packed_formats[i], type);
}
