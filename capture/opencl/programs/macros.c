#include "capture/opencl/programs/macros.h"

#include "format/base/buffer.h"

#include <limits.h>
#include <string.h>

#define NAME_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"

enum {
    MAX_STEPS = 64
};

struct macro {
    const struct macro *older;
    const char *name, *parameter, *body;
    size_t name_length, parameter_length;
};

static void expand(struct macros *macros, const char *text, struct clc_buffer *out);

void macros_define(struct macros *macros, const char *text, char separator)
{
    struct macro macro = {macros->newest, text, .name_length = strspn(text, NAME_LETTERS)};
    const char *at = text + macro.name_length;
    if (*at == '(') {
        macro.parameter = at + 1 + strspn(at + 1, " ");
        macro.parameter_length = strspn(macro.parameter, NAME_LETTERS);
        at = macro.parameter + macro.parameter_length;
        at += strspn(at, " ");
        if (*at++ != ')')
            return;
    }
    at += *at == separator;
    macro.body = at + strspn(at, " \t");
    struct macro *copy = clc_arena_copy(macros->arena, &macro, sizeof macro);
    if (copy)
        macros->newest = copy;
}

static const struct macro *find_from(const struct macro *macro, const char *name, size_t length)
{
    while (macro && (macro->name_length != length || memcmp(macro->name, name, length) != 0))
        macro = macro->older;
    return macro;
}

/* Conditions are not evaluated, so the newest definition is only a guess where there are others. */
static const struct macro *find(struct macros *macros, const char *name, size_t length)
{
    const struct macro *newest = find_from(macros->newest, name, length);
    for (const struct macro *other = newest; other; other = find_from(other->older, name, length))
        macros->ambiguous |= strcmp(other->body, newest->body) != 0;
    return newest;
}

/* The length of a name, a whole string, or one other character. */
static size_t token_length(const char *text)
{
    const char *end = *text == '"' ? strchr(text + 1, '"') : NULL;
    size_t length = end ? (size_t)(end - text) + 1 : strspn(text, NAME_LETTERS);
    return length ? length : 1;
}

static void substitute(struct macros *macros, const struct macro *macro, const char *argument,
                       struct clc_buffer *out)
{
    struct clc_buffer body = {0};
    bool quote = false;
    for (const char *at = macro->body; *at; at += token_length(at)) {
        size_t length = token_length(at);
        bool is_parameter =
            length == macro->parameter_length && memcmp(at, macro->parameter, length) == 0;
        if (is_parameter && quote)
            clc_buffer_printf(&body, "\"%s\"", argument);
        else if (is_parameter)
            expand(macros, argument, &body);
        else if (*at != '#' && !quote)
            clc_buffer_append(&body, at, length);
        quote = *at == '#' || (quote && *at == ' ');
    }
    expand(macros, clc_buffer_text(&body), out);
    clc_buffer_free(&body);
}

/* Just past the parenthesis that closes the one at `open`, or NULL. */
static const char *past_arguments(const char *open)
{
    for (size_t depth = 0; *open; open++) {
        depth += *open == '(';
        if (*open == ')' && --depth == 0)
            return open + 1;
    }
    return NULL;
}

static void expand(struct macros *macros, const char *text, struct clc_buffer *out)
{
    while (*text && out->size < PATH_MAX) {
        const char *end = text + token_length(text);
        const struct macro *macro = macros->steps ? find(macros, text, (size_t)(end - text)) : NULL;
        const char *past = macro && macro->parameter && *end == '(' ? past_arguments(end) : NULL;
        const char *argument =
            past ? clc_arena_copy(macros->arena, end + 1, (size_t)(past - end - 2)) : NULL;
        macros->steps -= macro != NULL;
        if (argument)
            substitute(macros, macro, argument, out);
        else if (macro && !macro->parameter)
            expand(macros, macro->body, out);
        else
            clc_buffer_append(out, text, (size_t)(end - text));
        text = argument ? past : end;
    }
}

const char *macros_expand_include(struct macros *macros, const char *operand)
{
    if (*operand == '"' || *operand == '<')
        return operand;
    struct clc_buffer out = {0};
    macros->steps = MAX_STEPS;
    macros->ambiguous = false;
    expand(macros, operand, &out);
    const char *expanded = clc_arena_copy(macros->arena, out.data, out.size);
    clc_buffer_free(&out);
    return expanded ? expanded : "";
}

const char *macros_expand_older(struct macros *macros, const char *operand,
                                const struct macro **tried)
{
    struct macros rest = {.newest = *tried ? (struct macro *)(*tried)->older : macros->newest};
    *tried = find(&rest, operand, strspn(operand, NAME_LETTERS));
    return *tried ? macros_expand_include(macros, (*tried)->body) : NULL;
}
