#include "analysis/nans/inputs.h"

#include <string.h>

/* How far a pointer lies from its label's first element, as that of a slice does. */
static uint64_t displacement(const struct clc_elements *elements)
{
    const struct clc_label *label = elements->operand.label;
    return label ? elements->operand.shown.offset - clc_label_origin(label) : 0;
}

/* As NumPy broadcasts shapes. Flat arrays line up if they are as long, or may be. */
static bool line_up(const struct clc_elements *output, uint64_t offset,
                    const struct clc_elements *input, uint64_t *item)
{
    struct clc_shape own = clc_elements_shape(input), other = clc_elements_shape(output);
    uint64_t at[CLC_MAX_DIMENSIONS], place[CLC_MAX_DIMENSIONS], number = 0;
    if (displacement(input) / input->type->size != displacement(output) / output->type->size)
        return false;
    clc_element_coordinates(output, offset, at);
    bool shaped = input->operand.label && output->operand.label && own.count <= other.count;
    for (size_t i = 0; shaped && i < own.count; i++) {
        size_t axis = other.count - own.count + i;
        shaped = own.sizes[i] == 1 || own.sizes[i] == other.sizes[axis];
        place[i] = own.sizes[i] == 1 ? 0 : at[axis];
    }
    for (size_t i = 0; i < other.count; i++)
        number = number * other.sizes[i] + at[i];
    bool endless = clc_launch_uses_pools(&output->view->launch) &&
                   !(input->operand.label && output->operand.label);
    uint64_t count = clc_shape_elements(&own);
    if (!shaped && (number >= count || (count != clc_shape_elements(&other) && !endless)))
        return false;
    for (size_t i = own.count; !shaped && i-- > 0; number /= own.sizes[i])
        place[i] = number % own.sizes[i];
    *item = clc_item_offset(input, place);
    return *item - input->span.offset < input->span.size;
}

clc_status clc_inputs_at(struct clc_types *types, struct clc_reader *reader,
                         const struct clc_elements *output, uint64_t offset,
                         clc_input_visitor visit, void *context)
{
    const struct clc_launch_view *view = output->view;
    uint8_t items[2][CLC_MAX_ITEM_SIZE];
    struct clc_type type;
    bool found = false;
    /* Arrays that stayed as they were, then those that did not, then values. */
    for (size_t turn = 0; turn < 3 * view->operand_count; turn++) {
        size_t pass = turn / view->operand_count, index = turn % view->operand_count;
        const struct clc_argument *argument = &view->launch.arguments[index];
        if (pass == 2 ? argument->kind != CLC_ARGUMENT_VALUE
                      : !clc_argument_has_memory(argument) || (pass == 1 && found))
            continue;
        clc_argument_type(types, reader, view, index, &type);
        struct clc_elements elements = clc_elements_of(view, index, &type);
        clc_elements_focus(&elements, elements.operand.shown.offset);
        struct clc_input input = {&elements, .item = pass == 2 ? argument->value.data : items[0]};
        const struct clc_launch_memory *memory = elements.operand.memory;
        const struct clc_label *label = elements.operand.label;
        if (!clc_type_known(&type))
            continue;
        if (pass < 2) {
            if (!memory || !clc_content_stored(&memory->before.content) ||
                !clc_content_stored(&memory->after) ||
                (label && (label->fresh || label->incidental)) ||
                !line_up(output, offset, &elements, &input.offset))
                continue;
            CLC_TRY(clc_reader_content(reader, &memory->before.content, input.offset, type.size,
                                       items[0]));
            CLC_TRY(clc_reader_content(reader, &memory->after, input.offset, type.size, items[1]));
            bool changed = index == output->index || memcmp(items[0], items[1], type.size) != 0;
            if (changed != (pass == 1))
                continue;
            found |= pass == 0;
        }
        CLC_TRY(visit(&input, context));
    }
    return clc_ok();
}
