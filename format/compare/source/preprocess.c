#include "format/compare/source/tokens.h"

#include <uthash.h>

#define MAX_DEPTH 64
#define MAX_WORK (2u << 20) /* tokens, so that macros or includes that multiply come to an end */

/* Ordered so that "and" is the smaller of two, and "or" the larger. */
enum truth {
    NO,
    MAYBE,
    YES,
};

struct macro {
    struct clc_tokens body;
    enum truth defined;
    bool has_parameters, ambiguous, expanding;
    UT_hash_handle hh;
};

struct condition {
    enum truth active, taken;
};

struct preprocessor {
    const struct clc_translation_unit *unit;
    struct clc_arena *arena;
    struct clc_buffer *out;
    struct macro *macros;
    struct condition conditions[MAX_DEPTH + 1];
    size_t depth, work;
    bool failed;
};

static const struct clc_token truth_tokens[] = {{"0", 1}, {"?", 1}, {"1", 1}};

static enum truth both(enum truth a, enum truth b)
{
    return a < b ? a : b;
}

static struct macro *find(struct preprocessor *state, struct clc_token name)
{
    struct macro *macro;
    HASH_FIND(hh, state->macros, name.text, name.size, macro);
    return macro;
}

static bool starts(struct clc_token token, const char *prefix)
{
    return token.size > strlen(prefix) && strncmp(token.text, prefix, strlen(prefix)) == 0;
}

static bool has_word(const char *text, struct clc_token word)
{
    for (; *text; text += strcspn(text, " "), text += *text == ' ')
        if (strcspn(text, " ") == word.size && memcmp(text, word.text, word.size) == 0)
            return true;
    return false;
}

static enum truth is_defined(struct preprocessor *state, struct clc_token name)
{
    struct macro *macro = find(state, name);
    if (macro)
        return macro->defined;
    if (starts(name, "cl_") && state->unit->extensions)
        return has_word(state->unit->extensions, name) ? YES : NO;
    if (clc_token_is(name, "__OPENCL_VERSION__") || clc_token_is(name, "__OPENCL_C_VERSION__"))
        return YES;
    /* An include guard such as __TYPES_H__ looks like the compiler's own names, but is not one. */
    if (memmem(name.text, name.size, "_H_", 3) || memcmp(name.text + name.size - 1, "H", 1) == 0)
        return NO;
    bool reserved = starts(name, "__") || starts(name, "cl_") || starts(name, "CL_") ||
                    starts(name, "FP_FAST_");
    return reserved ? MAYBE : NO;
}

static bool same_tokens(struct clc_tokens a, struct clc_tokens b)
{
    for (; a.at < a.end && b.at < b.end; a.at++, b.at++)
        if (a.at->size != b.at->size || memcmp(a.at->text, b.at->text, a.at->size) != 0)
            return false;
    return a.at == a.end && b.at == b.end;
}

static void define(struct preprocessor *state, struct clc_tokens line, enum truth certainty)
{
    struct clc_token name = *line.at++;
    struct macro *macro = find(state, name);
    if (!macro && (macro = clc_arena_array(state->arena, 1, sizeof *macro)))
        HASH_ADD_KEYPTR(hh, state->macros, name.text, name.size, macro);
    size_t count = (size_t)(line.end - line.at);
    const struct clc_token *body = clc_arena_copy(state->arena, line.at, count * sizeof *body);
    if (!macro || !body) {
        state->failed = true;
        return;
    }
    macro->ambiguous = certainty == MAYBE && macro->defined != NO &&
                       (macro->ambiguous || !same_tokens(macro->body, line));
    macro->body = (struct clc_tokens){body, body + count};
    macro->has_parameters = name.text[name.size] == '(';
    if (certainty > macro->defined)
        macro->defined = certainty;
}

static void expand(struct preprocessor *state, struct clc_tokens tokens, struct clc_buffer *out,
                   bool condition, unsigned depth)
{
    while (tokens.at < tokens.end && !state->failed) {
        struct clc_token token = *tokens.at++;
        state->failed = ++state->work > MAX_WORK || depth > MAX_DEPTH;
        struct macro *macro = clc_token_is_name(token) ? find(state, token) : NULL;
        if (condition && clc_token_is(token, "defined")) {
            bool bracket = clc_tokens_take(&tokens, "(");
            token = truth_tokens[tokens.at < tokens.end ? is_defined(state, *tokens.at++) : MAYBE];
            if (bracket)
                clc_tokens_take(&tokens, ")");
        } else if (macro && macro->defined != NO && !macro->expanding && !macro->has_parameters) {
            if (!macro->ambiguous && !(condition && macro->defined == MAYBE)) {
                macro->expanding = true;
                expand(state, macro->body, out, condition, depth + 1);
                macro->expanding = false;
                continue;
            }
            token = truth_tokens[MAYBE];
        } else if (condition && clc_token_is_name(token) && !starts(token, "__OPENCL")) {
            token = truth_tokens[is_defined(state, token)];
        }
        clc_buffer_append(out, &token, sizeof token);
    }
}

static enum truth test(struct preprocessor *state, struct clc_token directive,
                       struct clc_tokens line)
{
    if (clc_token_is(directive, "else"))
        return YES;
    if (line.at == line.end)
        return MAYBE;
    if (clc_token_is(directive, "ifdef"))
        return is_defined(state, *line.at);
    if (clc_token_is(directive, "ifndef"))
        return YES - is_defined(state, *line.at);
    struct clc_buffer expanded = {0};
    expand(state, line, &expanded, true, 0);
    struct clc_tokens tokens = clc_tokens_of(&expanded);
    int64_t value;
    bool known = clc_evaluate(&tokens, &value) && tokens.at == tokens.end && !expanded.failed;
    clc_buffer_free(&expanded);
    return !known ? MAYBE : value ? YES : NO;
}

/* False: the directive is no conditional. */
static bool branch(struct preprocessor *state, struct clc_token directive, struct clc_tokens line)
{
    if (clc_token_is(directive, "if") || starts(directive, "if")) {
        state->failed |= state->depth == MAX_DEPTH;
        state->depth += state->depth < MAX_DEPTH;
        state->conditions[state->depth].taken = NO;
    } else if (clc_token_is(directive, "endif")) {
        state->depth -= state->depth > 0;
        return true;
    } else if (!starts(directive, "el") || state->depth == 0) {
        return false;
    }
    struct condition *condition = &state->conditions[state->depth];
    enum truth open = both(condition[-1].active, YES - condition->taken);
    enum truth holds = open == NO ? NO : test(state, directive, line);
    condition->active = both(open, holds);
    if (holds > condition->taken)
        condition->taken = holds;
    return true;
}

static void read_file(struct preprocessor *state, const char *text, size_t number, unsigned depth);

static void obey(struct preprocessor *state, struct clc_tokens line, size_t file, unsigned depth)
{
    struct clc_token directive = *line.at++;
    enum truth active = state->conditions[state->depth].active;
    if (branch(state, directive, line) || active == NO || line.at == line.end)
        return;
    struct macro *macro = find(state, *line.at);
    if (clc_token_is(directive, "define")) {
        define(state, line, active);
    } else if (clc_token_is(directive, "undef") && macro) {
        macro->defined = both(macro->defined, YES - active);
    } else if (clc_token_is(directive, "pragma") && clc_token_is(*line.at, "pack")) {
        state->failed = true;
    } else if (clc_token_is(directive, "include") && depth < MAX_DEPTH / 4) {
        struct clc_token name = {line.at->text + 1, strcspn(line.at->text + 1, "\">\n")};
        size_t number = 0;
        const char *text = state->unit->include(state->unit->context, name, file, &number);
        if (text)
            read_file(state, text, number, depth + 1);
    }
}

static void read_file(struct preprocessor *state, const char *text, size_t number, unsigned depth)
{
    struct clc_buffer list = {0};
    while (*text && !state->failed) {
        clc_buffer_clear(&list);
        clc_scan_line(&text, &list);
        struct clc_tokens line = clc_tokens_of(&list);
        state->failed = list.failed || ++state->work > MAX_WORK;
        if (clc_tokens_take(&line, "#") && line.at < line.end)
            obey(state, line, number, depth);
        else if (state->conditions[state->depth].active != NO)
            expand(state, line, state->out, false, 0);
    }
    clc_buffer_free(&list);
}

/* Turns each -D of the build options into a directive. */
static void read_options(struct preprocessor *state, const char *at)
{
    static const char blanks[] = " \t\r\n";
    struct clc_buffer text = {0};
    while (*(at += strspn(at, blanks))) {
        if (strncmp(at, "-D", 2) != 0) {
            at += strcspn(at, blanks);
            continue;
        }
        at += 2 + strspn(at + 2, blanks);
        clc_buffer_printf(&text, "#define ");
        bool quoted = false, valued = false;
        for (; *at && (quoted || !strchr(blanks, *at)); at++) {
            if (*at == '"' || *at == '\'')
                quoted = !quoted;
            else
                clc_buffer_append(&text, *at == '=' && !valued ? " " : at, 1);
            valued |= *at == '=';
        }
        clc_buffer_printf(&text, "%s\n", valued ? "" : " 1");
    }
    const char *kept = clc_arena_printf(state->arena, "%s", clc_buffer_text(&text));
    state->failed = text.failed || !kept;
    if (kept)
        read_file(state, kept, 0, 0);
    clc_buffer_free(&text);
}

bool clc_preprocess(const struct clc_translation_unit *unit, struct clc_arena *arena,
                    struct clc_buffer *list)
{
    struct preprocessor state = {
        .unit = unit, .arena = arena, .out = list, .conditions = {{YES, YES}}};
    read_options(&state, unit->options);
    read_file(&state, unit->source, 0, 0);
    HASH_CLEAR(hh, state.macros);
    return !state.failed && !list->failed;
}
