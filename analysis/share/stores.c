#include "analysis/share/stores.h"

#include "base/buffer.h"
#include "base/source/text.h"

#include <CL/cl.h>
#include <ctype.h>
#include <string.h>

static bool is_store(const char *name)
{
    const char *at = clc_next_token(name);
    if (*at != '[')
        return false;
    for (int depth = 0; *at && (depth += (*at == '[') - (*at == ']')) > 0;)
        at = clc_next_token(at);
    for (at = clc_next_token(at); *at == '.';)
        at = clc_next_token(clc_next_token(at));
    return at[0] == '=' && at[1] != '=';
}

/* Reads `* alias = (type *)name + offset;`, which loads nothing through the name, and returns the
 * statement's end. Returns NULL for anything else. */
static const char *past_alias(const char *star, const char *name)
{
    const char *alias = clc_next_token(star), *last = clc_next_token(alias), *at;
    size_t mentions = 0;
    if (*star != '*' || !clc_identifier_length(alias) || *last != '=')
        return NULL;
    for (at = clc_next_token(last); *at != ';'; last = at, at = clc_next_token(at)) {
        bool after_word = isalnum((unsigned char)*last) || *last == '_';
        if (!*at || !(isalnum((unsigned char)*at) || strchr(after_word ? "_+*)" : "_+()", *at)))
            return NULL;
        mentions += clc_token_among(at, name);
    }
    return mentions == 1 ? at : NULL;
}

/* Reads from each mention of the kernel up to the next kernel, since a branch of an #if may leave
 * braces unbalanced. The first mention of the argument there declares it. `names` starts as its
 * name, and gains those of its aliases. */
static bool stores_in_kernel(const char *source, const char *kernel, struct clc_buffer *names)
{
    bool inside = false, declared = false, stores = false;
    for (const char *at = clc_skip_space(source), *last = at, *end; *at;
         last = at, at = clc_next_token(at)) {
        if (clc_token_among(at, "kernel __kernel __global__"))
            inside = declared = false;
        inside |= clc_token_among(at, kernel);
        if (inside && *at == '#' && clc_token_among(clc_next_token(at), "include"))
            return false;
        if (declared && clc_identifier_length(last) &&
            (end = past_alias(at, clc_buffer_text(names)))) {
            at = clc_next_token(at);
            clc_buffer_printf(names, " %.*s", (int)clc_token_length(at), at);
            at = end;
        }
        if (!inside || !clc_token_among(at, clc_buffer_text(names)))
            continue;
        if (declared && (*last == '*' || !is_store(at)))
            return false;
        stores |= declared;
        declared = true;
    }
    return stores && !names->failed;
}

static bool directives_name(const char *text, const char *name, struct clc_arena *arena)
{
    for (struct clc_directive directive; clc_directive_next(&text, arena, &directive);)
        for (const char *at = clc_skip_space(directive.rest); *at; at = clc_next_token(at))
            if (clc_token_among(at, name) || (at[0] == '#' && at[1] == '#'))
                return true;
    return false;
}

bool clc_only_stores(struct clc_reader *reader, const struct clc_launch_view *view, size_t index)
{
    const struct clc_kernel_parameter *parameter = clc_launch_parameter(view, index);
    if (view->launch.arguments[index].kind == CLC_ARGUMENT_IMAGE)
        return parameter->access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
    const char *name = parameter->name, *text;
    struct clc_arena arena = {0};
    struct clc_build build;
    struct clc_buffer names = {0};
    clc_buffer_printf(&names, "%s", name);
    bool stores = *name &&
                  !clc_failed(clc_reader_find(reader, CLC_RECORD_BUILD, view->kernel.build, &arena,
                                              &build)) &&
                  !clc_failed(clc_reader_text(reader, &build.source, &arena, &text)) &&
                  stores_in_kernel(text, view->kernel.name, &names);
    name = clc_buffer_text(&names);
    stores = stores && !directives_name(text, name, &arena);
    for (const char *at = stores ? build.options : ""; (at = strchr(at, '='));)
        for (at++; *at && *at != '-'; at = clc_next_token(at))
            stores &= !clc_token_among(at, name);
    for (size_t i = 0; stores && i < build.include_count; i++)
        stores = !clc_failed(clc_reader_text(reader, &build.includes[i].text, &arena, &text)) &&
                 !directives_name(text, name, &arena);
    clc_buffer_free(&names);
    clc_arena_free(&arena);
    return stores;
}
