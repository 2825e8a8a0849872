#include "format/record/label.h"

#include <inttypes.h>
#include <string.h>

static const struct clc_label_type types[] = {
    {"float32", "float", 4, 1, 8, 23, false},
    {"bfloat16", "bfloat16", 2, 1, 8, 7, false},
    {"float16", "half", 2, 1, 5, 10, false},
    {"float64", "double", 8, 1, 11, 52, false},
    {"float8_e4m3fn", "float8_e4m3fn", 1, 1, 4, 3, true},
    {"float8_e5m2", "float8_e5m2", 1, 1, 5, 2, false},
    {"complex32", "half", 4, 2, 5, 10, false},
    {"complex64", "float", 8, 2, 8, 23, false},
    {"complex128", "double", 16, 2, 11, 52, false},
    {"bool", "uchar", 1, 1, 0, 0, false},
    {"int8", "char", 1, 1, 0, 0, false},
    {"int16", "short", 2, 1, 0, 0, false},
    {"int32", "int", 4, 1, 0, 0, false},
    {"int64", "long", 8, 1, 0, 0, false},
    {"uint8", "uchar", 1, 1, 0, 0, false},
    {"uint16", "ushort", 2, 1, 0, 0, false},
    {"uint32", "uint", 4, 1, 0, 0, false},
    {"uint64", "ulong", 8, 1, 0, 0, false},
};

const struct clc_label_type *clc_label_type(const char *name)
{
    for (size_t i = 0; name && i < CLC_COUNT(types); i++)
        if (strcmp(types[i].name, name) == 0)
            return &types[i];
    return NULL;
}

static uint64_t step_of(const struct clc_label_axis *axis)
{
    return axis->stride < 0 ? -(uint64_t)axis->stride : (uint64_t)axis->stride;
}

bool clc_axes_span(const struct clc_label_axis *axes, size_t rank, uint64_t item_size,
                   uint64_t *size, uint64_t *before)
{
    uint64_t bytes = *size = item_size, reach;
    *before = 0;
    for (const struct clc_label_axis *axis = axes; axis && axis < axes + rank; axis++) {
        if (!axis->size || __builtin_mul_overflow(axis->size - 1, step_of(axis), &reach) ||
            __builtin_add_overflow(*size, reach, size) ||
            __builtin_mul_overflow(bytes, axis->size, &bytes))
            return false;
        *before += axis->stride < 0 ? reach : 0;
    }
    return true;
}

uint64_t clc_label_origin(const struct clc_label *label)
{
    uint64_t size, before;
    clc_axes_span(label->axes, label->rank, 1, &size, &before);
    return label->offset + before;
}

const struct clc_label *clc_label_find(const struct clc_launch *launch, size_t argument,
                                       uint64_t position)
{
    for (size_t i = 0; i < launch->label_count; i++)
        if (launch->labels[i].argument == argument && launch->labels[i].position == position)
            return &launch->labels[i];
    return NULL;
}

/* The axes take their shares of the distance, the widest first. That is exact unless elements
 * interleave, as those of overlapping windows may. */
bool clc_label_coordinates(const struct clc_label *label, uint64_t offset,
                           uint64_t at[CLC_MAX_RANK])
{
    uint64_t left = offset - label->offset, item_size = label->size;
    if (left >= label->size)
        return false;
    bool done[CLC_MAX_RANK] = {false};
    for (size_t turn = 0; turn < label->rank; turn++) {
        size_t widest = SIZE_MAX;
        for (size_t i = 0; i < label->rank; i++)
            if (!done[i] &&
                (widest == SIZE_MAX || step_of(&label->axes[i]) > step_of(&label->axes[widest])))
                widest = i;
        const struct clc_label_axis *axis = &label->axes[widest];
        uint64_t step = step_of(axis), index = step ? left / step : 0, last = axis->size - 1;
        index = index < last ? index : last;
        left -= index * step;
        item_size -= last * step;
        at[widest] = axis->stride < 0 ? last - index : index;
        done[widest] = true;
    }
    return left < item_size;
}

void clc_label_print(const struct clc_label *label, struct clc_buffer *out)
{
    clc_buffer_printf(out, "%s[", label->type);
    for (size_t i = 0; i < label->rank; i++)
        clc_buffer_printf(out, "%s%" PRIu64, i ? "," : "", label->axes[i].size);
    clc_buffer_printf(out, "]");
}

bool clc_launch_print_origin(const struct clc_launch *launch, struct clc_buffer *out)
{
    const char *operation = launch->operation ? launch->operation : "";
    const char *place = launch->place ? launch->place : "";
    clc_buffer_printf(out, "%s%s%s", operation, *operation && *place ? " at " : "", place);
    return *operation || *place;
}

const char *clc_launch_caption(const struct clc_launch *launch, const char *kernel)
{
    const char *name =
        launch && launch->operation && *launch->operation ? launch->operation : kernel;
    return launch && launch->place && *launch->place ? clc_message("%s at %s", name, launch->place)
                                                     : name;
}
