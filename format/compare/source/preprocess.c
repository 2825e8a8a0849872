#include "format/compare/source/macros.h"

#define MAX_DEPTH 64

struct condition {
    enum clc_truth active, taken;
};

struct preprocessor {
    const struct clc_translation_unit *unit;
    struct clc_buffer *out;
    struct clc_macros macros;
    struct condition conditions[MAX_DEPTH + 1];
    size_t depth;
};

static enum clc_truth both(enum clc_truth a, enum clc_truth b)
{
    return a < b ? a : b;
}

static enum clc_truth test(struct preprocessor *state, struct clc_token directive,
                           struct clc_tokens line)
{
    if (clc_token_is(directive, "else"))
        return CLC_YES;
    if (line.at == line.end)
        return CLC_MAYBE;
    if (clc_token_is(directive, "ifdef"))
        return clc_macros_defined(&state->macros, *line.at);
    if (clc_token_is(directive, "ifndef"))
        return CLC_YES - clc_macros_defined(&state->macros, *line.at);
    struct clc_buffer expanded = {0};
    clc_macros_expand(&state->macros, line, true, &expanded);
    struct clc_tokens tokens = clc_tokens_of(&expanded);
    int64_t value;
    bool known = clc_evaluate(&tokens, &value) && tokens.at == tokens.end && !expanded.failed;
    clc_buffer_free(&expanded);
    return !known ? CLC_MAYBE : value ? CLC_YES : CLC_NO;
}

/* False: the directive is no conditional. */
static bool branch(struct preprocessor *state, struct clc_token directive, struct clc_tokens line)
{
    if (clc_token_is(directive, "if") || clc_token_starts(directive, "if")) {
        state->macros.failed |= state->depth == MAX_DEPTH;
        state->depth += state->depth < MAX_DEPTH;
        state->conditions[state->depth].taken = CLC_NO;
    } else if (clc_token_is(directive, "endif")) {
        state->depth -= state->depth > 0;
        return true;
    } else if (!clc_token_starts(directive, "el") || state->depth == 0) {
        return false;
    }
    struct condition *condition = &state->conditions[state->depth];
    enum clc_truth open = both(condition[-1].active, CLC_YES - condition->taken);
    enum clc_truth holds = open == CLC_NO ? CLC_NO : test(state, directive, line);
    condition->active = both(open, holds);
    if (holds > condition->taken)
        condition->taken = holds;
    return true;
}

static void read_file(struct preprocessor *state, const char *text, size_t number, unsigned depth);

/* What stands between the quotes or brackets, or else the macro as it is written. */
static struct clc_token included_name(struct clc_tokens line)
{
    const char *text = line.at->text;
    if (*text == '"' || *text == '<')
        return (struct clc_token){text + 1, strcspn(text + 1, "\">\n")};
    return (struct clc_token){text, (size_t)(line.end[-1].text - text) + line.end[-1].size};
}

static void obey(struct preprocessor *state, struct clc_tokens line, size_t file, unsigned depth)
{
    struct clc_token directive = *line.at++;
    enum clc_truth active = state->conditions[state->depth].active;
    if (branch(state, directive, line) || active == CLC_NO || line.at == line.end)
        return;

    if (clc_token_is(directive, "define")) {
        clc_macros_define(&state->macros, line, active);
    } else if (clc_token_is(directive, "undef")) {
        clc_macros_undefine(&state->macros, *line.at, active);
    } else if (clc_token_is(directive, "pragma") && clc_token_is(*line.at, "pack")) {
        state->macros.failed = true;
    } else if (clc_token_is(directive, "include") && depth < MAX_DEPTH / 4) {
        struct clc_token name = included_name(line);
        size_t number = 0;
        const char *text = state->unit->include(state->unit->context, name, file, &number);
        if (text)
            read_file(state, text, number, depth + 1);
    }
}

static void read_file(struct preprocessor *state, const char *text, size_t number, unsigned depth)
{
    struct clc_buffer list = {0};
    while (*text && clc_macros_step(&state->macros)) {
        clc_buffer_clear(&list);
        clc_scan_line(&text, &list);
        struct clc_tokens line = clc_tokens_of(&list);
        state->macros.failed |= list.failed;
        state->macros.work += list.size / sizeof *line.at;
        if (clc_tokens_take(&line, "#") && line.at < line.end)
            obey(state, line, number, depth);
        else if (state->conditions[state->depth].active != CLC_NO)
            clc_macros_expand(&state->macros, line, false, state->out);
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
    const char *kept = clc_arena_printf(state->macros.arena, "%s", clc_buffer_text(&text));
    state->macros.failed = text.failed || !kept;
    if (kept)
        read_file(state, kept, 0, 0);
    clc_buffer_free(&text);
}

bool clc_preprocess(const struct clc_translation_unit *unit, struct clc_arena *arena,
                    struct clc_buffer *list)
{
    struct preprocessor state = {.unit = unit,
                                 .macros = {.arena = arena, .extensions = unit->extensions},
                                 .out = list,
                                 .conditions = {{CLC_YES, CLC_YES}}};
    read_options(&state, unit->options);
    read_file(&state, unit->source, 0, 0);
    clc_macros_free(&state.macros);
    return !state.macros.failed && !list->failed;
}
