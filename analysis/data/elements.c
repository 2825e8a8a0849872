#include "analysis/data/elements.h"

#include "base/number.h"
#include "format/record/label.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

/* A type that the user gave may have another size than the label's or the pixel's. */
static const struct clc_label *label_of(const struct clc_elements *elements)
{
    const struct clc_label *label = elements->operand.label;
    const struct clc_label_type *type = label ? clc_label_type(label->type) : NULL;
    return type && type->size == elements->type->size && label->rank <= CLC_MAX_DIMENSIONS ? label
                                                                                           : NULL;
}

static const struct clc_image *image_of(const struct clc_elements *elements)
{
    const struct clc_image *image = elements->operand.argument->image;
    return image && image->pixel_size == elements->type->size ? image : NULL;
}

static uint64_t row_pitch(const struct clc_image *image)
{
    return MAX(MAX(image->row_pitch, image->width * image->pixel_size), 1);
}

static void set_span(struct clc_elements *elements, struct clc_span typed)
{
    const struct clc_label *label = elements->operand.label;
    uint64_t start = elements->operand.shown.offset, size = elements->type->size;
    bool labelled = label && label->size == typed.size;
    uint64_t head =
        !labelled && start > typed.offset ? MIN((start - typed.offset) % size, typed.size) : 0;
    elements->span = (struct clc_span){typed.offset + head, (typed.size - head) / size * size};
    struct clc_shape shape = clc_elements_shape(elements);
    elements->gaps =
        (labelled || !label) && clc_shape_elements(&shape) < elements->span.size / size;
    elements->fresh = labelled && label->fresh;
}

struct clc_elements clc_elements_of(const struct clc_launch_view *view, size_t index,
                                    const struct clc_type *type)
{
    struct clc_elements elements = {view, index, clc_operand(view, index), .type = type};
    set_span(&elements, elements.operand.typed);
    return elements;
}

void clc_elements_focus(struct clc_elements *elements, uint64_t offset)
{
    const struct clc_label *label = elements->operand.label;
    uint64_t at[CLC_MAX_RANK];
    if (label && clc_label_coordinates(label, offset, at))
        set_span(elements, (struct clc_span){label->offset, label->size});
    else if (label && !elements->gaps)
        elements->operand.label = NULL;
}

bool clc_elements_hold(const struct clc_elements *elements, uint64_t offset)
{
    uint64_t at[CLC_MAX_RANK], from = offset - elements->span.offset;
    if (from >= elements->span.size || !elements->gaps)
        return from < elements->span.size;
    const struct clc_image *image = image_of(elements);
    return image ? from % row_pitch(image) < image->width * image->pixel_size
                 : clc_label_coordinates(elements->operand.label, offset, at);
}

struct clc_span clc_span_in_chunk(struct clc_span span, size_t chunk)
{
    uint64_t start = MAX(span.offset, (uint64_t)chunk * CLC_CHUNK_SIZE);
    uint64_t end = MIN(span.offset + span.size, ((uint64_t)chunk + 1) * CLC_CHUNK_SIZE);
    return (struct clc_span){start, end > start ? end - start : 0};
}

void clc_elements_visit(const struct clc_elements *elements, struct clc_span part,
                        bool (*wanted)(const struct clc_member *member), clc_element_handler visit,
                        void *context)
{
    const struct clc_type *type = elements->type;
    const struct clc_member *members[CLC_MAX_MEMBERS];
    size_t count = 0;
    for (uint32_t m = 0; m < type->member_count; m++)
        if (!wanted || wanted(&type->members[m]))
            members[count++] = &type->members[m];
    uint64_t item = part.offset - (part.offset - elements->span.offset) % type->size;
    for (; count && item < part.offset + part.size; item += type->size) {
        if (elements->gaps && !clc_elements_hold(elements, item))
            continue;
        for (size_t m = 0; m < count; m++) {
            uint64_t at = item + members[m]->offset;
            for (uint32_t lane = 0; lane < members[m]->count; lane++, at += members[m]->size)
                if (at - part.offset < part.size)
                    visit(members[m], at, context);
        }
    }
}

uint64_t clc_element_bits(const struct clc_member *member, const uint8_t *bytes)
{
    struct clc_member first = *member;
    first.offset = 0;
    return clc_member_bits(&first, bytes, 0);
}

/* Rounds down, also before where the operand points. */
static int64_t item_number(const struct clc_elements *elements, uint64_t offset)
{
    int64_t position = (int64_t)(offset - elements->operand.shown.offset);
    int64_t size = elements->type->size;
    return position / size - (position % size < 0);
}

struct clc_element clc_element_at(const struct clc_elements *elements, uint64_t offset)
{
    const struct clc_type *type = elements->type;
    uint64_t inside = (offset - elements->span.offset) % type->size, item = offset - inside;
    const struct clc_member *member = type->members;
    while (member + 1 < type->members + type->member_count && member[1].offset <= inside)
        member++;
    uint32_t lane =
        inside < member->offset
            ? 0
            : (uint32_t)MIN((inside - member->offset) / member->size, member->count - 1);
    return (struct clc_element){item + member->offset + (uint64_t)lane * member->size, member, lane,
                                item_number(elements, item) * type->scalars + member->first + lane};
}

struct clc_shape clc_elements_shape(const struct clc_elements *elements)
{
    const struct clc_launch *launch = &elements->view->launch;
    const struct clc_label *label = label_of(elements);
    struct clc_shape shape = {.count = label ? label->rank : launch->dimensions};
    if (image_of(elements) && !label)
        return elements->operand.shape;
    for (size_t i = 0; i < shape.count; i++)
        shape.sizes[i] = label ? label->axes[i].size : launch->global[shape.count - 1 - i];
    if (label)
        return shape;
    while (shape.count > 1 && shape.sizes[0] == 1)
        memmove(shape.sizes, shape.sizes + 1, --shape.count * sizeof *shape.sizes);
    uint64_t items = elements->span.size / elements->type->size;
    return shape.count && clc_shape_elements(&shape) == items &&
                   elements->span.offset == elements->operand.shown.offset
               ? shape
               : (struct clc_shape){{items}, 1};
}

void clc_element_coordinates(const struct clc_elements *elements, uint64_t offset,
                             uint64_t at[CLC_MAX_DIMENSIONS])
{
    struct clc_shape shape = clc_elements_shape(elements);
    const struct clc_image *image = image_of(elements);
    uint64_t ranked[CLC_MAX_RANK] = {0}, from = offset - elements->span.offset;
    if (label_of(elements)) {
        clc_label_coordinates(elements->operand.label, offset, ranked);
        memcpy(at, ranked, shape.count * sizeof *at);
        return;
    }
    at[0] =
        image ? from / row_pitch(image) * image->width + from % row_pitch(image) / image->pixel_size
              : (uint64_t)item_number(elements, offset);
    for (size_t i = shape.count; i-- > 1;) {
        at[i] = at[0] % MAX(shape.sizes[i], 1);
        at[0] /= MAX(shape.sizes[i], 1);
    }
}

uint64_t clc_item_offset(const struct clc_elements *elements, const uint64_t *at)
{
    const struct clc_label *label = label_of(elements);
    const struct clc_image *image = image_of(elements);
    struct clc_shape shape = clc_elements_shape(elements);
    uint64_t item = 0, offset = label ? clc_label_origin(label) : elements->operand.shown.offset;
    for (size_t i = 0; i < shape.count; i++) {
        if (label)
            offset += at[i] * (uint64_t)label->axes[i].stride;
        else
            item = item * shape.sizes[i] + at[i];
    }
    if (!image || !image->width)
        return offset + item * elements->type->size;
    return offset + item / image->width * row_pitch(image) +
           item % image->width * image->pixel_size;
}

static bool element_numbered(const struct clc_elements *elements, uint64_t index,
                             struct clc_element *element)
{
    const struct clc_type *type = elements->type;
    struct clc_span shown = elements->operand.shown;
    uint64_t item = index / type->scalars, scalar = index % type->scalars;
    if (item >= shown.size / type->size)
        return false;
    for (const struct clc_member *member = type->members;
         member < type->members + type->member_count; member++) {
        uint32_t lane = (uint32_t)scalar - member->first;
        *element = (struct clc_element){shown.offset + item * type->size + member->offset +
                                            (uint64_t)lane * member->size,
                                        member, lane, (int64_t)index};
        if (lane < member->count)
            return true;
    }
    return false;
}

clc_status clc_element_parse(const struct clc_elements *elements, const char *text,
                             struct clc_element *element)
{
    struct clc_shape shape = clc_elements_shape(elements);
    uint64_t at[CLC_MAX_DIMENSIONS + 1] = {0};
    size_t count = 0;
    const char *rest = text + strspn(text, "[( ");
    bool inside = true;
    for (; count < CLC_COUNT(at) && clc_take_decimal(&rest, &at[count]); count++) {
        inside &= count >= shape.count || at[count] < shape.sizes[count];
        rest += strspn(rest, ", ");
    }
    if (!count || rest[strspn(rest, "]) ")])
        return clc_fail(CLC_INVALID, "'%s' is no index; write one as 5325 or as 41,77", text);
    if (count == 1 && element_numbered(elements, at[0], element))
        return clc_ok();
    /* One more than the shape has picks a scalar of the item. */
    uint64_t scalar = count > shape.count ? at[shape.count] : 0;
    if (count > 1 && count - shape.count <= 1 && inside && scalar < elements->type->scalars) {
        uint64_t item = (uint64_t)item_number(elements, clc_item_offset(elements, at));
        if (element_numbered(elements, item * elements->type->scalars + scalar, element))
            return clc_ok();
    }
    struct clc_buffer type = {0};
    clc_elements_describe(elements, &type);
    clc_status status = clc_fail(CLC_INVALID, "argument %s has no element %s: it is %s",
                                 elements->operand.id, text, clc_buffer_text(&type));
    clc_buffer_free(&type);
    return status;
}

void clc_elements_name(const struct clc_elements *elements, struct clc_buffer *out)
{
    const struct clc_label *label = elements->operand.label;
    const char *name = elements->index < elements->view->launch.argument_count
                           ? clc_launch_parameter(elements->view, elements->index)->name
                           : "";
    name = label && *label->name ? label->name : name;
    clc_buffer_printf(out,
                      *name                               ? "%s"
                      : strchr(elements->operand.id, '+') ? "arg(%s)"
                                                          : "arg%s",
                      *name ? name : elements->operand.id);
}

static void print_numbers(const uint64_t *numbers, size_t count, struct clc_buffer *out)
{
    clc_buffer_printf(out, "[");
    for (size_t i = 0; i < count; i++)
        clc_buffer_printf(out, "%s%" PRId64, i ? "," : "", (int64_t)numbers[i]);
    clc_buffer_printf(out, "]");
}

void clc_elements_describe(const struct clc_elements *elements, struct clc_buffer *out)
{
    const struct clc_label *label = label_of(elements);
    const struct clc_scalar_info *scalar = clc_scalar_info(elements->type->members[0].scalar);
    struct clc_shape shape = clc_elements_shape(elements);
    bool as_labelled = label && strcmp(clc_label_type(label->type)->scalar, scalar->name) == 0;
    clc_buffer_printf(out, "%s", as_labelled ? label->type : elements->type->name);
    print_numbers(shape.sizes, shape.count, out);
}

void clc_item_name(const struct clc_elements *elements, uint64_t offset, struct clc_buffer *out)
{
    uint64_t at[CLC_MAX_DIMENSIONS];
    clc_elements_name(elements, out);
    clc_element_coordinates(elements, offset, at);
    print_numbers(at, clc_elements_shape(elements).count, out);
}

void clc_element_name(const struct clc_elements *elements, uint64_t offset, struct clc_buffer *out)
{
    struct clc_element element = clc_element_at(elements, offset);
    const char *name = element.member->name;
    clc_item_name(elements, offset, out);
    if (*name)
        clc_buffer_printf(out, ".%s", name);
    if (element.member->count > 1)
        clc_buffer_printf(out, *name ? "[%u]" : ".s%x", element.lane);
}
