#include "analysis/share/stores.h"

#include "base/source/text.h"

#include <CL/cl.h>
#include <ctype.h>
#include <string.h>

/* Past blanks and comments. */
static const char *skip(const char *at)
{
    for (const char *end;; at = end) {
        if (at[0] == '/' && at[1] == '*')
            end = strstr(at + 2, "*/") ? strstr(at + 2, "*/") + 2 : at + strlen(at);
        else if (at[0] == '/' && at[1] == '/')
            end = at + strcspn(at, "\n");
        else if (isspace((unsigned char)*at))
            end = at + 1;
        else
            return at;
    }
}

static const char *next_token(const char *at)
{
    size_t length = clc_identifier_length(at);
    if (*at == '"' || *at == '\'')
        for (length = 1; at[length] && at[length++] != *at;)
            length += at[length - 1] == '\\' && at[length];
    return skip(at + (length ? length : *at != '\0'));
}

static bool is_word(const char *at, const char *word)
{
    return clc_identifier_length(at) == strlen(word) && strncmp(at, word, strlen(word)) == 0;
}

static bool is_store(const char *name)
{
    const char *at = next_token(name);
    if (*at != '[')
        return false;
    for (int depth = 0; *at && (depth += (*at == '[') - (*at == ']')) > 0;)
        at = next_token(at);
    for (at = next_token(at); *at == '.';)
        at = next_token(next_token(at));
    return at[0] == '=' && at[1] != '=';
}

/* Reads from each mention of the kernel up to the next kernel, since a branch of an #if may leave
 * braces unbalanced. The first mention of the argument there declares it. */
static bool stores_in_kernel(const char *source, const char *kernel, const char *name)
{
    bool inside = false, declared = false, stores = false;
    for (const char *at = skip(source), *last = at; *at; last = at, at = next_token(at)) {
        if (is_word(at, "kernel") || is_word(at, "__kernel"))
            inside = declared = false;
        inside |= is_word(at, kernel);
        if (inside && *at == '#' && is_word(next_token(at), "include"))
            return false;
        if (!inside || !is_word(at, name))
            continue;
        if (declared && (*last == '*' || !is_store(at)))
            return false;
        stores |= declared;
        declared = true;
    }
    return stores;
}

static bool directives_name(const char *text, const char *name, struct clc_arena *arena)
{
    for (struct clc_directive directive; clc_directive_next(&text, arena, &directive);)
        for (const char *at = skip(directive.rest); *at; at = next_token(at))
            if (is_word(at, name) || (at[0] == '#' && at[1] == '#'))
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
    bool stores = *name &&
                  !clc_failed(clc_reader_find(reader, CLC_RECORD_BUILD, view->kernel.build, &arena,
                                              &build)) &&
                  !clc_failed(clc_reader_text(reader, &build.source, &arena, &text)) &&
                  stores_in_kernel(text, view->kernel.name, name) &&
                  !directives_name(text, name, &arena);
    for (const char *at = stores ? build.options : ""; (at = strchr(at, '='));)
        for (at++; *at && *at != '-'; at = next_token(at))
            stores &= !is_word(at, name);
    for (size_t i = 0; stores && i < build.include_count; i++)
        stores = !clc_failed(clc_reader_text(reader, &build.includes[i].text, &arena, &text)) &&
                 !directives_name(text, name, &arena);
    clc_arena_free(&arena);
    return stores;
}
