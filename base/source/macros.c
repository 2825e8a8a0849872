#include "base/source/macros.h"

#include "base/source/text.h"
#include "base/text/build_options.h"

#include <ctype.h>
#include <string.h>

enum {
    MAX_DEPTH = 256,
    MAX_WORK = 1 << 25, /* tokens read and bytes written */
    MAX_CHOICES = 32
};

struct clc_definition {
    const char *text; /* what follows the name */
    struct clc_definition *older;
};

/* The unsure macros that an expansion has met, and which definition each took. */
struct choices {
    size_t count, taken[MAX_CHOICES], last[MAX_CHOICES];
};

struct expansion {
    struct clc_macros *macros;
    struct choices *choices;
    bool every;
    unsigned depth;
};

struct clc_macro *clc_macro_find(const struct clc_macros *macros, const char *name)
{
    return clc_name_find(macros->table, name, clc_identifier_length(name));
}

struct clc_macro *clc_macro_set(struct clc_macros *macros, const char *text, enum clc_truth defined)
{
    size_t length = clc_identifier_length(text);
    struct clc_macro *macro = clc_macro_find(macros, text);
    if (!macro && (!length || !(macro = clc_pool_new(macros->pool, 1, sizeof *macro)) ||
                   !clc_name_add(macros->pool, &macros->table, text, length, macro)))
        return NULL;
    bool known = macro->definitions && strcmp(macro->definitions->text, text + length) == 0;
    if (defined != CLC_NO && !known) {
        struct clc_definition *newest = clc_pool_new(macros->pool, 1, sizeof *newest);
        if (!newest)
            return NULL;
        *newest = (struct clc_definition){text + length, macro->definitions};
        macro->definitions = newest;
        macro->count++;
    }
    macro->defined = defined;
    return macro;
}

void clc_macros_take_options(struct clc_macros *macros, const char *options, enum clc_truth defined)
{
    struct clc_pool *pool = macros->pool;
    for (struct clc_build_option option; clc_build_option_next(&options, &option);)
        if (option.letter == 'D' || (option.letter == 'U' && defined == CLC_YES))
            clc_macro_set(
                macros,
                clc_pool_checked(pool, clc_build_option_definition(&option, ' ', pool->arena)),
                option.letter == 'D' ? defined : CLC_NO);
}

static bool spend(struct expansion *expansion, size_t work)
{
    struct clc_macros *macros = expansion->macros;
    macros->work += work;
    macros->exhausted |= macros->work > MAX_WORK || expansion->depth > MAX_DEPTH;
    return !macros->exhausted;
}

/* Where the item of a list in parentheses ends that starts here. */
static const char *item_end(const char *at, bool to_the_last)
{
    while (at && *at && *at != ')' && (to_the_last || *at != ','))
        at = *at == '(' ? clc_past_brackets(at) : at + clc_token_length(at);
    return at ? at : "";
}

/* Appends the argument that the word stands for. False: it is no parameter. */
static bool find_argument(const char *word, const char *parameter, const char *argument,
                          struct clc_buffer *out)
{
    size_t length = clc_identifier_length(word);
    while (length && (*parameter == '(' || *parameter == ',')) {
        const char *name = clc_skip_space(parameter + 1);
        parameter = item_end(name, false);
        const char *start = *argument == ')' || !*argument ? argument : argument + 1;
        argument = item_end(start, memchr(name, '.', strcspn(name, ",)")) != NULL);
        name = *name == '.' ? "__VA_ARGS__" : name;
        if (clc_identifier_length(name) != length || strncmp(name, word, length) != 0)
            continue;
        const char *end = *argument ? argument : start;
        while (start < end && isspace((unsigned char)*start))
            start++;
        while (start < end && isspace((unsigned char)end[-1]))
            end--;
        clc_buffer_append(out, start, (size_t)(end - start));
        return true;
    }
    return false;
}

// NOLINTBEGIN(misc-no-recursion): MAX_DEPTH bounds it.
static void expand(struct expansion *expansion, const char *text, struct clc_buffer *out);

/* `arguments` points at a parenthesis if the definition takes any. */
static void substitute(struct expansion *expansion, struct clc_macro *macro, const char *definition,
                       const char *arguments, struct clc_buffer *out)
{
    struct clc_buffer body = {0}, argument = {0};
    const char *at = *definition == '(' ? clc_past_brackets(definition) : definition;
    bool quote = false, pasted = false;
    for (at = at ? clc_skip_space(at) : ""; *at && spend(expansion, 1 + argument.size);) {
        const char *end = at + clc_token_length(at), *next = clc_skip_space(end);
        if (*at == '#') {
            pasted = at[1] == '#';
            quote = !pasted;
            at = clc_skip_space(end + pasted);
            continue;
        }
        bool pastes = next[0] == '#' && next[1] == '#';
        clc_buffer_clear(&argument);
        if (!find_argument(at, definition, arguments, &argument))
            clc_buffer_append(&body, at, (size_t)(end - at));
        else if (quote || pasted || pastes)
            clc_buffer_printf(&body, quote ? "\"%s\"" : "%s", clc_buffer_text(&argument));
        else
            expand(expansion, clc_buffer_text(&argument), &body);
        clc_buffer_append(&body, " ", next > end && !pastes);
        out->failed |= argument.failed;
        quote = pasted = false;
        at = next;
    }
    macro->busy = true;
    expand(expansion, clc_buffer_text(&body), out);
    macro->busy = false;
    out->failed |= body.failed;
    clc_buffer_free(&body);
    clc_buffer_free(&argument);
}

/* How many definitions to pass over; all of them leaves the name as it is. */
static size_t choose(struct expansion *expansion, const struct clc_macro *macro)
{
    struct choices *choices = expansion->choices;
    if (macro->defined == CLC_YES || expansion->every)
        return 0;
    if (!choices)
        return macro->count;
    if (choices->count == MAX_CHOICES)
        return 0;
    choices->last[choices->count] = macro->count;
    return choices->taken[choices->count++];
}

/* Expands the macro whose name ends at `rest`, and returns how far that read; NULL if it cannot. */
static const char *call(struct expansion *expansion, struct clc_macro *macro, const char *rest,
                        struct clc_buffer *out)
{
    const char *open = clc_skip_space(rest), *end = NULL;
    size_t skip = choose(expansion, macro);
    const struct clc_definition *definition = macro->definitions;
    for (; skip-- && spend(expansion, 1); definition = definition->older)
        ;
    for (; definition && spend(expansion, 1); definition = definition->older) {
        const char *past = *definition->text != '(' ? rest
                           : *open == '('           ? clc_past_brackets(open)
                                                    : NULL;
        if (past) {
            clc_buffer_append(out, " ", end != NULL);
            substitute(expansion, macro, definition->text, open, out);
            end = end > past ? end : past;
        }
        if (!expansion->every || macro->defined == CLC_YES)
            break;
    }
    return end;
}

/* The operands of `defined`, and a header's name, are not expanded. */
static const char *verbatim_end(const char *at)
{
    const char *end = at + clc_token_length(at);
    if (!clc_token_among(at, "defined __has_include __has_include_next"))
        return end;
    const char *operand = clc_skip_space(end);
    operand = *operand == '(' ? clc_next_token(operand) : operand;
    return *at == 'd'        ? operand + clc_identifier_length(operand)
           : *operand == '<' ? operand + strcspn(operand, ">")
                             : end;
}

static void expand(struct expansion *expansion, const char *text, struct clc_buffer *out)
{
    expansion->depth++;
    for (const char *end; *text && spend(expansion, 1); text = end) {
        size_t start = out->size;
        end = verbatim_end(text);
        clc_buffer_append(out, text, (size_t)(end - text));
        /* An expansion may end with the name of a macro whose arguments follow it. */
        for (struct clc_macro *macro = clc_macro_find(expansion->macros, text);
             macro && macro->defined != CLC_NO && !macro->busy && !out->failed;) {
            struct clc_buffer result = {0};
            const char *past = call(expansion, macro, end, &result);
            macro = NULL;
            if (past && spend(expansion, result.size)) {
                const char *last = clc_buffer_text(&result);
                while (*clc_next_token(last))
                    last = clc_next_token(last);
                out->size = start;
                clc_buffer_append(out, result.data, result.size);
                start = out->size - strlen(last);
                end = past;
                macro =
                    *clc_skip_space(end) == '(' ? clc_macro_find(expansion->macros, last) : NULL;
                macro = macro && macro->count && *macro->definitions->text == '(' ? macro : NULL;
            }
            out->failed |= result.failed;
            clc_buffer_free(&result);
        }
    }
    expansion->depth--;
}
// NOLINTEND(misc-no-recursion)

void clc_macros_apply(struct clc_macros *macros, const char *text, bool every,
                      struct clc_buffer *out)
{
    expand(&(struct expansion){.macros = macros, .every = every}, text, out);
    macros->pool->failed |= out->failed;
}

void clc_macros_apply_each(struct clc_macros *macros, const char *text,
                           void (*take)(void *context, const char *expansion), void *context)
{
    struct choices choices = {0};
    struct clc_buffer out = {0};
    do {
        choices.count = 0;
        clc_buffer_clear(&out);
        expand(&(struct expansion){.macros = macros, .choices = &choices}, text, &out);
        take(context, clc_buffer_text(&out));
        macros->pool->failed |= out.failed;
        /* Counts up, like an odometer. */
        while (choices.count &&
               ++choices.taken[choices.count - 1] > choices.last[choices.count - 1])
            choices.taken[--choices.count] = 0;
    } while (choices.count && !macros->exhausted && !out.failed);
    clc_buffer_free(&out);
}
