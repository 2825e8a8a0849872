#include "format/record/call.h"

#include "format/record/reference.h"
#include "format/record/schema.h"
#include "format/record/value_head.h"

static inline void put_head(struct clc_buffer *out, enum clc_value_kind kind, uint64_t number)
{
    uint8_t *start = clc_buffer_room(out, VALUE_MAX_HEAD);
    if (start)
        out->size += (size_t)(value_store_head(start, kind, number) - start);
}

void clc_put_null(struct clc_buffer *out)
{
    put_head(out, CLC_VALUE_NULL, 0);
}

void clc_put_absent(struct clc_buffer *out)
{
    put_head(out, CLC_VALUE_ABSENT, 0);
}

void clc_put_unsigned(struct clc_buffer *out, uint64_t number)
{
    put_head(out, CLC_VALUE_UNSIGNED, number);
}

void clc_put_signed(struct clc_buffer *out, int64_t number)
{
    put_head(out, CLC_VALUE_SIGNED, wire_zigzag(number));
}

void clc_put_object(struct clc_buffer *out, uint64_t id)
{
    put_head(out, CLC_VALUE_OBJECT, id);
}

void clc_put_address(struct clc_buffer *out, uint64_t address)
{
    put_head(out, CLC_VALUE_ADDRESS, address);
}

void clc_put_bytes(struct clc_buffer *out, const void *data, size_t size)
{
    put_head(out, CLC_VALUE_BYTES, size);
    clc_buffer_append(out, data, size);
}

void clc_put_string(struct clc_buffer *out, const char *text, size_t size)
{
    put_head(out, CLC_VALUE_STRING, size);
    clc_buffer_append(out, text, size);
}

void clc_put_list(struct clc_buffer *out, size_t count)
{
    put_head(out, CLC_VALUE_LIST, count);
}

void clc_put_content(struct clc_buffer *out, const struct clc_content *content)
{
    put_head(out, CLC_VALUE_CONTENT, 0);
    reference_put_content(out, content);
}

void clc_put_text(struct clc_buffer *out, const struct clc_text *text)
{
    put_head(out, CLC_VALUE_TEXT, 0);
    reference_put_text(out, text);
}

void clc_put_value(struct clc_buffer *out, const struct clc_value *value)
{
    switch (value->kind) {
    case CLC_VALUE_NULL:
    case CLC_VALUE_ABSENT:
        put_head(out, value->kind, 0);
        break;
    case CLC_VALUE_SIGNED:
        clc_put_signed(out, (int64_t)value->number);
        break;
    case CLC_VALUE_BYTES:
    case CLC_VALUE_STRING:
        put_head(out, value->kind, value->bytes.size);
        clc_buffer_append(out, value->bytes.data, value->bytes.size);
        break;
    case CLC_VALUE_LIST:
        clc_put_list(out, value->item_count);
        for (size_t i = 0; i < value->item_count; i++)
            clc_put_value(out, &value->items[i]);
        break;
    case CLC_VALUE_CONTENT:
        clc_put_content(out, &value->content);
        break;
    case CLC_VALUE_TEXT:
        clc_put_text(out, &value->text);
        break;
    default:
        put_head(out, value->kind, value->number);
    }
}

static bool take_value(struct clc_bytes *in, struct clc_arena *arena, size_t arena_limit,
                       unsigned depth, struct clc_value *value)
{
    struct clc_bytes head;
    if (depth > CLC_MAX_VALUE_DEPTH || !wire_take_bytes(in, 1, &head))
        return false;
    uint64_t number = head.data[0] >> 4;
    if (number == VALUE_SMALL_LIMIT && !wire_take_varint(in, &number))
        return false;
    memset(value, 0, sizeof *value);
    value->kind = head.data[0] & 0xf;
    switch (value->kind) {
    case CLC_VALUE_NULL:
    case CLC_VALUE_ABSENT:
        return true;
    case CLC_VALUE_UNSIGNED:
    case CLC_VALUE_OBJECT:
    case CLC_VALUE_ADDRESS:
        value->number = number;
        return true;
    case CLC_VALUE_SIGNED:
        value->number = (uint64_t)wire_unzigzag(number);
        return true;
    case CLC_VALUE_BYTES:
    case CLC_VALUE_STRING:
        if (!wire_take_bytes(in, number, &value->bytes))
            return false;
        value->bytes.data = clc_arena_copy(arena, value->bytes.data, number);
        return value->bytes.data != NULL;
    case CLC_VALUE_LIST:
        if (number > in->size || arena->total + number * sizeof *value > arena_limit)
            return false;
        value->items = clc_arena_array(arena, number, sizeof *value);
        value->item_count = number;
        for (size_t i = 0; value->items && i < number; i++)
            if (!take_value(in, arena, arena_limit, depth + 1, &value->items[i]))
                return false;
        return value->items != NULL;
    case CLC_VALUE_CONTENT:
        return reference_take_content(in, &value->content);
    case CLC_VALUE_TEXT:
        return reference_take_text(in, &value->text);
    }
    return false;
}

bool clc_take_value(struct clc_bytes *in, struct clc_arena *arena, struct clc_value *value)
{
    return take_value(in, arena, arena->total + CLC_MAX_DECODED_SIZE, 0, value);
}

const struct clc_value *clc_call_argument(const struct clc_call *call, const char *name)
{
    for (size_t i = 0; i < call->function->parameter_count; i++)
        if (*call->function->parameters[i].name == *name &&
            strcmp(call->function->parameters[i].name, name) == 0)
            return &call->arguments[i];
    return NULL;
}
