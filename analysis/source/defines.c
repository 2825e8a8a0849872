#include "analysis/source/defines.h"

#include "base/source/text.h"
#include "base/text/build_options.h"

#include <string.h>

#define SPACES " \t\r\n\v\f"

static bool is_listed(const struct clc_names *names, const char *text)
{
    return text && clc_name_find(names, text, clc_identifier_length(text));
}

/* Drops every #define and #undef of these names, keeping the lines. */
static const char *withdraw_from_text(struct clc_pool *pool, const struct clc_names *names,
                                      const char *text)
{
    struct clc_buffer out = {0};
    for (const char *line = text, *next; *line; line = next) {
        next = clc_next_line(line);
        if (!is_listed(names, clc_directive_operand(line, "define undef")))
            clc_buffer_append(&out, line, (size_t)(next - line));
        else
            for (; line < next; line++)
                clc_buffer_append(&out, line, *line == '\n' || *line == '\r');
    }
    return clc_pool_take(pool, &out);
}

static void withdraw_from_options(struct clc_pool *pool, const struct clc_names *names,
                                  const char *options, struct clc_buffer *out)
{
    for (struct clc_build_option option; clc_build_option_next(&options, &option);)
        if (option.letter != 'D' || !is_listed(names, clc_build_option_value(&option, pool->arena)))
            clc_buffer_printf(out, "%s%.*s", out->size ? " " : "", (int)option.length, option.text);
}

clc_status clc_tree_define(struct clc_tree *tree, const char *const *defines, size_t count)
{
    struct clc_pool *pool = &tree->pool;
    struct clc_names *names = NULL;
    for (size_t i = count; i-- > 0;) {
        size_t length = clc_identifier_length(defines[i]);
        if (!length || !strchr("=", defines[i][length]))
            return clc_fail(CLC_INVALID, "-D takes NAME or NAME=VALUE, not '%s'", defines[i]);
        if (strpbrk(defines[i], "\r\n"))
            return clc_fail(CLC_INVALID, "the value of -D %.*s must be one line", (int)length,
                            defines[i]);
        clc_name_add(pool, &names, defines[i], length, (const void *)&defines[i]);
    }
    if (!count)
        return clc_ok();
    for (struct clc_tree_file *file = tree->source.next; file; file = file->next)
        file->text = withdraw_from_text(pool, names, file->text);
    struct clc_buffer options = {0}, lines = {0};
    withdraw_from_options(pool, names, tree->options, &options);
    for (size_t i = 0; i < count; i++) {
        const char *define = defines[i];
        int length = (int)clc_identifier_length(define);
        if (clc_name_find(names, define, (size_t)length) != (const void *)&defines[i])
            continue;
        /* Runtimes do not agree on quoting, so such a value becomes a line of the source. */
        if (strpbrk(define, SPACES "\""))
            clc_buffer_printf(&lines, "#define %.*s %s\n", length, define, define + length + 1);
        else
            clc_buffer_printf(&options, "%s-D%s", options.size ? " " : "", define);
    }
    tree->options = clc_pool_take(pool, &options);
    clc_buffer_printf(&lines, "%s%s", lines.size ? "#line 1\n" : "",
                      withdraw_from_text(pool, names, tree->source.text));
    tree->source.text = clc_pool_take(pool, &lines);
    return clc_pool_status(pool);
}

/* What a program has of a name. */
struct use {
    const char *name;
    size_t length;
    bool whole, start, end, pastes;
};

static void find_use(struct use *use, const char *at, const char *end)
{
    for (size_t size; (at = clc_skip_space(at)) < end; at += size) {
        size = clc_token_length(at);
        use->pastes |= at[0] == '#' && at[1] == '#';
        if (size > use->length)
            continue;
        bool starts = strncmp(at, use->name, size) == 0;
        use->whole |= starts && size == use->length;
        use->start |= starts;
        use->end |= strncmp(at, use->name + use->length - size, size) == 0;
    }
}

bool clc_tree_may_use(const struct clc_tree *tree, const char *name)
{
    struct use use = {.name = name, .length = clc_identifier_length(name)};
    const char *options = tree->options;
    for (const char *at; (at = clc_build_option_next_value(&options, 'D', tree->pool.arena));)
        for (at += clc_identifier_length(at); *at; at += strcspn(at, "\""), at += *at != '\0')
            find_use(&use, at, at + strcspn(at, "\""));
    for (const struct clc_tree_file *file = &tree->source; file; file = file->next) {
        for (const char *line = file->text, *next; *line; line = next) {
            next = clc_next_line(line);
            const char *defined = clc_directive_operand(line, "define undef");
            find_use(&use, defined ? defined + clc_identifier_length(defined) : line, next);
        }
    }
    return use.whole || (use.pastes && use.start && use.end);
}
