#include "format/api/encode.h"

#include "format/api/api.h"

#include <string.h>

_Static_assert(sizeof(void *) == 8 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "a narrower value is read from the front of its slot");

struct walk {
    const struct clc_api_encoder *encoder;
    struct clc_buffer *out;
    const struct clc_api_function *function;
    const uint64_t *slots;
    const struct clc_api_outcome *outcome;
    uint64_t choice; /* of the members of a union */
};

static uint64_t load(const void *data, size_t size)
{
    uint64_t wide;
    uint32_t narrow;
    if (size == sizeof(wide)) {
        memcpy(&wide, data, sizeof(wide));
        return wide;
    }
    if (size == sizeof(narrow)) {
        memcpy(&narrow, data, sizeof(narrow));
        return narrow;
    }
    wide = 0;
    memcpy(&wide, data, size < sizeof(wide) ? size : sizeof(wide));
    return wide;
}

static const void *as_pointer(uint64_t word)
{
    return (const void *)(uintptr_t)word;
}

static void put_pointer(const struct walk *walk, const void *pointer)
{
    if (pointer)
        clc_put_address(walk->out, (uintptr_t)pointer);
    else
        clc_put_null(walk->out);
}

/* Where this returns false, it has recorded the pointer itself. */
static bool follow(const struct walk *walk, const void *data, uint64_t size)
{
    if (data && size <= CLC_MAX_CONTENT_SIZE && walk->encoder->readable(data, size))
        return true;
    put_pointer(walk, data);
    return false;
}

static bool follow_array(const struct walk *walk, const void *data, uint64_t count, size_t size)
{
    return follow(walk, data, count <= CLC_API_MAX_ITEMS ? count * size : UINT64_MAX);
}

static void put_text(const struct walk *walk, const char *data, size_t size, bool as_file)
{
    struct clc_text text;
    if (!walk->encoder->store_text || (!as_file && size <= CLC_API_MAX_INLINE_SIZE))
        clc_put_string(walk->out, data, size);
    else if (walk->encoder->store_text(data, size, &text))
        clc_put_text(walk->out, &text);
    else
        put_pointer(walk, data);
}

static void put_bytes(const struct walk *walk, const void *data, size_t size, bool as_content)
{
    struct clc_content content;
    if (!walk->encoder->store_content || (!as_content && size <= CLC_API_MAX_INLINE_SIZE))
        clc_put_bytes(walk->out, data, size);
    else if (walk->encoder->store_content(data, size, &content))
        clc_put_content(walk->out, &content);
    else
        put_pointer(walk, data);
}

static void put_string(const struct walk *walk, const char *text, bool as_file)
{
    size_t length;
    if (walk->encoder->string_length(text, &length))
        put_text(walk, text, length, as_file);
    else
        put_pointer(walk, text);
}

static void put_handle(const struct walk *walk, const void *handle)
{
    uint64_t id = handle ? walk->encoder->object_id(handle) : 0;
    if (id)
        clc_put_object(walk->out, id);
    else
        put_pointer(walk, handle);
}

static void put_item(const struct walk *walk, const struct clc_api_type *type, const void *data,
                     size_t size);
static void put_list(const struct walk *walk, const struct clc_api_type *type, const char *data,
                     size_t count);

static void put_pointer_member(const struct walk *walk, const struct clc_api_type *type,
                               const struct clc_api_member *member, const char *data)
{
    const void *target = as_pointer(load(data + member->offset, member->size));
    const struct clc_api_member *counter = member->count < 0 ? NULL : &type->members[member->count];
    uint64_t count = counter ? load(data + counter->offset, counter->size) : 1;
    if (!follow_array(walk, target, count, member->type->size))
        return;
    if (counter)
        put_list(walk, member->type, target, count);
    else
        put_item(walk, member->type, target, member->type->size);
}

static void put_struct(struct walk walk, const struct clc_api_type *type, const char *data)
{
    clc_put_list(walk.out, type->member_count);
    for (size_t i = 0; i < type->member_count; i++) {
        const struct clc_api_member *member = &type->members[i];
        if (member->when && (walk.choice >= 64 || !(member->when >> walk.choice & 1)))
            clc_put_absent(walk.out);
        else if (member->is_pointer)
            put_pointer_member(&walk, type, member, data);
        else if (member->is_array)
            put_list(&walk, member->type, data + member->offset, member->size / member->type->size);
        else
            put_item(&walk, member->type, data + member->offset, member->size);
        if (member->type->class == CLC_CLASS_ENUM && !member->when)
            walk.choice = load(data + member->offset, member->size);
    }
}

/* Records the `size` readable bytes at `data` as one value of this type. */
static void put_item(const struct walk *walk, const struct clc_api_type *type, const void *data,
                     size_t size)
{
    switch (type->class) {
    case CLC_CLASS_SIGNED:
    case CLC_CLASS_STATUS:
        clc_put_signed(walk->out,
                       size == 4 ? (int32_t)load(data, size) : (int64_t)load(data, size));
        break;
    case CLC_CLASS_HANDLE:
        put_handle(walk, as_pointer(load(data, size)));
        break;
    case CLC_CLASS_ADDRESS:
    case CLC_CLASS_HOST:
    case CLC_CLASS_POINTER:
    case CLC_CLASS_CALLBACK:
        put_pointer(walk, as_pointer(load(data, size)));
        break;
    case CLC_CLASS_STRING:
        put_string(walk, as_pointer(load(data, size)), false);
        break;
    case CLC_CLASS_CHARACTERS:
        put_text(walk, data, strnlen(data, size), false);
        break;
    case CLC_CLASS_STRUCT:
        put_struct(*walk, type, data);
        break;
    case CLC_CLASS_BYTES:
        clc_put_bytes(walk->out, data, size);
        break;
    default:
        clc_put_unsigned(walk->out, load(data, size));
    }
}

static void put_list(const struct walk *walk, const struct clc_api_type *type, const char *data,
                     size_t count)
{
    struct clc_api_property_walk properties = {0};
    clc_put_list(walk->out, count);
    for (size_t i = 0; i < count; i++, data += type->size) {
        const struct clc_api_type *item = type;
        if (type->class == CLC_CLASS_PROPERTIES)
            item = clc_api_property_step(&properties, type, load(data, type->size));
        put_item(walk, item ? item : type, data, type->size);
    }
}

static void put_properties(const struct walk *walk, const struct clc_api_type *type,
                           const char *data)
{
    struct clc_api_property_walk properties = {0};
    size_t count = 0;
    for (; data && !properties.ended && count < CLC_API_MAX_PROPERTY_WORDS; count++) {
        const char *word = data + count * type->size;
        if (!walk->encoder->readable(word, type->size))
            break;
        clc_api_property_step(&properties, type, load(word, type->size));
    }
    if (properties.ended)
        put_list(walk, type, data, count);
    else
        put_pointer(walk, data);
}

static void put_info(const struct walk *walk, const struct clc_api_constant *query,
                     const void *data, size_t size)
{
    const struct clc_api_type *type = query ? query->type : NULL;
    if (type && query->many && size % type->size == 0 && size / type->size <= CLC_API_MAX_ITEMS)
        put_list(walk, type, data, size / type->size);
    else if (type && (size == type->size || type->class == CLC_CLASS_CHARACTERS))
        put_item(walk, type, data, size);
    else
        put_bytes(walk, data, size, false);
}

static uint64_t number_in(const struct walk *walk, int index)
{
    return load(&walk->slots[index], walk->function->parameters[index].type->size);
}

static uint64_t count_of(const struct walk *walk, const struct clc_api_parameter *parameter)
{
    if (parameter->written < 0)
        return parameter->count < 0 ? parameter->fixed
                                    : number_in(walk, parameter->count) - parameter->less;
    const void *place = as_pointer(walk->slots[parameter->written]);
    size_t size = walk->function->parameters[parameter->written].type->size;
    uint64_t written = walk->outcome->written;
    if (place)
        written = walk->encoder->readable(place, size) ? load(place, size) : 0;
    uint64_t room = parameter->count < 0 ? written : number_in(walk, parameter->count);
    return written < room ? written : room;
}

static void put_pointee(const struct walk *walk, const struct clc_api_parameter *parameter,
                        const void *data)
{
    const struct clc_api_type *type = parameter->type;
    if (parameter->count < 0 && parameter->written < 0 && parameter->fixed == 0) {
        struct walk chosen = *walk;
        chosen.choice = parameter->selector < 0 ? 0 : number_in(walk, parameter->selector);
        if (follow(walk, data, type->size))
            put_item(&chosen, type, data, type->size);
        return;
    }
    uint64_t count = count_of(walk, parameter);
    if (!follow_array(walk, data, count, type->size))
        return;
    if (type->class == CLC_CLASS_CHARACTERS)
        put_item(walk, type, data, count);
    else
        put_list(walk, type, data, count);
}

/* A source with no length, or with length 0, ends at its NUL. */
static void put_pieces(const struct walk *walk, const struct clc_api_parameter *parameter,
                       const char *pieces)
{
    uint64_t count = count_of(walk, parameter);
    const char *lengths = as_pointer(walk->slots[parameter->lengths]);
    if (!follow_array(walk, pieces, count, sizeof(void *)))
        return;
    bool bad_lengths = lengths && !walk->encoder->readable(lengths, count * sizeof(size_t));
    bool sources = parameter->role == CLC_ROLE_SOURCES;
    clc_put_list(walk->out, count);
    for (size_t i = 0; i < count; i++) {
        const char *piece = as_pointer(load(pieces + i * sizeof(void *), sizeof(void *)));
        if (bad_lengths || (!sources && !lengths)) {
            put_pointer(walk, piece);
            continue;
        }
        size_t length = lengths ? load(lengths + i * sizeof(size_t), sizeof(size_t)) : 0;
        if (sources && length == 0)
            put_string(walk, piece, true);
        else if (!follow(walk, piece, length))
            continue;
        else if (sources)
            put_text(walk, piece, length, true);
        else
            put_bytes(walk, piece, length, true);
    }
}

static void put_sized(const struct walk *walk, const struct clc_api_parameter *parameter,
                      const void *data)
{
    uint64_t size = count_of(walk, parameter), id = 0;
    const struct clc_api_constant *query = NULL;
    if (parameter->selector >= 0)
        query = clc_api_find_constant(walk->function->parameters[parameter->selector].type,
                                      (int64_t)number_in(walk, parameter->selector));
    if (parameter->selector >= 0 && parameter->count < 0 && !parameter->fixed)
        size = query && query->type ? query->type->size : UINT64_MAX;
    if (!follow(walk, data, size))
        return;
    if (parameter->role == CLC_ROLE_ARGUMENT && size == sizeof(void *) && load(data, size))
        id = walk->encoder->object_id(as_pointer(load(data, size)));
    if (id)
        clc_put_object(walk->out, id);
    else if (parameter->selector >= 0)
        put_info(walk, query, data, size);
    else
        put_bytes(walk, data, size, parameter->role == CLC_ROLE_CONTENT);
}

static void put_parameter(const struct walk *walk, size_t index)
{
    const struct clc_api_parameter *parameter = &walk->function->parameters[index];
    const void *data = as_pointer(walk->slots[index]);
    switch (parameter->role) {
    case CLC_ROLE_VALUE:
        put_item(walk, parameter->type, &walk->slots[index], parameter->type->size);
        break;
    case CLC_ROLE_IN:
    case CLC_ROLE_OUT:
    case CLC_ROLE_ERRCODE:
        put_pointee(walk, parameter, data);
        break;
    case CLC_ROLE_PROPERTIES:
        put_properties(walk, parameter->type, data);
        break;
    case CLC_ROLE_SOURCES:
    case CLC_ROLE_BINARIES:
        put_pieces(walk, parameter, data);
        break;
    default:
        put_sized(walk, parameter, data);
    }
}

static const struct clc_api_outcome no_outcome;

void clc_api_encode_entry(const struct clc_api_encoder *encoder,
                          const struct clc_api_function *function, const uint64_t *slots,
                          struct clc_buffer *out)
{
    const struct walk walk = {encoder, out, function, slots, &no_outcome, 0};
    for (size_t i = 0; i < function->parameter_count; i++) {
        const struct clc_api_parameter *parameter = &function->parameters[i];
        bool is_value = parameter->role == CLC_ROLE_VALUE; /* as most are: spare them the detour */
        if (is_value && parameter->type->class == CLC_CLASS_UNSIGNED)
            clc_put_unsigned(out, load(&slots[i], parameter->type->size));
        else if (is_value && parameter->type->class == CLC_CLASS_HANDLE)
            put_handle(&walk, as_pointer(slots[i]));
        else if (!clc_api_is_output(parameter->role))
            put_parameter(&walk, i);
    }
}

void clc_api_encode_return(const struct clc_api_encoder *encoder,
                           const struct clc_api_function *function, const uint64_t *slots,
                           const struct clc_api_outcome *outcome, struct clc_buffer *out)
{
    const struct walk walk = {encoder, out, function, slots, outcome, 0};
    if (function->result)
        put_item(&walk, function->result, &outcome->result, function->result->size);
    for (size_t i = 0; function->has_outputs && i < function->parameter_count; i++) {
        const struct clc_api_parameter *parameter = &function->parameters[i];
        if (!clc_api_is_output(parameter->role))
            continue;
        if (!slots[i])
            clc_put_null(out);
        else if (outcome->succeeded || parameter->always || parameter->role == CLC_ROLE_ERRCODE)
            put_parameter(&walk, i);
        else
            clc_put_absent(out);
    }
}

void clc_api_encode_info(const struct clc_api_encoder *encoder,
                         const struct clc_api_constant *query, const void *data, size_t size,
                         struct clc_buffer *out)
{
    const struct walk walk = {.encoder = encoder, .out = out, .outcome = &no_outcome};
    put_info(&walk, query, data, size);
}
