#include "base/text/escape.h"

#include <string.h>

size_t clc_utf8_length(const void *text, size_t size)
{
    const uint8_t *bytes = text;
    if (size == 0)
        return 0;
    if (bytes[0] < 0x80)
        return 1;
    size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;
    if (bytes[0] < 0xc2 || bytes[0] > 0xf4 || length > size)
        return 0;
    uint32_t code = bytes[0] & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    bool surrogate = code >= 0xd800 && code <= 0xdfff;
    return code < smallest[length] || code > 0x10ffff || surrogate ? 0 : length;
}

/* 0 also for control characters, and for U+FFFE and U+FFFF, which XML forbids. */
static size_t printable_length(const char *text, size_t size)
{
    const uint8_t *bytes = (const uint8_t *)text;
    size_t length = clc_utf8_length(text, size);
    if (length == 1 && (bytes[0] < 0x20 || bytes[0] == 0x7f))
        return 0;
    if (length == 2 && bytes[0] == 0xc2 && bytes[1] < 0xa0)
        return 0;
    if (length == 3 && bytes[0] == 0xef && bytes[1] == 0xbf && bytes[2] >= 0xbe)
        return 0;
    return length;
}

/* Each character of `special` is replaced by the entry at its position. */
struct rules {
    const char *special;
    const char *replacements[8];
};

static void apply(struct clc_buffer *out, const struct rules *rules, const char *text)
{
    for (size_t size = strlen(text), at = 0; at < size;) {
        const char *special = strchr(rules->special, text[at]);
        size_t length = special ? 0 : printable_length(text + at, size - at);
        if (special) {
            const char *replacement = rules->replacements[special - rules->special];
            clc_buffer_append(out, replacement, strlen(replacement));
        } else if (length) {
            clc_buffer_append(out, text + at, length);
        } else {
            clc_buffer_printf(out, "\\x%02x", (uint8_t)text[at]);
        }
        at += length ? length : 1;
    }
}

static bool is_printable(const char *text)
{
    for (size_t size = strlen(text), at = 0, length; at < size; at += length)
        if (!(length = printable_length(text + at, size - at)))
            return false;
    return true;
}

static void escape_shell(struct clc_buffer *out, const char *text)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                "0123456789_-+=%@:,./";
    static const struct rules quoted = {"'", {"'\\''"}};
    static const struct rules dollar_quoted = {"'\\\n\t", {"\\'", "\\\\", "\\n", "\\t"}};
    size_t size = strlen(text);
    if (size && text[0] != '=' && strspn(text, plain) == size) {
        clc_buffer_append(out, text, size);
        return;
    }
    bool printable = is_printable(text);
    clc_buffer_printf(out, printable ? "'" : "$'");
    apply(out, printable ? &quoted : &dollar_quoted, text);
    clc_buffer_append(out, "'", 1);
}

static void escape_csv(struct clc_buffer *out, const char *text)
{
    static const struct rules rules = {"\"\n\t", {"\"\"", "\n", "\t"}};
    bool formula = text[0] && strchr("=+-@\t\n", text[0]);
    clc_buffer_append(out, "\"'", formula ? 2 : 1);
    apply(out, &rules, text);
    clc_buffer_append(out, "\"", 1);
}

void clc_escape(struct clc_buffer *out, enum clc_escape language, const char *text)
{
    static const struct rules rules[] = {
        [CLC_ESCAPE_XML] = {"&<>\"'\n\t\r",
                            {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;", "&#10;", "&#9;", "&#13;"}},
        [CLC_ESCAPE_LINE] = {"\n\t\r", {"\\n", "\\t", "\\r"}},
        [CLC_ESCAPE_TERMINAL] = {"\n\t\r", {"\n", "\t", "\\r"}},
    };
    if (language == CLC_ESCAPE_CSV)
        escape_csv(out, text);
    else if (language == CLC_ESCAPE_SHELL)
        escape_shell(out, text);
    else
        apply(out, &rules[language], text);
}

void clc_write_escaped(FILE *out, enum clc_escape language, const char *text)
{
    struct clc_buffer escaped = {0};
    clc_escape(&escaped, language, text);
    fputs(escaped.failed ? "(out of memory)" : clc_buffer_text(&escaped), out);
    clc_buffer_free(&escaped);
}

void clc_write_xml(FILE *out, const char *markup, const char *text)
{
    fputs(markup, out);
    clc_write_escaped(out, CLC_ESCAPE_XML, text ? text : "");
}

void clc_write_base64(FILE *out, const void *data, size_t size)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const uint8_t *bytes = data;
    for (size_t at = 0; at < size; at += 3) {
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++)
            group = group << 8 | (at + i < size ? bytes[at + i] : 0);
        for (size_t i = 0; i < 4; i++)
            fputc(at + i <= size ? digits[group >> (18 - 6 * i) & 63] : '=', out);
    }
}
