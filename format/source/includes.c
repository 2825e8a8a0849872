#include "format/source/includes.h"

#include "format/source/text.h"

#include <string.h>

#define MAX_DEPTH 64
#define MAX_FLAT_MIB 64

size_t clc_include_first_number(const struct clc_build *build, size_t number)
{
    if (number == 0 || number > build->include_count)
        return 0;
    const struct clc_include *file = &build->includes[number - 1];
    for (size_t i = 0; i + 1 < number; i++)
        if (clc_hash_equal(build->includes[i].text.hash, file->text.hash) &&
            strcmp(build->includes[i].path, file->path) == 0)
            return i + 1;
    return number;
}

size_t clc_include_resolve(const struct clc_build *build, size_t from, const char *name,
                           size_t length)
{
    size_t found = 0;
    for (size_t i = 0; i < build->include_count; i++) {
        const struct clc_include *file = &build->includes[i];
        if (strlen(file->name) != length || strncmp(file->name, name, length) != 0)
            continue;
        if (clc_include_first_number(build, file->parent) == from)
            return clc_include_first_number(build, i + 1);
        found = found ? found : i + 1;
    }
    return clc_include_first_number(build, found);
}

struct flattening {
    struct clc_reader *reader;
    const struct clc_build *build;
    struct clc_buffer *out;
    const char **texts; /* by number; NULL until it is read */
    bool *open;         /* by number: it is being copied now */
    struct clc_arena arena;
};

static bool is_pragma_once(const char *line)
{
    const char *operand = clc_directive_operand(line, "pragma");
    return operand && clc_identifier_length(operand) == strlen("once") &&
           strncmp(operand, "once", strlen("once")) == 0;
}

static bool has_pragma_once(const char *text)
{
    while (*text && !is_pragma_once(text))
        text = clc_next_line(text);
    return *text;
}

static bool is_computed_include(const char *line)
{
    size_t length;
    return clc_directive_operand(line, "include") && !clc_included_name(line, &length);
}

size_t clc_include_resolve_macro(const struct clc_build *build, size_t from, const char *line)
{
    struct clc_arena arena = {0};
    struct clc_directive directive;
    size_t number = 0;
    bool computed = is_computed_include(line) && clc_directive_next(&line, &arena, &directive);
    for (size_t i = 0; computed && !number && i < build->include_count; i++) {
        const struct clc_include *file = &build->includes[i];
        if (*file->operand && strcmp(file->operand, directive.rest) == 0 &&
            clc_include_first_number(build, file->parent) == from)
            number = i + 1;
    }
    clc_arena_free(&arena);
    return number;
}

static bool spells_out(const char *text, const char *name)
{
    for (; *text; text = clc_next_line(text)) {
        size_t length = 0;
        const char *spelled = clc_included_name(text, &length);
        if (spelled && length == strlen(name) && strncmp(spelled, name, length) == 0)
            return true;
    }
    return false;
}

/* Where a macro has had several meanings, the files that `text` reached without spelling their
 * names belong, in order, to the directives that take a macro, provided that there are as many. */
static clc_status computed_file(const struct clc_build *build, size_t from, const char *text,
                                const char *line, size_t *number)
{
    *number = clc_include_first_number(build, clc_include_resolve_macro(build, from, line));
    if (*number)
        return clc_ok();
    size_t before = 0, directives = 0, files = 0;
    for (const char *at = text; *at; at = clc_next_line(at)) {
        directives += is_computed_include(at);
        before += at < line && is_computed_include(at);
    }
    for (size_t i = 0; i < build->include_count; i++) {
        const struct clc_include *file = &build->includes[i];
        if (file->parent == from && !spells_out(text, file->name) && files++ == before)
            *number = clc_include_first_number(build, i + 1);
    }
    if (files == directives)
        return clc_ok();
    return clc_fail(CLC_UNSUPPORTED, "it is not known which header the source means by: %.*s",
                    (int)strcspn(line, "\r\n"), line);
}

// NOLINTBEGIN(misc-no-recursion): MAX_DEPTH bounds it.
static clc_status copy_file(struct flattening *state, size_t number, unsigned depth);

static clc_status copy_lines(struct flattening *state, size_t from, const char *text,
                             unsigned depth)
{
    for (const char *line = text, *next; *line; line = next) {
        next = clc_next_line(line);
        size_t length = 0;
        const char *name = clc_included_name(line, &length);
        size_t number = name ? clc_include_resolve(state->build, from, name, length) : 0;
        if (is_computed_include(line))
            CLC_TRY(computed_file(state->build, from, text, line, &number));
        if (number)
            CLC_TRY(copy_file(state, number, depth + 1));
        else if (!is_pragma_once(line))
            clc_buffer_append(state->out, line, (size_t)(next - line));
    }
    if (*text && text[strlen(text) - 1] != '\n')
        clc_buffer_printf(state->out, "\n");
    return clc_ok();
}

static void mark(struct flattening *state, const char *what, size_t number)
{
    const char *name = state->build->includes[number - 1].name;
    clc_buffer_printf(state->out, "/* %s of %.*s */\n", what, (int)strcspn(name, "*\\\r\n"), name);
}

static clc_status copy_file(struct flattening *state, size_t number, unsigned depth)
{
    /* Headers that include each other compile only because their guards empty the inner copy. */
    if (state->open[number])
        return clc_ok();
    if (depth > MAX_DEPTH || state->out->size > (size_t)MAX_FLAT_MIB << 20)
        return clc_fail(CLC_UNSUPPORTED,
                        "the source's headers nest over %d deep, or come to over %d MiB", MAX_DEPTH,
                        MAX_FLAT_MIB);
    const struct clc_build *build = state->build;
    if (!state->texts[number])
        CLC_TRY(clc_reader_text(state->reader,
                                number ? &build->includes[number - 1].text : &build->source,
                                &state->arena, &state->texts[number]));
    const char *text = clc_skip_byte_order_mark(state->texts[number]);
    bool once = has_pragma_once(text);
    if (number)
        mark(state, "start", number);
    if (once)
        clc_buffer_printf(state->out, "#ifndef INCLUDED_ONCE_%zu\n#define INCLUDED_ONCE_%zu\n",
                          number, number);
    state->open[number] = true;
    CLC_TRY(copy_lines(state, number, text, depth));
    state->open[number] = false;
    if (once)
        clc_buffer_printf(state->out, "#endif\n");
    if (number)
        mark(state, "end", number);
    return clc_buffer_status(state->out);
}
// NOLINTEND(misc-no-recursion)

clc_status clc_source_flatten(struct clc_reader *reader, const struct clc_build *build,
                              struct clc_buffer *out)
{
    struct flattening state = {.reader = reader, .build = build, .out = out};
    state.texts = clc_arena_array(&state.arena, build->include_count + 1, sizeof *state.texts);
    state.open = clc_arena_array(&state.arena, build->include_count + 1, sizeof *state.open);
    clc_status status = state.texts && state.open ? copy_file(&state, 0, 0) : clc_no_memory();
    clc_arena_free(&state.arena);
    return status;
}
