#include "tools/clinspect/show/show.h"

#include "base/text/human.h"
#include "format/api/api.h"
#include "format/record/profile.h"

#include <inttypes.h>

#define MAX_SHOWN_BYTES 64

static void add_constant(const char *type, uint32_t value, struct clc_buffer *out)
{
    const char *name = clc_api_enum_name(type, value);
    if (name)
        clc_buffer_printf(out, " %s", name);
    else
        clc_buffer_printf(out, " 0x%" PRIx32, value);
}

static void describe_value(struct clc_bytes value, const struct clc_type *type,
                           struct clc_buffer *out)
{
    if (clc_type_known(type) && type->size == value.size) {
        clc_item_format(type, value.data, out);
        return;
    }
    clc_buffer_printf(out, "bytes");
    for (size_t i = 0; i < value.size && i < MAX_SHOWN_BYTES; i++)
        clc_buffer_printf(out, " %02x", value.data[i]);
    if (value.size > MAX_SHOWN_BYTES)
        clc_buffer_printf(out, " ... (%zu in all)", value.size);
}

static void describe_memory(struct clc_reader *reader, const struct clc_launch_operand *operand,
                            struct clc_buffer *out)
{
    const struct clc_argument *argument = operand->argument;
    const struct clc_image *image = argument->image;
    if (operand->label) {
        clc_buffer_printf(out, *operand->label->name ? "\"%s\" " : "%s", operand->label->name);
        clc_label_print(operand->label, out);
        clc_buffer_printf(out, ", ");
    }
    clc_buffer_printf(out, "%s",
                      clc_human_size(operand->label ? operand->shown.size : argument->size).text);
    if (image) {
        uint64_t sizes[] = {image->width, image->height, image->depth * image->layers};
        clc_buffer_printf(out, ", %s", clc_human_shape(sizes, sizes[2] > 1 ? 3 : 2).text);
        add_constant("cl_channel_order", image->channel_order, out);
        add_constant("cl_channel_type", image->channel_type, out);
    }
    struct clc_arena arena = {0};
    struct clc_allocation allocation = {0};
    const char *kind = "";
    if (argument->kind == CLC_ARGUMENT_POINTER) {
        clc_ignore(clc_reader_find(reader, CLC_RECORD_ALLOCATION, argument->allocation, &arena,
                                   &allocation));
        kind = allocation.kind == CLC_ALLOCATION_USM_DEVICE ? "device " : "shared ";
    }
    clc_buffer_printf(out, ", %sallocation %" PRIu64, kind, argument->allocation);
    struct clc_name name;
    if (!clc_failed(clc_reader_find(reader, CLC_RECORD_NAME, argument->allocation, &arena, &name)))
        clc_buffer_printf(out, " \"%s\"", name.name);
    clc_arena_free(&arena);
    if (argument->offset)
        clc_buffer_printf(out, " from byte %" PRIu64, argument->offset);
}

void describe_argument(struct clc_reader *reader, const struct clc_launch_operand *operand,
                       const struct clc_type *type, struct clc_buffer *out)
{
    const struct clc_argument *argument = operand->argument;
    if (argument->kind == CLC_ARGUMENT_VALUE) {
        describe_value(argument->value, type, out);
    } else if (argument->allocation) {
        describe_memory(reader, operand, out);
    } else if (argument->sampler) {
        clc_buffer_printf(out, "%snormalized", argument->sampler->normalized ? "" : "not ");
        add_constant("cl_addressing_mode", argument->sampler->addressing, out);
        add_constant("cl_filter_mode", argument->sampler->filter, out);
    } else if (argument->kind == CLC_ARGUMENT_LOCAL) {
        clc_buffer_printf(out, "%s of local memory", clc_human_size(argument->size).text);
    } else {
        clc_buffer_printf(out, "%s",
                          argument->kind == CLC_ARGUMENT_NULL      ? "NULL"
                          : argument->kind == CLC_ARGUMENT_QUEUE   ? "a device-side queue"
                          : argument->kind == CLC_ARGUMENT_POINTER ? "a system pointer"
                                                                   : "not known");
    }
}
