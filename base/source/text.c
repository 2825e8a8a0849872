#include "base/source/text.h"

#include "base/buffer.h"
#include "base/text/words.h"

#include <ctype.h>
#include <string.h>

const char *clc_skip_byte_order_mark(const char *text)
{
    static const char mark[] = "\xef\xbb\xbf";
    return clc_starts_with(text, mark) ? text + strlen(mark) : text;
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
    if (clc_starts_with(text, "/*")) {
        const char *end = strstr(text + 2, "*/");
        return end ? (size_t)(end + 2 - text) : strlen(text);
    }
    return clc_starts_with(text, "//") ? strcspn(text, "\r\n") : 0;
}

size_t clc_token_length(const char *text)
{
    size_t length = comment_length(text);
    if (!length && (*text == '"' || *text == '\'')) {
        for (length = 1; text[length] && text[length] != *text && text[length] != '\n'; length++)
            length += text[length] == '\\' && text[length + 1];
        return text[length] == *text ? length + 1 : 1;
    }
    if (length)
        return length;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    return length ? length : *text != '\0';
}

bool clc_token_among(const char *text, const char *words)
{
    size_t length = clc_token_length(text);
    for (size_t size; (size = strcspn(words += strspn(words, " "), " ")); words += size)
        if (size == length && strncmp(text, words, length) == 0)
            return true;
    return false;
}

const char *clc_skip_space(const char *text)
{
    while (isspace((unsigned char)*text) || *text == '\\' || comment_length(text))
        text += clc_token_length(text);
    return text;
}

const char *clc_next_token(const char *text)
{
    return clc_skip_space(text + clc_token_length(text));
}

const char *clc_past_brackets(const char *open)
{
    for (size_t depth = 0; *open; open += clc_token_length(open)) {
        depth += strchr("([{", *open) != NULL;
        if (strchr(")]}", *open) && --depth == 0)
            return open + 1;
    }
    return NULL;
}

size_t clc_source_line_length(const char *line)
{
    const char *at = line;
    for (bool in_string = false; *at && *at != '\n' && *at != '\r';) {
        size_t comment = in_string ? 0 : comment_length(at);
        if (comment)
            at += comment;
        else if (*at == '\\' && at[1])
            at += clc_starts_with(at + 1, "\r\n") ? 3 : 2;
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
    return clc_starts_with(text, "\\\n") ? 2 : clc_starts_with(text, "\\\r\n") ? 3 : 0;
}

static const char *skip_blanks(const char *at)
{
    while (clc_starts_with(at += strspn(at, " \t"), "/*") || splice_length(at))
        at += comment_length(at) + splice_length(at);
    return at;
}

/* Past the sign that makes the line a directive, or NULL. */
static const char *past_sign(const char *line)
{
    const char *at = skip_blanks(clc_skip_byte_order_mark(line));
    return *at == '#' ? at + 1 : clc_starts_with(at, "%:") ? at + 2 : NULL;
}

bool clc_is_directive(const char *line)
{
    return past_sign(line) != NULL;
}

const char *clc_directive_operand(const char *line, const char *names)
{
    const char *at = past_sign(line);
    if (!at || !clc_token_among(at = skip_blanks(at), names))
        return NULL;
    return skip_blanks(at + clc_token_length(at));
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
            in_angles = *at == '<' ? at[strcspn(at, "> \t\r\n")] == '>' : in_angles && *at != '>';
            clc_buffer_append(out, at, size);
            at += size;
        }
    }
    while (out->size && isblank(out->data[out->size - 1]))
        out->size--;
}

bool clc_directive_next(const char **text, struct clc_arena *arena, struct clc_directive *directive)
{
    const char *line = *text;
    while (*line && !past_sign(line))
        line = clc_next_line(line);
    *text = clc_next_line(line);
    if (!*line)
        return false;
    struct clc_buffer plain = {0};
    copy_plain(past_sign(line), &plain);
    const char *name = skip_blanks(clc_buffer_text(&plain));
    size_t length = clc_identifier_length(name);
    directive->name = clc_arena_copy(arena, name, length);
    directive->rest = clc_arena_printf(arena, "%s", skip_blanks(name + length));
    clc_buffer_free(&plain);
    return directive->name && directive->rest;
}

const char *clc_include_guard(const char *text, struct clc_arena *arena)
{
    const char *line = clc_skip_space(text), *name = clc_directive_operand(line, "ifndef");
    if (!name || !(name = clc_arena_copy(arena, name, clc_identifier_length(name))))
        return NULL;
    line = clc_skip_space(clc_next_line(line));
    const char *operand = clc_directive_operand(line, "define");
    if (!operand || !clc_token_among(operand, name))
        return NULL;
    for (size_t depth = 1; *line; line = clc_next_line(line)) {
        depth += clc_directive_operand(line, "if ifdef ifndef") != NULL;
        if ((depth == 1 && clc_directive_operand(line, "else elif")) ||
            ((operand = clc_directive_operand(line, "undef")) && clc_token_among(operand, name)))
            return NULL;
        if (clc_directive_operand(line, "endif") && --depth == 0)
            return *clc_skip_space(clc_next_line(line)) ? NULL : name;
    }
    return NULL;
}
