#include "format/source/text.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

static bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

const char *clc_skip_byte_order_mark(const char *text)
{
    static const char mark[] = "\xef\xbb\xbf";
    return starts_with(text, mark) ? text + strlen(mark) : text;
}

size_t clc_identifier_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    return isdigit((unsigned char)text[0]) ? 0 : length;
}

/* 0 where no comment starts here. */
static size_t comment_length(const char *text)
{
    if (starts_with(text, "/*")) {
        const char *end = strstr(text + 2, "*/");
        return end ? (size_t)(end + 2 - text) : strlen(text);
    }
    return starts_with(text, "//") ? strcspn(text, "\r\n") : 0;
}

size_t clc_source_line_length(const char *line)
{
    const char *at = line;
    for (bool in_string = false; *at && *at != '\n' && *at != '\r';) {
        size_t comment = in_string ? 0 : comment_length(at);
        if (comment)
            at += comment;
        else if (*at == '\\' && at[1])
            at += starts_with(at + 1, "\r\n") ? 3 : 2;
        else
            in_string ^= *at++ == '"';
    }
    return (size_t)(at - line);
}

static const char *skip_blanks(const char *at)
{
    while (starts_with(at += strspn(at, " \t"), "/*"))
        at += comment_length(at);
    return at;
}

const char *clc_directive_operand(const char *line, const char *name)
{
    const char *at = skip_blanks(line);
    if (*at != '#')
        return NULL;
    at = skip_blanks(at + 1);
    if (clc_identifier_length(at) != strlen(name) || !starts_with(at, name))
        return NULL;
    return skip_blanks(at + strlen(name));
}

const char *clc_included_name(const char *line, size_t *length)
{
    const char *at = clc_directive_operand(line, "include");
    if (!at || (*at != '"' && *at != '<'))
        return NULL;
    *length = strcspn(at + 1, *at == '"' ? "\"\n" : ">\n");
    return at[1 + *length] == '"' || at[1 + *length] == '>' ? at + 1 : NULL;
}

size_t clc_option_word_length(const char *text)
{
    size_t length = 0;
    for (bool quoted = false; text[length] && (quoted || !isspace((unsigned char)text[length]));
         length++) {
        if (text[length] == '\\' && text[length + 1])
            length++;
        else if (text[length] == '"')
            quoted = !quoted;
    }
    return length;
}
