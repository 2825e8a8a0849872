#include "format/source/text.h"

#include "format/base/buffer.h"

#include <ctype.h>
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

const char *clc_next_line(const char *line)
{
    line += clc_source_line_length(line);
    return line + (*line == '\r' && line[1] == '\n') + (*line != '\0');
}

/* 0 where no backslash joins two lines here. */
static size_t splice_length(const char *text)
{
    return starts_with(text, "\\\n") ? 2 : starts_with(text, "\\\r\n") ? 3 : 0;
}

static const char *skip_blanks(const char *at)
{
    while (starts_with(at += strspn(at, " \t"), "/*") || splice_length(at))
        at += comment_length(at) + splice_length(at);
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

/* Copies the rest of a line as the preprocessor sees it: spliced, with a blank for each comment. */
static void copy_plain(const char *at, struct clc_buffer *out)
{
    const char *end = at + clc_source_line_length(at);
    for (bool in_string = false, in_angles = false; at < end;) {
        bool is_comment = !in_string && comment_length(at) && !(in_angles && at[1] == '/');
        if (splice_length(at)) {
            at += splice_length(at);
        } else if (is_comment) {
            at += comment_length(at);
            clc_buffer_append(out, " ", 1);
        } else {
            size_t size = in_string && at[0] == '\\' && at[1] ? 2 : 1;
            in_string ^= *at == '"';
            in_angles = *at == '<' || (in_angles && *at != '>');
            clc_buffer_append(out, at, size);
            at += size;
        }
    }
    while (out->size && isblank(out->data[out->size - 1]))
        out->size--;
}

bool clc_directive_next(const char **text, struct clc_arena *arena, struct clc_directive *directive)
{
    const char *line = clc_skip_byte_order_mark(*text);
    while (*line && *skip_blanks(line) != '#')
        line = clc_next_line(line);
    *text = clc_next_line(line);
    if (!*line)
        return false;
    struct clc_buffer plain = {0};
    copy_plain(skip_blanks(line) + 1, &plain);
    const char *name = skip_blanks(clc_buffer_text(&plain));
    size_t length = clc_identifier_length(name);
    directive->name = clc_arena_copy(arena, name, length);
    directive->rest = clc_arena_printf(arena, "%s", skip_blanks(name + length));
    clc_buffer_free(&plain);
    return directive->name && directive->rest;
}
