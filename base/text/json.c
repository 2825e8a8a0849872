#include "base/text/json.h"

#include "base/text/escape.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static void put(struct clc_json *json, char character)
{
    putc_unlocked(character, json->out);
}

/* 0 where the character at the front needs an escape. */
static size_t plain_length(const struct clc_json *json, const uint8_t *text, size_t size)
{
    uint8_t first = text[0];
    if (first >= 0x80)
        return clc_utf8_length(text, size);
    if (json->in_html && (first == '<' || first == '>' || first == '&'))
        return 0;
    return first >= 0x20 && first != 0x7f && first != '"' && first != '\\';
}

static void put_escape(struct clc_json *json, uint8_t byte)
{
    if (byte == '"' || byte == '\\')
        fprintf(json->out, "\\%c", byte);
    else if (byte == '\n' || byte == '\t')
        fputs(byte == '\n' ? "\\n" : "\\t", json->out);
    else if (byte < 0x80)
        fprintf(json->out, "\\u%04x", byte);
    else
        fprintf(json->out, "\\\\x%02x", byte);
}

static void put_string(struct clc_json *json, const uint8_t *text, size_t size)
{
    put(json, '"');
    for (size_t at = 0; at < size;) {
        size_t start = at, length;
        while (at < size && (length = plain_length(json, text + at, size - at)))
            at += length;
        fwrite_unlocked(text + start, 1, at - start, json->out);
        if (at < size)
            put_escape(json, text[at++]);
    }
    put(json, '"');
}

static void put_digits(struct clc_json *json, uint64_t value, int least)
{
    char digits[20];
    int count = 0;
    for (; value || count < least; value /= 10)
        digits[count++] = (char)('0' + value % 10);
    while (count)
        put(json, digits[--count]);
}

static void begin_value(struct clc_json *json, const char *key)
{
    if (json->after_value)
        put(json, ',');
    if (key) {
        put_string(json, (const uint8_t *)key, strlen(key));
        put(json, ':');
    }
}

static void end_value(struct clc_json *json)
{
    json->after_value = json->depth > 0;
    if (json->depth == 0)
        put(json, '\n');
}

static void begin_container(struct clc_json *json, const char *key, char bracket)
{
    begin_value(json, key);
    put(json, bracket);
    json->depth++;
    json->after_value = false;
}

static void end_container(struct clc_json *json, char bracket)
{
    put(json, bracket);
    json->depth--;
    end_value(json);
}

void clc_json_begin_object(struct clc_json *json, const char *key)
{
    begin_container(json, key, '{');
}

void clc_json_end_object(struct clc_json *json)
{
    end_container(json, '}');
}

void clc_json_begin_array(struct clc_json *json, const char *key)
{
    begin_container(json, key, '[');
}

void clc_json_end_array(struct clc_json *json)
{
    end_container(json, ']');
}

void clc_json_raw(struct clc_json *json, const char *key, const char *value)
{
    begin_value(json, key);
    fputs_unlocked(value, json->out);
    end_value(json);
}

void clc_json_null(struct clc_json *json, const char *key)
{
    clc_json_raw(json, key, "null");
}

void clc_json_bool(struct clc_json *json, const char *key, bool value)
{
    clc_json_raw(json, key, value ? "true" : "false");
}

void clc_json_unsigned(struct clc_json *json, const char *key, uint64_t value)
{
    begin_value(json, key);
    put_digits(json, value, 1);
    end_value(json);
}

void clc_json_optional(struct clc_json *json, const char *key, uint64_t value, bool known)
{
    if (known)
        clc_json_unsigned(json, key, value);
    else
        clc_json_null(json, key);
}

void clc_json_signed(struct clc_json *json, const char *key, int64_t value)
{
    begin_value(json, key);
    if (value < 0)
        put(json, '-');
    put_digits(json, value < 0 ? 0 - (uint64_t)value : (uint64_t)value, 1);
    end_value(json);
}

void clc_json_thousandths(struct clc_json *json, const char *key, uint64_t value)
{
    begin_value(json, key);
    put_digits(json, value / 1000, 1);
    put(json, '.');
    put_digits(json, value % 1000, 3);
    end_value(json);
}

void clc_json_double(struct clc_json *json, const char *key, double value)
{
    if (!isfinite(value)) {
        clc_json_string(json, key, isnan(value) ? "nan" : value > 0 ? "inf" : "-inf");
        return;
    }
    char text[32];
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtod(text, NULL) == value)
            break;
    }
    clc_json_raw(json, key, text);
}

void clc_json_text(struct clc_json *json, const char *key, const void *text, size_t size)
{
    begin_value(json, key);
    put_string(json, text, size);
    end_value(json);
}

void clc_json_string(struct clc_json *json, const char *key, const char *text)
{
    if (text)
        clc_json_text(json, key, text, strlen(text));
    else
        clc_json_null(json, key);
}

void clc_json_printf(struct clc_json *json, const char *key, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text;
    if (vasprintf(&text, format, arguments) < 0)
        text = NULL;
    va_end(arguments);
    clc_json_string(json, key, text);
    free(text);
}

void clc_json_hex(struct clc_json *json, const char *key, const void *data, size_t size)
{
    static const char digits[] = "0123456789abcdef";
    const uint8_t *bytes = data;
    begin_value(json, key);
    put(json, '"');
    for (size_t i = 0; i < size; i++) {
        put(json, digits[bytes[i] >> 4]);
        put(json, digits[bytes[i] & 15]);
    }
    put(json, '"');
    end_value(json);
}

void clc_json_numbers(struct clc_json *json, const char *key, const uint64_t *values, size_t count)
{
    clc_json_begin_array(json, key);
    for (size_t i = 0; i < count; i++)
        clc_json_unsigned(json, NULL, values[i]);
    clc_json_end_array(json);
}

void clc_json_ranges(struct clc_json *json, const uint64_t *global, const uint64_t *local,
                     size_t dimensions)
{
    clc_json_numbers(json, "global", global, dimensions);
    if (local[0])
        clc_json_numbers(json, "local", local, dimensions);
    else
        clc_json_null(json, "local");
}

void clc_json_strings(struct clc_json *json, const char *key, const char *const *texts,
                      size_t count)
{
    clc_json_begin_array(json, key);
    for (size_t i = 0; i < count; i++)
        clc_json_string(json, NULL, texts[i]);
    clc_json_end_array(json);
}
