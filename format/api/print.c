#include "format/api/print.h"

#include "base/text/escape.h"
#include "format/api/api.h"
#include "format/api/encode.h"

#include <inttypes.h>
#include <string.h>

enum {
    SHORT_TEXT = 64,
    SHORT_BYTES = 32,
    SHORT_LIST = 16
};

/* One walk serves both notations: exactly one of `json` and `line` is set. */
struct walk {
    struct clc_call_printer *printer;
    struct clc_json *json;
    struct clc_buffer *line;
    bool after_value;
};

static void append(struct clc_buffer *out, const char *text)
{
    clc_buffer_append(out, text, strlen(text));
}

static void begin_value(struct walk *walk, const char *key)
{
    if (walk->after_value)
        append(walk->line, ", ");
    if (key) {
        clc_escape(walk->line, CLC_ESCAPE_LINE, key);
        append(walk->line, "=");
    }
    walk->after_value = true;
}

static struct clc_buffer *new_word(struct walk *walk)
{
    clc_buffer_clear(&walk->printer->word);
    return &walk->printer->word;
}

/* Shows the word, which JSON quotes unless it is a plain number. */
static void show_word(struct walk *walk, const char *key)
{
    const char *word = clc_buffer_text(&walk->printer->word);
    if (!walk->json) {
        begin_value(walk, key);
        append(walk->line, word);
    } else if (*word && word[strspn(word, "-0123456789")] == '\0') {
        clc_json_raw(walk->json, key, word);
    } else {
        clc_json_string(walk->json, key, word);
    }
}

static void show_nothing(struct walk *walk, const char *key, const char *in_line)
{
    if (walk->json) {
        clc_json_null(walk->json, key);
        return;
    }
    begin_value(walk, key);
    append(walk->line, in_line);
}

static size_t shortened(const struct walk *walk, size_t size, size_t limit)
{
    return walk->json || walk->printer->full || size <= limit ? size : limit;
}

static void show_string(struct walk *walk, const char *key, const char *text, size_t size)
{
    if (walk->json) {
        clc_json_text(walk->json, key, text, size);
        return;
    }
    size_t shown = shortened(walk, size, SHORT_TEXT), at = 0;
    begin_value(walk, key);
    append(walk->line, "\"");
    while (at < shown) {
        char character[5] = "";
        size_t length = clc_utf8_length(text + at, size - at);
        memcpy(character, text + at, length ? length : 1);
        at += length ? length : 1;
        if (character[0] == '"' || character[0] == '\\')
            append(walk->line, "\\");
        clc_escape(walk->line, CLC_ESCAPE_LINE, character[0] ? character : "\\0");
    }
    append(walk->line, at < size ? "\"..." : "\"");
}

static void show_bytes(struct walk *walk, const char *key, struct clc_bytes bytes)
{
    if (walk->json) {
        clc_json_hex(walk->json, key, bytes.data, bytes.size);
        return;
    }
    size_t shown = shortened(walk, bytes.size, SHORT_BYTES);
    begin_value(walk, key);
    append(walk->line, "<");
    for (size_t i = 0; i < shown; i++)
        clc_buffer_printf(walk->line, "%s%02x", i && i % 4 == 0 ? " " : "", bytes.data[i]);
    append(walk->line, shown < bytes.size ? "...>" : ">");
}

static void open_list(struct walk *walk, const char *key, bool named)
{
    if (walk->json) {
        (named ? clc_json_begin_object : clc_json_begin_array)(walk->json, key);
        return;
    }
    begin_value(walk, key);
    append(walk->line, named ? "{" : "[");
    walk->after_value = false;
}

static void close_list(struct walk *walk, bool named)
{
    if (walk->json)
        (named ? clc_json_end_object : clc_json_end_array)(walk->json);
    else
        append(walk->line, named ? "}" : "]");
    walk->after_value = true;
}

static void show_stored(struct walk *walk, const char *key, uint64_t size, struct clc_hash hash)
{
    open_list(walk, key, true);
    clc_buffer_printf(new_word(walk), "%" PRIu64, size);
    show_word(walk, "size");
    if (walk->json)
        clc_json_printf(walk->json, "hash", "%016" PRIx64 "%016" PRIx64, hash.high, hash.low);
    close_list(walk, true);
}

static void show_text(struct walk *walk, const char *key, const struct clc_text *text)
{
    struct clc_call_printer *printer = walk->printer;
    const char *data;
    if (printer->reader &&
        !clc_failed(clc_reader_text(printer->reader, text, &printer->arena, &data)))
        show_string(walk, key, data, text->size);
    else
        show_stored(walk, key, text->size, text->hash);
    clc_arena_reset(&printer->arena);
}

static void show_value(struct walk *walk, const char *key, const struct clc_api_type *type,
                       bool many, const struct clc_value *value);

static void show_list(struct walk *walk, const char *key, const struct clc_api_type *type,
                      bool many, const struct clc_value *list)
{
    bool named = !many && type && type->member_count && type->member_count == list->item_count;
    size_t shown = named ? list->item_count : shortened(walk, list->item_count, SHORT_LIST);
    struct clc_api_property_walk properties = {0};
    open_list(walk, key, named);
    for (size_t i = 0; i < shown; i++) {
        const struct clc_value *item = &list->items[i];
        const struct clc_api_type *item_type = named ? type->members[i].type : type;
        if (type && type->class == CLC_CLASS_PROPERTIES)
            item_type = clc_api_property_step(&properties, type,
                                              item->kind == CLC_VALUE_NULL ? 0 : item->number);
        const struct clc_api_member *member = named ? &type->members[i] : NULL;
        if (!member)
            show_value(walk, NULL, item_type, false, item);
        else if (item->kind != CLC_VALUE_ABSENT)
            show_value(walk, member->name, item_type, member->is_array || member->count >= 0, item);
    }
    if (shown < list->item_count)
        clc_buffer_printf(walk->line, ", ... %zu more", list->item_count - shown);
    close_list(walk, named);
}

static void show_number(struct walk *walk, const char *key, const struct clc_api_type *type,
                        const struct clc_value *value)
{
    if (value->kind == CLC_VALUE_OBJECT)
        clc_buffer_printf(new_word(walk), "#%" PRIu64, value->number);
    else if (value->kind == CLC_VALUE_ADDRESS)
        clc_buffer_printf(new_word(walk), "0x%" PRIx64, value->number);
    else if (value->kind == CLC_VALUE_SIGNED && !type)
        clc_buffer_printf(new_word(walk), "%" PRId64, (int64_t)value->number);
    else
        clc_api_format_number(type, value->number, new_word(walk));
    const char *word = clc_buffer_text(&walk->printer->word);
    if (walk->json && type && type->class == CLC_CLASS_REAL && !strpbrk(word, "n#x"))
        clc_json_raw(walk->json, key, word);
    else
        show_word(walk, key);
}

/* `many` tells an array of structs from one struct. */
static void show_value(struct walk *walk, const char *key, const struct clc_api_type *type,
                       bool many, const struct clc_value *value)
{
    switch (value->kind) {
    case CLC_VALUE_NULL:
        show_nothing(walk, key, "NULL");
        break;
    case CLC_VALUE_ABSENT:
        show_nothing(walk, key, "?");
        break;
    case CLC_VALUE_BYTES:
        show_bytes(walk, key, value->bytes);
        break;
    case CLC_VALUE_STRING:
        show_string(walk, key, (const char *)value->bytes.data, value->bytes.size);
        break;
    case CLC_VALUE_LIST:
        show_list(walk, key, type, many, value);
        break;
    case CLC_VALUE_CONTENT:
        show_stored(walk, key, value->content.size, value->content.root.hash);
        break;
    case CLC_VALUE_TEXT:
        show_text(walk, key, &value->text);
        break;
    default:
        show_number(walk, key, type, value);
    }
}

static void show_arguments(struct walk *walk, const struct clc_call *call,
                           const struct clc_api_function *function)
{
    for (size_t i = 0; i < call->function->parameter_count; i++) {
        const struct clc_parameter *recorded = &call->function->parameters[i];
        const struct clc_api_parameter *p = function ? &function->parameters[i] : NULL;
        const struct clc_api_type *type = p ? p->type : clc_api_find_type(recorded->type);
        bool many = !p || p->count >= 0 || p->written >= 0 || p->fixed;
        if (p && p->selector >= 0 && !p->type) {
            const struct clc_api_constant *query =
                clc_api_find_constant(function->parameters[p->selector].type,
                                      (int64_t)call->arguments[p->selector].number);
            type = query ? query->type : NULL;
            many = query && query->many;
        }
        show_value(walk, recorded->name, type, many, &call->arguments[i]);
    }
}

static void show_status(struct walk *walk, const char *key, const struct clc_call *call,
                        const struct clc_api_function *function)
{
    struct clc_value status = {.kind = CLC_VALUE_SIGNED, .number = (uint64_t)call->status};
    show_number(walk, key,
                function ? function->status : clc_api_find_type(call->function->status_type),
                &status);
}

bool clc_call_failed(const struct clc_call *call)
{
    return call->returned && *call->function->status_type && call->status != 0;
}

void clc_print_call(struct clc_call_printer *printer, const struct clc_call *call,
                    struct clc_buffer *out)
{
    const struct clc_api_function *function = clc_api_describe(call->function);
    struct walk walk = {.printer = printer, .line = out};
    bool result = *call->function->result_type, status = *call->function->status_type;
    clc_escape(out, CLC_ESCAPE_LINE, call->function->name);
    append(out, "(");
    show_arguments(&walk, call, function);
    append(out, !call->returned ? ") <unfinished>" : result || status ? ") = " : ")");
    walk.after_value = false;
    if (call->returned && result)
        show_value(&walk, NULL, function ? function->result : NULL, false, &call->result);
    if (call->returned && status && (!result || call->status != 0))
        show_status(&walk, NULL, call, function);
}

void clc_print_call_json(struct clc_call_printer *printer, const struct clc_call *call,
                         struct clc_json *json)
{
    const struct clc_api_function *function = clc_api_describe(call->function);
    struct walk walk = {.printer = printer, .json = json};
    clc_json_begin_object(json, "args");
    show_arguments(&walk, call, function);
    clc_json_end_object(json);
    if (call->returned && *call->function->result_type)
        show_value(&walk, "result", function ? function->result : NULL, false, &call->result);
    if (call->returned && *call->function->status_type)
        show_status(&walk, "status", call, function);
    else
        clc_json_null(json, "status");
}

void clc_call_printer_free(struct clc_call_printer *printer)
{
    clc_buffer_free(&printer->word);
    clc_arena_free(&printer->arena);
}

static uint64_t no_object(const void *handle)
{
    (void)handle;
    return 0;
}

void clc_api_format_info(const struct clc_api_constant *query, const void *data, size_t size,
                         struct clc_buffer *out)
{
    static const struct clc_api_encoder encoder = {.object_id = no_object};
    struct clc_call_printer printer = {.full = true};
    struct walk walk = {.printer = &printer, .line = out};
    struct clc_buffer encoded = {0};
    struct clc_value value;
    clc_api_encode_info(&encoder, query, data, size, &encoded);
    struct clc_bytes in = clc_buffer_bytes(&encoded);
    if (encoded.failed || !clc_take_value(&in, &printer.arena, &value))
        out->failed = true;
    else if (value.kind == CLC_VALUE_STRING)
        clc_buffer_append(out, value.bytes.data, value.bytes.size);
    else
        show_value(&walk, NULL, query->type, query->many, &value);
    clc_buffer_free(&encoded);
    clc_call_printer_free(&printer);
}
