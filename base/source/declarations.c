#include "base/source/declarations.h"

#include "base/source/preprocess.h"
#include "base/source/text.h"

#include <string.h>

#define MAX_ROUNDS 32
#define DECORATIONS "__attribute__ __attribute _Pragma _Static_assert static_assert __declspec"

static const struct {
    const char *words, *caveat;
} unstable[] = {
    {"__DATE__ __TIME__ __TIMESTAMP__", "its source uses the date or time of its compilation"},
    {"__FILE__ __FILE_NAME__ __BASE_FILE__ __builtin_FILE __builtin_FILE_NAME",
     "its source uses __FILE__, and a runtime names each build's files anew"},
};

static const char *caveat_of(const char *word)
{
    for (size_t i = 0; word[0] == '_' && word[1] == '_' && i < CLC_COUNT(unstable); i++)
        if (clc_token_among(word, unstable[i].words))
            return unstable[i].caveat;
    return NULL;
}

static const char *find_caveat(const char *text)
{
    const char *caveat = NULL;
    for (; !caveat && (text = strstr(text, "__")); text++)
        caveat = caveat_of(text);
    return caveat;
}

/* A function with its body, or all up to a semicolon. */
struct declaration {
    const char *end;  /* NULL where its brackets do not close */
    const char *name; /* of what it declares, or NULL if that is not just one thing */
    bool is_variable; /* and not read-only */
};

/* Past a token or a pair of brackets, and past an attribute too. NULL: they do not close. */
static const char *step(const char *at)
{
    if (clc_token_among(at, DECORATIONS) && *clc_next_token(at) == '(')
        at = clc_next_token(at);
    at = strchr("([{", *at) ? clc_past_brackets(at) : at + clc_token_length(at);
    return at ? clc_skip_space(at) : NULL;
}

/* Parentheses may also just enclose a variable's name. */
static bool opens_parameters(const char *open)
{
    const char *first = clc_next_token(open);
    return *first == ')' ||
           clc_token_among(first,
                           "void char uchar short ushort int uint long ulong float double") ||
           (clc_identifier_length(first) && !strchr(")[", *clc_next_token(first)));
}

static struct declaration read_declaration(const char *at)
{
    struct declaration found = {0};
    bool is_type = false, is_function = false, has_value = false, several = false;
    bool fixed = false, base_fixed = false, is_pointer = false, writable = false;
    for (const char *before = "", *next; at && *at && *at != ';'; at = next) {
        next = step(at);
        if (*at == '{' && is_function && !has_value)
            return (struct declaration){next, found.name, false};
        if (*at == ',') {
            found.is_variable |= found.name && !is_function && !fixed;
            fixed = base_fixed;
            several = true;
            has_value = is_function = false;
        }
        if (has_value || clc_token_among(at, DECORATIONS))
            continue;
        has_value = *at == '=';
        is_type |= clc_token_among(at, "typedef");
        writable |= clc_token_among(at, "namespace class template operator") || *at == '"';
        is_function |= *at == '(' && before == found.name && opens_parameters(at);
        is_pointer |= *at == '*';
        /* What follows the last star qualifies the variable itself. */
        if (*at == '*' || (*at == '(' && !is_function) || clc_token_among(at, "global __global"))
            fixed = false;
        else if (clc_token_among(at, "constant __constant const sampler_t"))
            fixed = true;
        base_fixed = is_pointer ? base_fixed : fixed;
        if (*at == '{' ||
            (clc_identifier_length(at) && !clc_token_among(before, "struct union enum")))
            found.name = *at == '{' || clc_token_among(at, "struct union enum") ? NULL : at;
        before = at;
    }
    found.end = at && *at ? clc_next_token(at) : at;
    found.is_variable =
        writable || (!is_type && (found.is_variable || (found.name && !is_function && !fixed)));
    found.name = several ? NULL : found.name;
    return found;
}

static bool has_variables(const char *code)
{
    for (const char *at = clc_skip_space(code); *at;) {
        struct declaration declaration = read_declaration(at);
        if (!declaration.end || declaration.is_variable)
            return true;
        for (size_t depth = 0; at < declaration.end; at = clc_next_token(at)) {
            depth += (*at == '{') - (*at == '}');
            if (depth && clc_token_among(at, "static") && read_declaration(at).is_variable)
                return true;
        }
    }
    return false;
}

/* Marks what uses an unstable name, and then what uses that. False: it cannot be told apart. */
static bool trace_caveat(struct clc_pool *pool, const char *code, struct clc_declared *out)
{
    for (unsigned round = 0; round < MAX_ROUNDS; round++) {
        bool grew = false;
        for (const char *at = clc_skip_space(code); *at;) {
            struct declaration declaration = read_declaration(at);
            const char *caveat = NULL, *name = declaration.name;
            if (!declaration.end)
                return false;
            for (; at < declaration.end && !caveat; at = clc_next_token(at))
                if (!(caveat = caveat_of(at)))
                    caveat = clc_name_find(out->affected, at, clc_identifier_length(at));
            at = declaration.end;
            if (caveat && !name)
                return false;
            size_t length = name ? clc_identifier_length(name) : 0;
            struct clc_names **table = caveat ? &out->affected : &out->declared;
            if (name && !clc_name_find(*table, name, length))
                grew |= clc_name_add(pool, table, clc_pool_copy(pool, name, length), length,
                                     caveat ? caveat : "") &&
                        caveat;
        }
        if (!grew)
            return true;
    }
    return false;
}

void clc_declared_read(struct clc_tree *tree, bool find_variables, struct clc_declared *out)
{
    *out = (struct clc_declared){.variables = find_variables, .caveat = find_caveat(tree->options)};
    for (const struct clc_tree_file *file = &tree->source; file && !out->caveat; file = file->next)
        out->caveat = find_caveat(file->text);
    if (!out->caveat && !find_variables)
        return;
    struct clc_buffer buffer = {0};
    if (!clc_failed(clc_tree_preprocess(tree, (struct clc_preprocessing){.code = &buffer}))) {
        const char *code = clc_buffer_text(&buffer);
        out->variables = find_variables && has_variables(code);
        out->caveat = find_caveat(code);
        /* A variable could carry such a value to any kernel. */
        if (out->caveat && (out->variables || !trace_caveat(&tree->pool, code, out)))
            out->declared = NULL;
    }
    clc_buffer_free(&buffer);
}

const char *clc_declared_caveat(const struct clc_declared *declarations, const char *kernel)
{
    if (!declarations->caveat)
        return NULL;
    const char *caveat = clc_name_find(declarations->affected, kernel, strlen(kernel));
    return caveat || clc_name_find(declarations->declared, kernel, strlen(kernel))
               ? caveat
               : declarations->caveat;
}
