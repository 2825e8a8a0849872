#include "analysis/data/strided.h"

#include <stdlib.h>
#include <string.h>

/* Of what broadcasting adds. Past it, an array is left as its bytes lie. */
#define MAX_GROWTH ((uint64_t)1 << 30)

struct clc_strided clc_strided_of(const struct clc_launch_operand *operand,
                                  const struct clc_type *type)
{
    const struct clc_label *label = operand->label;
    const struct clc_label_type *labelled = label ? clc_label_type(label->type) : NULL;
    if (!labelled || labelled->size != type->size || !clc_type_known(type) ||
        operand->shape.count || !label->rank || label->rank >= CLC_MAX_DIMENSIONS ||
        operand->shown.size != label->size)
        return (struct clc_strided){0};
    struct clc_strided strided = {label, .shape.count = label->rank, .item_size = type->size};
    for (size_t i = 0; i < label->rank; i++)
        strided.shape.sizes[i] = label->axes[i].size;
    strided.size = clc_shape_elements(&strided.shape) * type->size;
    return strided.size <= label->size + MAX_GROWTH ? strided : (struct clc_strided){0};
}

struct clc_strided clc_strided_whole(const struct clc_launch_operand *operand,
                                     const struct clc_type *type)
{
    struct clc_launch_operand whole = *operand;
    whole.shown = clc_operand_whole(operand);
    return clc_strided_of(&whole, type);
}

/* Steps to the next item, and returns its place in the label's span. */
static uint64_t advance(const struct clc_label *label, uint64_t *at, uint64_t place)
{
    for (size_t i = label->rank; i--;) {
        uint64_t stride = (uint64_t)label->axes[i].stride;
        if (++at[i] < label->axes[i].size)
            return place + stride;
        place -= (at[i] - 1) * stride;
        at[i] = 0;
    }
    return place;
}

clc_status clc_strided_scatter(const struct clc_strided *strided, const struct clc_reader *reader,
                               const struct clc_launch_operand *operand, struct clc_arena *arena,
                               struct clc_bytes *bytes)
{
    const struct clc_label *label = strided->label;
    if (!label)
        return clc_ok();
    uint8_t *span = clc_arena_array(arena, label->size, 1);
    if (!span)
        return clc_no_memory();
    CLC_TRY(clc_reader_content(reader, &operand->memory->before.content, label->offset, label->size,
                               span));
    uint64_t at[CLC_MAX_DIMENSIONS] = {0}, place = clc_label_origin(label) - label->offset;
    for (uint64_t done = 0; done < strided->size; done += strided->item_size) {
        memcpy(span + place, bytes->data + done, strided->item_size);
        place = advance(label, at, place);
    }
    for (uint64_t done = 0; done < strided->size; done += strided->item_size) {
        if (memcmp(span + place, bytes->data + done, strided->item_size) != 0)
            return clc_fail(CLC_INVALID, "its elements share memory, and cannot differ");
        place = advance(label, at, place);
    }
    *bytes = (struct clc_bytes){span, label->size};
    return clc_ok();
}

clc_status clc_strided_gather(const struct clc_strided *strided, const struct clc_reader *reader,
                              const struct clc_content *content, uint8_t *items)
{
    const struct clc_label *label = strided->label;
    uint8_t *span = malloc(label->size);
    clc_status status = span ? clc_reader_content(reader, content, label->offset, label->size, span)
                             : clc_no_memory();
    uint64_t at[CLC_MAX_DIMENSIONS] = {0}, place = clc_label_origin(label) - label->offset;
    for (uint64_t done = 0; !clc_failed(status) && done < strided->size;
         done += strided->item_size) {
        memcpy(items + done, span + place, strided->item_size);
        place = advance(label, at, place);
    }
    free(span);
    return status;
}
