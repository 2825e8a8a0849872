#include "analysis/timeline/paths.h"

#include "analysis/timeline/frames.h"
#include "base/text/escape.h"
#include "format/call_path.h"

#include <string.h>

enum {
    MOST_KNOWN_BYTES = 16 << 20
};

typedef void (*path_form)(struct paths *paths, struct clc_frame *frames, size_t count);

void fold_frame(struct clc_buffer *stack, const char *name)
{
    clc_buffer_append(stack, ";", stack->size > 0);
    size_t start = stack->size;
    clc_escape(stack, CLC_ESCAPE_LINE, *name ? name : "[unnamed]");
    for (size_t i = start; i < stack->size; i++)
        if (stack->data[i] == ';')
            stack->data[i] = ':';
}

uint64_t paths_of_call(struct paths *paths, struct clc_reader *reader, uint64_t call)
{
    struct clc_caller caller;
    uint64_t id;
    clc_arena_reset(&paths->arena);
    if (!clc_reader_next_id(reader, CLC_RECORD_CALLER, call, &id) || id != call ||
        clc_failed(clc_reader_find(reader, CLC_RECORD_CALLER, call, &paths->arena, &caller)))
        return 0;
    return caller.path;
}

static size_t load(struct paths *paths, struct clc_reader *reader, uint64_t path,
                   struct clc_frame **frames)
{
    size_t count;
    clc_arena_reset(&paths->arena);
    return path && !clc_failed(clc_path_load(reader, path, &paths->arena, frames, &count)) ? count
                                                                                           : 0;
}

static void forget(struct paths *paths)
{
    clc_arena_free(&paths->known_texts);
    clc_dictionary_free(&paths->known);
    paths->known.value_size = sizeof(char *);
    paths->known_bytes = 0;
}

static const char *function_name(struct paths *paths, const struct clc_frame *frame)
{
    if (*frame->function)
        return names_bare(paths->names, frame->function);
    const char *name =
        *frame->module ? clc_arena_printf(&paths->arena, "[%s]", basename(frame->module)) : NULL;
    return name ? name : "[unknown]";
}

static void write_folded(struct paths *paths, struct clc_frame *frames, size_t count)
{
    for (size_t i = count; i-- > 0;) {
        const char *name = clc_frame_name(&frames[i], &paths->arena);
        fold_frame(&paths->text, name ? names_readable(paths->names, name) : "");
    }
}

static void write_functions(struct paths *paths, struct clc_frame *frames, size_t count)
{
    for (size_t i = frames_without_start(frames, count); i-- > 0;)
        fold_frame(&paths->text, function_name(paths, &frames[i]));
}

static void write_brief(struct paths *paths, struct clc_frame *frames, size_t count)
{
    if (paths->depth)
        count = frames_condense(frames, frames_without_start(frames, count));
    size_t shown = paths->depth && paths->depth < count ? (size_t)paths->depth : count;
    for (size_t i = 0; i < shown; i++) {
        const struct clc_frame *frame = &frames[i];
        clc_buffer_printf(&paths->text, "%s%s", i ? " < " : "", function_name(paths, frame));
        bool says_more = frame->line || !*frame->function;
        const char *place = says_more && (!paths->depth || frame_is_own(frame))
                                ? clc_frame_place(frame, &paths->arena)
                                : NULL;
        if (place)
            clc_buffer_printf(&paths->text, " (%s)", place);
    }
    if (shown < count)
        clc_buffer_printf(&paths->text, " < ...");
}

static const char *word(struct paths *paths, struct clc_reader *reader, uint64_t path,
                        path_form form)
{
    if (paths->known.count == 0 || clc_reader_info(reader)->number != paths->process ||
        paths->known_bytes > MOST_KNOWN_BYTES)
        forget(paths);
    paths->process = clc_reader_info(reader)->number;
    uint64_t key[] = {path, (uintptr_t)form};
    char **known = clc_dictionary_add(&paths->known, key, sizeof key);
    if (known && *known)
        return *known;

    struct clc_frame *frames = NULL;
    size_t count = load(paths, reader, path, &frames);
    if (count == 0)
        return "";
    clc_buffer_clear(&paths->text);
    form(paths, frames, count);
    if (known)
        *known = clc_arena_printf(&paths->known_texts, "%s", clc_buffer_text(&paths->text));
    paths->known_bytes += paths->text.size + 128;
    return clc_buffer_text(&paths->text);
}

const char *paths_folded(struct paths *paths, struct clc_reader *reader, uint64_t path)
{
    return word(paths, reader, path, write_folded);
}

const char *paths_functions(struct paths *paths, struct clc_reader *reader, uint64_t path)
{
    return word(paths, reader, path, write_functions);
}

const char *paths_brief(struct paths *paths, struct clc_reader *reader, uint64_t path)
{
    return word(paths, reader, path, write_brief);
}

const char *paths_innermost(struct paths *paths, struct clc_reader *reader, uint64_t path)
{
    const char *frames = paths_folded(paths, reader, path), *last = strrchr(frames, ';');
    return last ? last + 1 : *frames ? frames : "[unknown]";
}

const char *paths_place_of_call(struct paths *paths, struct clc_reader *reader, uint64_t call)
{
    struct clc_frame *frames = NULL;
    size_t count = load(paths, reader, paths_of_call(paths, reader, call), &frames);
    if (count == 0)
        return NULL;
    count = frames_without_start(frames, count);
    size_t own = frames_first_own(frames, count);
    return clc_frame_place(&frames[own < count ? own : 0], &paths->arena);
}

void paths_free(struct paths *paths)
{
    forget(paths);
    clc_buffer_free(&paths->text);
    clc_arena_free(&paths->arena);
}
