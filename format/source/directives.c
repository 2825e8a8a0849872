#include "format/source/directives.h"

#include "format/base/buffer.h"

#include <string.h>

#define BLANKS " \t\r\n"

static size_t splice_length(const char *at)
{
    return at[0] != '\\' ? 0 : at[1] == '\n' ? 2 : at[1] == '\r' && at[2] == '\n' ? 3 : 0;
}

/* Copies one line as the preprocessor sees it: spliced, with a blank for each comment. */
static const char *read_line(const char *at, struct clc_buffer *line)
{
    bool in_string = false;
    clc_buffer_clear(line);
    while (*at && *at != '\n') {
        if (splice_length(at)) {
            at += splice_length(at);
        } else if (!in_string && at[0] == '/' && at[1] == '*') {
            const char *end = strstr(at + 2, "*/");
            at = end ? end + 2 : at + strlen(at);
            clc_buffer_append(line, " ", 1);
        } else if (!in_string && at[0] == '/' && at[1] == '/' &&
                   !(line->size && memchr(line->data, '<', line->size) && line->data[0] == '#')) {
            at += strcspn(at, "\n");
        } else {
            size_t size = in_string && at[0] == '\\' && at[1] ? 2 : 1;
            in_string ^= *at == '"';
            clc_buffer_append(line, at, size);
            at += size;
        }
    }
    return at + (*at != '\0');
}

bool clc_directive_next(const char **text, struct clc_arena *arena, struct clc_directive *directive)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    struct clc_buffer line = {0};
    *directive = (struct clc_directive){0};
    if (strncmp(*text, byte_order_mark, strlen(byte_order_mark)) == 0)
        *text += strlen(byte_order_mark);
    while (**text && !directive->name) {
        *text = read_line(*text, &line);
        while (line.size && strchr(BLANKS, line.data[line.size - 1]))
            line.size--;
        const char *at = clc_buffer_text(&line);
        at += strspn(at, BLANKS);
        if (*at != '#')
            continue;
        at += 1 + strspn(at + 1, BLANKS);
        size_t length = strspn(at, "abcdefghijklmnopqrstuvwxyz_");
        directive->name = clc_arena_copy(arena, at, length);
        directive->rest = clc_arena_printf(arena, "%s", at + length + strspn(at + length, BLANKS));
    }
    clc_buffer_free(&line);
    return directive->name && directive->rest;
}

const char *clc_option_next(const char **options, struct clc_arena *arena)
{
    const char *at = *options + strspn(*options, BLANKS);
    if (!*at)
        return NULL;
    struct clc_buffer word = {0};
    /* Quotes that open after an equals sign belong to a macro's value. */
    for (bool quoted = false, kept = false; *at && (quoted || !strchr(BLANKS, *at)); at++) {
        kept |= !quoted && *at == '=';
        quoted ^= *at == '"';
        if (*at != '"' || kept)
            clc_buffer_append(&word, at, 1);
    }
    *options = at;
    const char *copy = clc_arena_copy(arena, word.data, word.size);
    clc_buffer_free(&word);
    return copy;
}
