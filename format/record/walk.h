/* How the encoder, the decoder and the visitor find a field's values in a struct. */
#ifndef CLC_FORMAT_RECORD_WALK_H
#define CLC_FORMAT_RECORD_WALK_H

#include "format/record/schema.h"

#include <string.h>

static inline size_t field_item_size(const struct clc_field *field)
{
    switch (field->type) {
    case CLC_FIELD_BOOL:
        return sizeof(bool);
    case CLC_FIELD_U32:
        return sizeof(uint32_t);
    case CLC_FIELD_STRING:
        return sizeof(const char *);
    case CLC_FIELD_BYTES:
        return sizeof(struct clc_bytes);
    case CLC_FIELD_CONTENT:
        return sizeof(struct clc_content);
    case CLC_FIELD_TEXT:
        return sizeof(struct clc_text);
    case CLC_FIELD_STRUCT:
        return field->schema->size;
    default:
        return sizeof(uint64_t);
    }
}

/* Whether one value of the field is stored as a varint, and not as a length and bytes. */
static inline bool field_is_number(const struct clc_field *field)
{
    return field->type <= CLC_FIELD_AFTER;
}

/* Returns the field's first value and says how many there are. */
static inline char *field_items(const struct clc_field *field, const void *record, size_t *count)
{
    char *items = (char *)record + field->offset;
    *count = 1;
    if (field->shape == CLC_SHAPE_ONE)
        return items;
    memcpy(&items, (const char *)record + field->offset, sizeof items);
    if (!items)
        *count = 0;
    else if (field->shape == CLC_SHAPE_LIST)
        memcpy(count, (const char *)record + field->other, sizeof *count);
    return items;
}

static inline uint64_t field_base(const struct clc_field *field, const void *record)
{
    return *(const uint64_t *)((const char *)record + field->other);
}

#endif
