/* Encodes a struct's fields. It is inline so that each schema gets a copy with its table worked in,
 * in which a field that is zero, as most are, costs one comparison. */
#ifndef CLC_FORMAT_RECORD_PUT_FIELDS_H
#define CLC_FORMAT_RECORD_PUT_FIELDS_H

#include "base/wire.h"
#include "format/record/walk.h"

#define FIELDS_INLINE __attribute__((always_inline)) static inline

void put_sized_field(const struct clc_field *field, const void *record, struct clc_buffer *out);

FIELDS_INLINE uint64_t field_number(const struct clc_field *field, const void *record,
                                    const void *value)
{
    switch (field->type) {
    case CLC_FIELD_BOOL:
        return *(const bool *)value;
    case CLC_FIELD_U32:
        return *(const uint32_t *)value;
    case CLC_FIELD_I64:
        return wire_zigzag(*(const int64_t *)value);
    case CLC_FIELD_AFTER:
        return wire_zigzag((int64_t)(*(const uint64_t *)value - field_base(field, record)));
    default:
        return *(const uint64_t *)value;
    }
}

/* Whatever is not a number or a struct is empty when its first word, a pointer or a size, is 0. */
FIELDS_INLINE bool field_is_plainly_empty(const struct clc_field *field, const void *value)
{
    static const uint8_t zeros[128];
    bool is_struct = field->shape == CLC_SHAPE_ONE && field->type == CLC_FIELD_STRUCT;
    size_t size = is_struct ? field->schema->size : sizeof(uintptr_t);
    return size <= sizeof zeros && memcmp(value, zeros, size) == 0;
}

/* A field that is zero or empty is left out. */
FIELDS_INLINE void put_fields(const struct clc_field *fields, size_t count, const void *record,
                              struct clc_buffer *out)
{
    uint8_t *at = clc_buffer_room(out, count * 2 * WIRE_MAX_VARINT);
    if (!at)
        return;
#pragma GCC unroll 64
    for (size_t i = 0; i < count; i++) {
        const struct clc_field *field = &fields[i];
        const char *value = (const char *)record + field->offset;
        if (field->shape == CLC_SHAPE_ONE && field_is_number(field)) {
            uint64_t number = field_number(field, record, value);
            if (number)
                at = wire_store_varint(wire_store_varint(at, (uint64_t)field->tag << 1), number);
        } else if (!field_is_plainly_empty(field, value)) {
            out->size = (size_t)(at - out->data);
            put_sized_field(field, record, out);
            if (!(at = clc_buffer_room(out, count * 2 * WIRE_MAX_VARINT)))
                return;
        }
    }
    out->size = (size_t)(at - out->data);
}

#endif
