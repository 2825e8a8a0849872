/* An argument of the current launch as a typed array. */
#include "analysis/data/figures.h"
#include "analysis/data/npy.h"
#include "analysis/reader/state.h"

#include <string.h>

static void add_axis(struct clcapture_reader *reader, uint64_t size, int64_t stride)
{
    reader->shape[reader->array.rank] = size;
    reader->strides[reader->array.rank++] = stride;
}

/* False: the label does not describe just the bytes from where the argument points. */
static bool shape_by_label(struct clcapture_reader *reader, const struct clc_label *label)
{
    const struct clc_label_type *type = label ? clc_label_type(label->type) : NULL;
    if (!type || strcmp(clc_scalar_info(reader->type.members[0].scalar)->name, type->scalar) != 0)
        return false;
    struct clcapture_array *array = &reader->array;
    array->type = type->name;
    array->item_size = type->size;
    if (reader->operand.shown.size != label->size) {
        add_axis(reader, array->size / type->size, type->size);
        return true;
    }
    array->origin = clc_label_origin(label) - label->offset;
    for (size_t i = 0; i < label->rank; i++)
        add_axis(reader, label->axes[i].size, label->axes[i].stride);
    return true;
}

static void shape_by_type(struct clcapture_reader *reader, const struct clc_argument *argument)
{
    const struct clc_type *type = &reader->type;
    const struct clc_image *image = argument->image;
    struct clcapture_array *array = &reader->array;
    uint32_t lanes = clc_npy_lanes(type);
    array->type =
        type->members[0].name[0] ? type->name : clc_scalar_info(type->members[0].scalar)->name;
    array->item_size = type->size / lanes;
    const struct clc_shape *shape = &reader->operand.shape;
    if (image && image->pixel_size == type->size) {
        bool has_rows = image->height > 1 || shape->count > 2;
        const uint64_t pitches[] = {image->slice_pitch,
                                    has_rows ? image->row_pitch : image->slice_pitch, type->size};
        for (size_t i = 0; i < shape->count; i++)
            add_axis(reader, shape->sizes[i],
                     (int64_t)pitches[CLC_COUNT(pitches) - shape->count + i]);
    } else if (argument->kind != CLC_ARGUMENT_VALUE || array->size != type->size) {
        add_axis(reader, array->size / type->size, type->size);
    }
    if (lanes > 1)
        add_axis(reader, lanes, (int64_t)array->item_size);
    clc_buffer_clear(&reader->numpy);
    clc_npy_describe(type, &reader->numpy);
    array->numpy = clc_buffer_text(&reader->numpy);
}

enum clcapture_result clcapture_reader_array(struct clcapture_reader *reader, size_t index,
                                             const struct clcapture_array **array)
{
    struct clc_reader *stream;
    TRY(find_operand(reader, index, &stream));
    const struct clc_launch_operand *operand = &reader->operand;
    reader->operand = clc_operand(&reader->view, index);
    reader->operand.shown = clc_operand_whole(operand);
    bool by_value = operand->argument->kind == CLC_ARGUMENT_VALUE;
    if (!by_value && !operand->memory)
        return result_of(
            clc_fail(CLC_NOT_FOUND, "argument %s is neither a value nor memory", operand->id));
    const char *name = clc_launch_parameter(&reader->view, index)->name;
    if (!*name || clc_names_inner_pointer(name))
        name = operand->label ? operand->label->name : "";
    reader->array = (struct clcapture_array){
        .id = operand->id,
        .name = name,
        .size = by_value ? operand->argument->value.size : operand->shown.size,
        .shape = reader->shape,
        .strides = reader->strides,
        .allocation = operand->argument->allocation,
        .offset = operand->shown.offset,
        .lead = by_value ? 0 : operand->argument->offset - operand->shown.offset,
        .labelled = operand->label != NULL,
        .incidental = operand->label && operand->label->incidental};
    clc_argument_type(&reader->types, stream, &reader->view, index, &reader->type);
    if (by_value && reader->type.size != reader->array.size)
        clc_type_of_scalar(CLC_SCALAR_BYTE, 1, &reader->type);
    if (!shape_by_label(reader, operand->label))
        shape_by_type(reader, operand->argument);
    *array = &reader->array;
    return result_of(clc_buffer_status(&reader->numpy));
}

enum clcapture_result clcapture_reader_changed(struct clcapture_reader *reader, size_t index,
                                               bool *changed)
{
    struct clc_reader *stream;
    struct clc_type bytes;
    struct clc_array arrays[2];
    uint64_t counts[CLC_MAX_MEMBERS] = {0};
    TRY(find_operand(reader, index, &stream));
    clc_type_of_scalar(CLC_SCALAR_BYTE, 1, &bytes);
    for (int after = 0; after < 2; after++) {
        TRY(clc_array_open(stream, &reader->view, index, after, &bytes, &arrays[after]));
        clc_array_keep_own(&arrays[after], &reader->view, index);
    }
    TRY(clc_array_changes(&arrays[0], &arrays[1], counts));
    *changed = counts[0] > 0;
    return CLCAPTURE_OK;
}
