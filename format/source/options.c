#include "format/source/options.h"

#include <ctype.h>
#include <string.h>

#define SPACES " \t\r\n\v\f"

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

const char *clc_option_next(const char **options, struct clc_arena *arena)
{
    const char *at = *options + strspn(*options, SPACES);
    size_t length = clc_option_word_length(at);
    *options = at + length;
    char *word = length ? clc_arena_array(arena, length + 1, 1) : NULL, *end = word;
    /* Quotes that open after an equals sign belong to a macro's value. */
    for (bool quoted = false, in_value = false; word && at < *options; at++) {
        in_value |= !quoted && *at == '=';
        quoted ^= *at == '"';
        if (*at == '"' ? in_value : *at != '\\' || at[1] != ' ')
            *end++ = *at;
    }
    return word;
}

const char *clc_option_next_value(const char **options, char letter, struct clc_arena *arena)
{
    for (const char *word; (word = clc_option_next(options, arena));)
        if (word[0] == '-' && word[1] == letter)
            return word[2] ? word + 2 : clc_option_next(options, arena);
    return NULL;
}

const char *clc_option_as_definition(const char *value, struct clc_pool *pool)
{
    struct clc_buffer out = {0};
    size_t length = strcspn(value, "=");
    clc_buffer_printf(&out, "%.*s ", (int)length, value);
    const char *body = value[length] ? value + length + 1 : "1";
    /* Bare quotes only hold words together, except that some runtimes leave them on a header. */
    bool keep = strstr(body, ".h\"") || strstr(body, ".cl\"");
    for (const char *at = body; *at; at++) {
        bool escaped = at[0] == '\\' && at[1] == '"';
        at += escaped;
        clc_buffer_append(&out, at, *at != '"' || escaped || keep);
    }
    return clc_pool_take(pool, &out);
}

void clc_options_without_folders(const char *options, struct clc_buffer *out)
{
    bool is_folder = false;
    for (const char *word = options + strspn(options, SPACES); *word;) {
        size_t length = clc_option_word_length(word);
        size_t spaces = strspn(word + length, SPACES);
        bool names_folder = !is_folder && strncmp(word + (*word == '"'), "-I", 2) == 0;
        if (!is_folder && !names_folder)
            clc_buffer_append(out, word, length + spaces);
        is_folder = names_folder && length == 2;
        word += length + spaces;
    }
}
