#include "base/source/signature.h"

#include "base/buffer.h"
#include "base/source/text.h"

#include <string.h>

#define MAX_ALIASES 4
#define IDLE_WORDS                                                                                 \
    "volatile restrict __restrict __restrict__ global __global private __private "                 \
    "__grid_constant__"

struct word {
    const char *start;
    size_t length;
};

struct reading {
    const char *text, *options;
    struct clc_buffer type;
    struct clc_written_parameter *parameter;
    bool unknown;
};

static bool is_word(const char *token, struct word word)
{
    return clc_identifier_length(token) == word.length && !strncmp(token, word.start, word.length);
}

/* "gemm" of "void blas::gemm<float, 4>". */
static struct word plain_name(const char *kernel)
{
    const char *end = kernel + strcspn(kernel, "<"), *start = end;
    while (start > kernel && !strchr(": ", start[-1]))
        start--;
    return (struct word){start, (size_t)(end - start)};
}

bool clc_text_names_kernel(const char *text, const char *kernel)
{
    struct word name = plain_name(kernel);
    for (text = clc_skip_space(text); *text && !is_word(text, name);)
        text = clc_next_token(text);
    return *text;
}

/* Counts a word's definitions, and gives the tokens of the last. One that is not plain counts
 * twice. */
static unsigned find_alias(const struct reading *reading, struct word word, struct word *meaning)
{
    unsigned count = 0;
    const char *previous = "", *typedef_start = NULL;
    for (const char *at = reading->options; *at; at++)
        count += strncmp(at, "-D", 2) == 0 && is_word(at + 2 + strspn(at + 2, " "), word) ? 2 : 0;
    for (const char *at = clc_skip_space(reading->text); *at;
         previous = at, at = clc_next_token(at)) {
        if (*at == ';' || clc_token_among(at, "typedef"))
            typedef_start = *at == ';' ? NULL : clc_next_token(at);
        if (!is_word(at, word))
            continue;
        const char *after = at + word.length;
        if (clc_token_among(previous, "define")) {
            *meaning = (struct word){after, clc_source_line_length(after)};
            count++;
        } else if (typedef_start && *clc_skip_space(after) == ';') {
            *meaning = (struct word){typedef_start, (size_t)(at - typedef_start)};
            count++;
        } else if (clc_token_among(previous, "using typename class struct undef")) {
            count += 2;
        }
    }
    return count;
}

// NOLINTNEXTLINE(misc-no-recursion): MAX_ALIASES bounds it.
static void read_type(struct reading *reading, struct word tokens, unsigned depth)
{
    struct clc_written_parameter *parameter = reading->parameter;
    for (const char *at = clc_skip_space(tokens.start); at < tokens.start + tokens.length;
         at = clc_next_token(at)) {
        struct word word = {at, clc_identifier_length(at)}, meaning;
        unsigned aliases = word.length ? find_alias(reading, word, &meaning) : 0;
        if (aliases == 1 && depth < MAX_ALIASES) {
            read_type(reading, meaning, depth + 1);
        } else if (*at == '*') {
            reading->unknown |= parameter->is_pointer;
            parameter->is_pointer = true;
        } else if (aliases || !word.length) {
            reading->unknown = true;
        } else if (clc_token_among(at, "const constant __constant")) {
            parameter->is_const |= !parameter->is_pointer;
        } else if (clc_token_among(at, "local __local")) {
            parameter->is_local = true;
        } else if (!clc_token_among(at, IDLE_WORDS)) {
            clc_buffer_printf(&reading->type, "%s%.*s", reading->type.size ? " " : "",
                              (int)word.length, at);
        }
    }
}

static bool read_parameter(struct reading reading, const char *start, const char *end,
                           struct clc_arena *arena)
{
    const char *last = start;
    for (const char *at = start; at < end && *at != '[' && *at != '='; at = clc_next_token(at))
        last = at;
    size_t length = clc_identifier_length(last);
    bool named = last > start && length &&
                 !clc_token_among(last, IDLE_WORDS " const char short int long float double");
    read_type(&reading, (struct word){start, (size_t)(last - start) + (named ? 0 : 1)}, 0);
    struct clc_written_parameter *parameter = reading.parameter;
    if (*clc_next_token(last) == '[') {
        reading.unknown |= parameter->is_pointer;
        parameter->is_pointer = true;
    }
    parameter->name = clc_arena_copy(arena, last, named ? length : 0);
    parameter->type =
        clc_arena_printf(arena, "%s", reading.unknown ? "" : clc_buffer_text(&reading.type));
    clc_buffer_free(&reading.type);
    return parameter->name && parameter->type;
}

/* The opening bracket of its parameters. */
static const char *find_definition(const char *text, struct word name)
{
    const char *found = NULL;
    for (const char *at = clc_skip_space(text); *at; at = clc_next_token(at)) {
        const char *open = is_word(at, name) ? clc_next_token(at) : "";
        const char *end = *open == '(' ? clc_past_brackets(open) : NULL;
        if (!end || *clc_skip_space(end) != '{')
            continue;
        if (found)
            return NULL;
        found = open;
    }
    return found;
}

bool clc_signature_read(const char *text, const char *options, const char *kernel,
                        struct clc_arena *arena, struct clc_signature *signature)
{
    const char *open = find_definition(text, plain_name(kernel));
    *signature = (struct clc_signature){0};
    char *list =
        open ? clc_arena_copy(arena, open, (size_t)(clc_past_brackets(open) - open)) : NULL;
    if (!list)
        return false;
    size_t most = 1;
    for (char *at = list; *at; at += clc_next_token(at) - at) {
        signature->conditional |= *at == '#';
        if (*at == '#')
            memset(at, ' ', clc_source_line_length(at));
        most += *at == ',';
    }
    if (!(signature->parameters = clc_arena_array(arena, most, sizeof *signature->parameters)))
        return false;
    int depth = 0;
    for (const char *start = clc_next_token(list), *at = start; *at; at = clc_next_token(at)) {
        depth += (strchr("(<[{", *at) != NULL) - (strchr(")>]}", *at) != NULL);
        if ((depth == 0 && *at != ',') || depth > 0 || at == start)
            continue;
        struct reading reading = {text, options,
                                  .parameter = &signature->parameters[signature->count++]};
        if (!read_parameter(reading, start, at, arena))
            return false;
        if (depth < 0)
            break;
        start = clc_next_token(at);
    }
    return true;
}
