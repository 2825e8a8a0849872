#include "format/record/reference.h"
#include "format/record/walk.h"

struct decoder {
    struct clc_arena *arena;
    size_t budget; /* a few bytes can ask for a large struct, so lists are counted against this */
    bool skipped;
};

static bool take_fields(struct decoder *decoder, const struct clc_schema *schema,
                        struct clc_bytes in, void *record);

static void set_empty(const struct clc_schema *schema, void *record)
{
    memset(record, 0, schema->size);
    for (size_t i = 0; i < schema->field_count; i++) {
        const struct clc_field *field = &schema->fields[i];
        void *value = (char *)record + field->offset;
        if (field->shape == CLC_SHAPE_ONE && field->type == CLC_FIELD_STRING)
            *(const char **)value = "";
        if (field->shape == CLC_SHAPE_ONE && field->type == CLC_FIELD_STRUCT)
            set_empty(field->schema, value);
    }
}

static bool set_number(const struct clc_field *field, uint64_t number, void *value)
{
    switch (field->type) {
    case CLC_FIELD_BOOL:
        *(bool *)value = number != 0;
        return true;
    case CLC_FIELD_U32:
        *(uint32_t *)value = (uint32_t)number;
        return number <= UINT32_MAX;
    case CLC_FIELD_U64:
        *(uint64_t *)value = number;
        return true;
    default:
        *(int64_t *)value = wire_unzigzag(number);
        return true;
    }
}

static bool set_body(struct decoder *decoder, const struct clc_field *field, struct clc_bytes body,
                     void *value)
{
    if (field->type == CLC_FIELD_CONTENT)
        return !body.size || reference_take_content(&body, value);
    if (field->type == CLC_FIELD_TEXT)
        return !body.size || reference_take_text(&body, value);
    if (field->type == CLC_FIELD_STRUCT)
        return take_fields(decoder, field->schema, body, value) &&
               (!field->schema->valid || field->schema->valid(value));
    const void *copy = body.size ? clc_arena_copy(decoder->arena, body.data, body.size) : "";
    if (field->type == CLC_FIELD_STRING)
        *(const char **)value = copy;
    else
        *(struct clc_bytes *)value = (struct clc_bytes){copy, body.size};
    return copy != NULL;
}

static bool take_item(struct decoder *decoder, const struct clc_field *field, struct clc_bytes *in,
                      void *value)
{
    uint64_t number;
    struct clc_bytes body;
    if (field_is_number(field))
        return wire_take_varint(in, &number) && set_number(field, number, value);
    return wire_take_sized(in, &body) && set_body(decoder, field, body, value);
}

static char *new_items(struct decoder *decoder, const struct clc_field *field, uint64_t count,
                       void *record)
{
    size_t size = field_item_size(field);
    if (count > decoder->budget / size)
        return NULL;
    decoder->budget -= count * size;
    char *items = clc_arena_array(decoder->arena, count, size);
    memcpy((char *)record + field->offset, &items, sizeof items);
    return items;
}

static bool take_field(struct decoder *decoder, const struct clc_field *field, struct clc_bytes *in,
                       void *record)
{
    if (field->shape == CLC_SHAPE_ONE)
        return take_item(decoder, field, in, (char *)record + field->offset);
    if (field->shape == CLC_SHAPE_OPTIONAL) {
        char *item = new_items(decoder, field, 1, record);
        return item && take_item(decoder, field, in, item);
    }
    struct clc_bytes list;
    uint64_t count;
    if (!wire_take_sized(in, &list) || !wire_take_varint(&list, &count) || count > list.size)
        return false;
    char *items = new_items(decoder, field, count, record);
    if (!items)
        return false;
    *(size_t *)((char *)record + field->other) = count;
    for (size_t i = 0; i < count; i++)
        if (!take_item(decoder, field, &list, items + i * field_item_size(field)))
            return false;
    return true;
}

static bool take_fields(struct decoder *decoder, const struct clc_schema *schema,
                        struct clc_bytes in, void *record)
{
    set_empty(schema, record);
    size_t row = 0;
    while (in.size) {
        uint64_t key, skipped;
        struct clc_bytes unknown;
        if (!wire_take_varint(&in, &key))
            return false;
        bool sized = key & 1;
        while (row < schema->field_count && schema->fields[row].tag < key >> 1)
            row++;
        if (row == schema->field_count || schema->fields[row].tag != key >> 1) {
            if (!(sized ? wire_take_sized(&in, &unknown) : wire_take_varint(&in, &skipped)))
                return false;
            decoder->skipped = true;
            continue;
        }
        const struct clc_field *field = &schema->fields[row++];
        if (sized == (field->shape == CLC_SHAPE_ONE && field_is_number(field)) ||
            !take_field(decoder, field, &in, record))
            return false;
    }
    for (size_t i = 0; i < schema->field_count; i++) {
        const struct clc_field *field = &schema->fields[i];
        if (field->type == CLC_FIELD_AFTER)
            *(uint64_t *)((char *)record + field->offset) += field_base(field, record);
    }
    return true;
}

bool clc_record_decode_noting(const struct clc_schema *schema, struct clc_bytes in,
                              struct clc_arena *arena, void *record, bool *unknown)
{
    struct decoder decoder = {arena, CLC_MAX_DECODED_SIZE, false};
    uint64_t id = 0;
    if ((schema->keyed && !wire_take_varint(&in, &id)) ||
        !take_fields(&decoder, schema, in, record))
        return false;
    *unknown |= decoder.skipped;
    if (schema->keyed)
        *(uint64_t *)record = id;
    return !schema->valid || schema->valid(record);
}
