#include "analysis/data/render.h"

#include "analysis/data/figures.h"
#include "analysis/data/heatmap.h"

#include <CL/cl.h>
#include <math.h>
#include <string.h>

struct painting {
    const struct clc_type *type;
    const char *channels;
    struct clc_scale scale;
    bool opaque;
    struct clc_picture picture;
};

const char *clc_render_channels(const struct clc_array *array)
{
    switch (array->image->channel_order) {
    case CL_RA:
        return "La";
    case CL_BGRA:
    case CL_sBGRA:
        return "bgra";
    case CL_ARGB:
        return "argb";
    case CL_ABGR:
        return "abgr";
    case CL_RGx:
        return "rg";
    case CL_RGBx:
    case CL_sRGBx:
        return "rgb";
    case CL_Rx:
        return "L";
    default:
        return array->type->scalars == 1 ? "L" : "rgba";
    }
}

static clc_status find_range(struct clc_array array, const struct clc_type *type,
                             struct clc_scale *range)
{
    struct clc_figures figures[CLC_MAX_MEMBERS];
    array.type = type;
    CLC_TRY(clc_array_figures(&array, figures));
    *range = (struct clc_scale){clc_member_number(type->members, figures[0].min),
                                clc_member_number(type->members, figures[0].max)};
    return clc_ok();
}

static bool exceeds(struct clc_scale range, struct clc_scale scale)
{
    return range.low < scale.low || range.high > scale.high;
}

static clc_status choose_scale(const struct clc_array *array, struct painting *painting)
{
    const struct clc_member *member = &array->type->members[0];
    const struct clc_scalar_info *info = clc_scalar_info(member->scalar);
    painting->scale = (struct clc_scale){info->is_signed ? -1 : 0, 1};
    if (info->class == CLC_CLASS_NORMALIZED)
        return clc_ok();

    struct clc_scale range;
    CLC_TRY(find_range(*array, array->type, &range));
    painting->scale = (struct clc_scale){0, info->class == CLC_CLASS_FLOAT ? 1 : UINT8_MAX};
    painting->opaque = exceeds(range, painting->scale);
    if (painting->opaque && member->count == 4) {
        struct clc_type colors = *array->type;
        colors.members[0].offset += painting->channels[0] == 'a' ? member->size : 0;
        colors.members[0].count--;
        CLC_TRY(find_range(*array, &colors, &range));
    }
    if (exceeds(range, painting->scale))
        painting->scale = range.low < range.high
                              ? range
                              : (struct clc_scale){fmin(range.low, 0), fmax(range.high, 0)};
    return clc_ok();
}

static void paint_channel(const struct painting *painting, char channel, double value,
                          struct clc_color *pixel)
{
    double share = (value - painting->scale.low) / (painting->scale.high - painting->scale.low);
    uint8_t level = (uint8_t)lround(UINT8_MAX * fmin(fmax(share, 0), 1));
    if (channel == 'r' || channel == 'L')
        pixel->red = level;
    if (channel == 'g' || channel == 'L')
        pixel->green = level;
    if (channel == 'b' || channel == 'L')
        pixel->blue = level;
    /* The fourth channel of such data is seldom an opacity, and would hide the rest. */
    if (channel == 'a' && !painting->opaque)
        pixel->alpha = level;
}

static clc_status paint_block(const uint8_t *items, uint64_t first, size_t count, void *context)
{
    struct painting *painting = context;
    const struct clc_type *type = painting->type;
    for (size_t i = 0; i < count; i++, items += type->size) {
        struct clc_color *pixel = &painting->picture.pixels[first + i];
        pixel->alpha = UINT8_MAX;
        const char *channel = painting->channels;
        for (const struct clc_member *member = type->members;
             member < type->members + type->member_count; member++) {
            for (uint32_t lane = 0; lane < member->count && *channel; lane++)
                paint_channel(painting, *channel++,
                              clc_member_number(member, clc_member_bits(member, items, lane)),
                              pixel);
        }
    }
    return clc_ok();
}

clc_status clc_render_image(const struct clc_array *array, struct clc_buffer *png,
                            struct clc_scale *scale)
{
    struct painting painting = {.type = array->type, .channels = clc_render_channels(array)};
    CLC_TRY(choose_scale(array, &painting));
    *scale = painting.scale;
    uint64_t width = array->image->width;
    CLC_TRY(clc_picture_create(width, width ? array->count / width : 0, &painting.picture));
    clc_status status = clc_array_visit(array, paint_block, &painting);
    if (!clc_failed(status))
        status = clc_picture_encode(&painting.picture, png);
    clc_picture_free(&painting.picture);
    return status;
}

struct heating {
    const struct clc_type *type;
    struct clc_heatmap *map;
};

static double item_value(const struct clc_type *type, const uint8_t *item)
{
    double length = 0;
    for (const struct clc_member *member = type->members;
         member < type->members + type->member_count; member++) {
        for (uint32_t lane = 0; lane < member->count; lane++) {
            double value = clc_member_number(member, clc_member_bits(member, item, lane));
            if (type->scalars == 1)
                return value;
            length = hypot(length, value);
        }
    }
    return length;
}

static clc_status heat_block(const uint8_t *items, uint64_t first, size_t count, void *context)
{
    struct heating *heating = context;
    for (size_t i = 0; i < count; i++, items += heating->type->size)
        clc_heatmap_set(heating->map, first + i, item_value(heating->type, items));
    return clc_ok();
}

clc_status clc_render_heatmap(const struct clc_array *array, uint64_t row_length, size_t max_side,
                              struct clc_buffer *png, struct clc_scale *scale)
{
    struct heating heating = {.type = array->type};
    CLC_TRY(clc_heatmap_create(array->count, row_length, max_side, &heating.map));
    clc_status status = clc_array_visit(array, heat_block, &heating);
    if (!clc_heatmap_range(heating.map, &scale->low, &scale->high))
        *scale = (struct clc_scale){NAN, NAN};
    if (!clc_failed(status))
        status = clc_heatmap_encode(heating.map, png);
    clc_heatmap_free(heating.map);
    return status;
}

uint64_t clc_render_row_length(const struct clc_array *array, const struct clc_launch *launch)
{
    if (array->image)
        return array->image->width;
    struct clc_shape range = {{launch->global[0], launch->global[1], launch->global[2]},
                              launch->dimensions};
    return range.count > 1 && clc_shape_elements(&range) == array->count ? launch->global[0] : 0;
}
