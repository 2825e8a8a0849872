#include "format/record/put_fields.h"
#include "format/record/reference.h"

/* A length is known only after its bytes. Most take one byte, so one is kept free for it. */
static size_t open_length(struct clc_buffer *out)
{
    wire_put_varint(out, 0);
    return out->size;
}

static size_t close_length(struct clc_buffer *out, size_t start)
{
    size_t size = out->size - start;
    if (!out->failed && size < 0x80) {
        out->data[start - 1] = (uint8_t)size;
        return size;
    }
    if (out->failed || !clc_buffer_room(out, WIRE_MAX_VARINT))
        return size;
    uint8_t length[WIRE_MAX_VARINT];
    size_t extra = (size_t)(wire_store_varint(length, size) - length) - 1;
    memmove(out->data + start + extra, out->data + start, size);
    memcpy(out->data + start - 1, length, extra + 1);
    out->size += extra;
    return size;
}

static void put_body(const struct clc_field *field, const void *value, struct clc_buffer *out)
{
    const struct clc_bytes *bytes = value;
    switch (field->type) {
    case CLC_FIELD_STRING:
        if (*(const char *const *)value)
            clc_buffer_append(out, *(const char *const *)value,
                              strlen(*(const char *const *)value));
        break;
    case CLC_FIELD_BYTES:
        clc_buffer_append(out, bytes->data, bytes->size);
        break;
    case CLC_FIELD_CONTENT:
        if (((const struct clc_content *)value)->size)
            reference_put_content(out, value);
        break;
    case CLC_FIELD_TEXT:
        if (((const struct clc_text *)value)->size)
            reference_put_text(out, value);
        break;
    default:
        field->schema->put(value, out);
    }
}

static void put_list(const struct clc_field *field, const char *items, size_t count,
                     struct clc_buffer *out)
{
    wire_put_varint(out, count);
    for (size_t i = 0; i < count; i++) {
        const char *item = items + i * field_item_size(field);
        if (field_is_number(field)) {
            wire_put_varint(out, field_number(field, item, item));
            continue;
        }
        size_t start = open_length(out);
        put_body(field, item, out);
        close_length(out, start);
    }
}

void put_sized_field(const struct clc_field *field, const void *record, struct clc_buffer *out)
{
    size_t count;
    const char *items = field_items(field, record, &count);
    if (!count)
        return;
    size_t before = out->size;
    wire_put_varint(out, (uint64_t)field->tag << 1 | 1);
    size_t start = open_length(out);
    if (field->shape == CLC_SHAPE_LIST)
        put_list(field, items, count, out);
    else
        put_body(field, items, out);
    if (!close_length(out, start) && field->shape == CLC_SHAPE_ONE)
        out->size = before;
}

void clc_record_encode(const struct clc_schema *schema, const void *record, struct clc_buffer *out)
{
    if (schema->keyed)
        wire_put_varint(out, *(const uint64_t *)record);
    if (schema->put)
        schema->put(record, out);
}
