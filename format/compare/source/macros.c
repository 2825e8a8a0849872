#include "format/compare/source/macros.h"

#include <uthash.h>

#define MAX_DEPTH 64
#define MAX_ARGUMENTS 32
#define MAX_WORK (4u << 20)
#define MAX_PASTED 256

struct clc_macro {
    struct clc_tokens body; /* starts with its parameters, where it has some */
    enum clc_truth defined;
    bool has_parameters, ambiguous, expanding;
    UT_hash_handle hh;
};

struct expansion {
    struct clc_macros *macros;
    bool condition;
    unsigned depth;
};

struct arguments {
    struct clc_tokens items[MAX_ARGUMENTS];
    size_t count;
};

static const struct clc_token truth_tokens[] = {{"0", 1}, {"?", 1}, {"1", 1}};

static struct clc_macro *find(struct clc_macros *macros, struct clc_token name)
{
    struct clc_macro *macro;
    HASH_FIND(hh, macros->table, name.text, name.size, macro);
    return macro;
}

static bool has_word(const char *text, struct clc_token word)
{
    for (; *text; text += strcspn(text, " "), text += *text == ' ')
        if (strcspn(text, " ") == word.size && memcmp(text, word.text, word.size) == 0)
            return true;
    return false;
}

enum clc_truth clc_macros_defined(struct clc_macros *macros, struct clc_token name)
{
    struct clc_macro *macro = find(macros, name);
    if (macro)
        return macro->defined;
    if (clc_token_starts(name, "cl_") && macros->extensions)
        return has_word(macros->extensions, name) ? CLC_YES : CLC_NO;
    if (clc_token_is(name, "__OPENCL_VERSION__") || clc_token_is(name, "__OPENCL_C_VERSION__"))
        return CLC_YES;
    /* An include guard such as __TYPES_H__ looks like the compiler's own names, but is not one. */
    if (memmem(name.text, name.size, "_H_", 3) || name.text[name.size - 1] == 'H')
        return CLC_NO;
    bool reserved = clc_token_starts(name, "__") || clc_token_starts(name, "cl_") ||
                    clc_token_starts(name, "CL_") || clc_token_starts(name, "FP_FAST_");
    return reserved ? CLC_MAYBE : CLC_NO;
}

static bool same_tokens(struct clc_tokens a, struct clc_tokens b)
{
    for (; a.at < a.end && b.at < b.end; a.at++, b.at++)
        if (a.at->size != b.at->size || memcmp(a.at->text, b.at->text, a.at->size) != 0)
            return false;
    return a.at == a.end && b.at == b.end;
}

void clc_macros_define(struct clc_macros *macros, struct clc_tokens line, enum clc_truth certainty)
{
    struct clc_token name = *line.at++;
    struct clc_macro *macro = find(macros, name);
    if (!macro && (macro = clc_arena_array(macros->arena, 1, sizeof *macro)))
        HASH_ADD_KEYPTR(hh, macros->table, name.text, name.size, macro);
    size_t count = (size_t)(line.end - line.at);
    const struct clc_token *body = clc_arena_copy(macros->arena, line.at, count * sizeof *body);
    if (!macro || !body) {
        macros->failed = true;
        return;
    }
    macro->ambiguous = certainty == CLC_MAYBE && macro->defined != CLC_NO &&
                       (macro->ambiguous || !same_tokens(macro->body, line));
    macro->body = (struct clc_tokens){body, body + count};
    macro->has_parameters = name.text[name.size] == '(';
    if (certainty > macro->defined)
        macro->defined = certainty;
}

void clc_macros_undefine(struct clc_macros *macros, struct clc_token name, enum clc_truth certainty)
{
    struct clc_macro *macro = find(macros, name);
    if (macro && macro->defined > CLC_YES - certainty)
        macro->defined = CLC_YES - certainty;
}

bool clc_macros_step(struct clc_macros *macros)
{
    macros->failed |= ++macros->work > MAX_WORK;
    return !macros->failed;
}

/* Steps over a list in brackets. False, without moving: there is none, or it does not end here. */
static bool take_list(struct clc_tokens *tokens, struct arguments *list)
{
    struct clc_tokens rest = *tokens;
    if (!clc_tokens_take(&rest, "("))
        return false;
    const struct clc_token *start = rest.at;
    list->count = 0;
    for (long depth = 1; rest.at < rest.end && list->count < MAX_ARGUMENTS; rest.at++) {
        char c = rest.at->text[0];
        depth += (c == '(') - (c == ')');
        if (depth == 0 || (depth == 1 && c == ',')) {
            list->items[list->count++] = (struct clc_tokens){start, rest.at};
            start = rest.at + 1;
        }
        if (depth == 0) {
            tokens->at = start;
            return true;
        }
    }
    return false;
}

/* Appends tokens. With `paste`, the first is joined to the last that is there. */
static void append(struct clc_macros *macros, struct clc_tokens tokens, bool paste,
                   struct clc_buffer *out)
{
    if (paste && out->size && tokens.at < tokens.end) {
        struct clc_token *last = (struct clc_token *)(out->data + out->size) - 1,
                         next = *tokens.at++;
        const char *text = last->size + next.size > MAX_PASTED
                               ? NULL
                               : clc_arena_printf(macros->arena, "%.*s%.*s", (int)last->size,
                                                  last->text, (int)next.size, next.text);
        macros->failed |= !text;
        macros->work += next.size + last->size;
        if (text)
            *last = (struct clc_token){text, last->size + next.size};
    }
    for (; tokens.at < tokens.end && clc_macros_step(macros); tokens.at++)
        clc_buffer_append(out, tokens.at, sizeof *tokens.at);
}

static void expand(struct expansion how, struct clc_tokens tokens, struct clc_buffer *out);

static void substitute(struct expansion how, struct clc_tokens body, const struct arguments *names,
                       const struct arguments *values, struct clc_buffer *out)
{
    for (bool paste = false; body.at < body.end;) {
        struct clc_tokens word = {body.at, body.at + 1};
        body.at++;
        bool pasted_to = clc_tokens_take(&body, "##");
        size_t i = 0;
        while (i < values->count && !same_tokens(names->items[i], word))
            i++;
        if (i < values->count && !paste && !pasted_to)
            expand(how, values->items[i], out);
        else
            append(how.macros, i < values->count ? values->items[i] : word, paste, out);
        paste = pasted_to;
    }
}

/* False: the macro needs arguments that do not follow. */
static bool replace(struct expansion how, struct clc_macro *macro, struct clc_tokens *rest,
                    struct clc_buffer *out)
{
    struct clc_tokens body = macro->body, after = *rest;
    struct arguments names, values;
    values.count = 0;
    if (macro->has_parameters &&
        (!take_list(&body, &names) || !take_list(&after, &values) || names.count != values.count))
        return false;
    *rest = after;
    struct clc_buffer replaced = {0};
    how.depth++;
    substitute(how, body, &names, &values, &replaced);
    macro->expanding = true;
    expand(how, clc_tokens_of(&replaced), out);
    macro->expanding = false;
    how.macros->failed |= replaced.failed;
    clc_buffer_free(&replaced);
    return true;
}

static void expand(struct expansion how, struct clc_tokens tokens, struct clc_buffer *out)
{
    struct clc_macros *macros = how.macros;
    macros->failed |= how.depth > MAX_DEPTH;
    while (tokens.at < tokens.end && clc_macros_step(macros)) {
        struct clc_token token = *tokens.at++;
        struct clc_macro *macro = clc_token_is_name(token) ? find(macros, token) : NULL;
        if (how.condition && clc_token_is(token, "defined")) {
            bool bracket = clc_tokens_take(&tokens, "(");
            token = truth_tokens[tokens.at < tokens.end ? clc_macros_defined(macros, *tokens.at++)
                                                        : CLC_MAYBE];
            if (bracket)
                clc_tokens_take(&tokens, ")");
        } else if (macro && macro->defined != CLC_NO && !macro->expanding) {
            if (macro->ambiguous || (how.condition && macro->defined == CLC_MAYBE))
                token = truth_tokens[CLC_MAYBE];
            else if (replace(how, macro, &tokens, out))
                continue;
        } else if (how.condition && clc_token_is_name(token) &&
                   clc_macros_defined(macros, token) == CLC_NO) {
            token = truth_tokens[CLC_NO];
        } else if (how.condition && clc_token_starts(token, "cl_")) {
            token = truth_tokens[clc_macros_defined(macros, token)];
        }
        clc_buffer_append(out, &token, sizeof token);
    }
}

void clc_macros_expand(struct clc_macros *macros, struct clc_tokens line, bool condition,
                       struct clc_buffer *out)
{
    expand((struct expansion){macros, condition, 0}, line, out);
}

void clc_macros_free(struct clc_macros *macros)
{
    HASH_CLEAR(hh, macros->table);
}
