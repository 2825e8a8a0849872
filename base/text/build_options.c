#include "base/text/build_options.h"

#include <string.h>

#define SPACES " \t\r\n\v\f"

static const char *word_end(const char *at)
{
    for (bool quoted = false; *at && (quoted || !strchr(SPACES, *at)); at++) {
        if (*at == '\\' && at[1])
            at++;
        else if (*at == '"')
            quoted = !quoted;
    }
    return at;
}

/* Where the word starts that holds the value: the next one, after a letter that stands alone. */
static const char *last_word(const struct clc_build_option *option)
{
    const char *end = word_end(option->text);
    bool alone = option->letter && end - option->text == (*option->text == '"' ? 4 : 2);
    return alone ? end + strspn(end, SPACES) : option->text;
}

bool clc_build_option_next(const char **options, struct clc_build_option *option)
{
    const char *text = *options + strspn(*options, SPACES), *sign = text + (*text == '"');
    *option = (struct clc_build_option){.text = text};
    if (sign[0] == '-' && strspn(sign + 1, "DUI"))
        option->letter = sign[1];
    *options = word_end(last_word(option));
    option->length = (size_t)(*options - text);
    option->spaces = strspn(*options, SPACES);
    return option->length;
}

char *clc_build_option_value(const struct clc_build_option *option, struct clc_arena *arena)
{
    const char *start = last_word(option), *at = start;
    char *word = clc_arena_array(arena, option->length + 1, 1), *end = word;
    /* Quotes that open after an equals sign belong to a macro's value. */
    for (bool quoted = false, in_value = false; word && at < option->text + option->length; at++) {
        in_value |= !quoted && *at == '=';
        quoted ^= *at == '"';
        if (*at == '"' ? in_value : *at != '\\' || at[1] != ' ')
            *end++ = *at;
    }
    return word && option->letter && start == option->text ? word + 2 : word;
}

char *clc_build_option_definition(const struct clc_build_option *option, char separator,
                                  struct clc_arena *arena)
{
    char *value = clc_build_option_value(option, arena), *end = value ? strchr(value, '=') : NULL;
    if (!end)
        return value ? clc_arena_printf(arena, "%s%c1", value, separator) : NULL;
    *end++ = separator;
    /* Bare quotes only hold words together, except that some runtimes leave them on a header. */
    bool keep = strstr(end, ".h\"") || strstr(end, ".cl\"");
    for (const char *at = end; *at; at++) {
        bool escaped = at[0] == '\\' && at[1] == '"';
        at += escaped;
        if (*at != '"' || escaped || keep)
            *end++ = *at;
    }
    *end = '\0';
    return value;
}

char *clc_build_option_next_value(const char **options, char letter, struct clc_arena *arena)
{
    for (struct clc_build_option option; clc_build_option_next(options, &option);)
        if (option.letter == letter)
            return clc_build_option_value(&option, arena);
    return NULL;
}

void clc_build_options_without_folders(const char *options, struct clc_buffer *out)
{
    for (struct clc_build_option option; clc_build_option_next(&options, &option);)
        if (option.letter != 'I')
            clc_buffer_append(out, option.text, option.length + option.spaces);
}
