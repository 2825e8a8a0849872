#include "tools/clinspect/analysis/paths.h"

#include "format/call_path.h"
#include "format/text/escape.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_KNOWN_BYTES = 16 << 20
};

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
    for (size_t i = 0; i < paths->known.count; i++)
        free(*(char **)clc_dictionary_at(&paths->known, i));
    clc_dictionary_free(&paths->known);
    paths->known.value_size = sizeof(char *);
    paths->known_bytes = 0;
}

const char *paths_folded(struct paths *paths, struct clc_reader *reader, uint64_t path)
{
    if (paths->known.count == 0 || clc_reader_info(reader)->number != paths->process ||
        paths->known_bytes > MOST_KNOWN_BYTES)
        forget(paths);
    paths->process = clc_reader_info(reader)->number;
    char **known = clc_dictionary_add(&paths->known, &path, sizeof path);
    if (known && *known)
        return *known;

    struct clc_frame *frames = NULL;
    clc_buffer_clear(&paths->text);
    for (size_t i = load(paths, reader, path, &frames); i-- > 0;) {
        const char *name = clc_frame_name(&frames[i], &paths->arena);
        fold_frame(&paths->text, name ? names_readable(paths->names, name) : "");
    }
    if (known)
        *known = strdup(clc_buffer_text(&paths->text));
    paths->known_bytes += paths->text.size + 128;
    return clc_buffer_text(&paths->text);
}

const char *paths_innermost(struct paths *paths, struct clc_reader *reader, uint64_t path)
{
    const char *frames = paths_folded(paths, reader, path), *last = strrchr(frames, ';');
    return last ? last + 1 : *frames ? frames : "[unknown]";
}

const char *paths_place_of_call(struct paths *paths, struct clc_reader *reader, uint64_t call)
{
    struct clc_frame *frames = NULL;
    if (!load(paths, reader, paths_of_call(paths, reader, call), &frames))
        return NULL;
    return clc_frame_place(&frames[0], &paths->arena);
}

void paths_free(struct paths *paths)
{
    forget(paths);
    clc_buffer_free(&paths->text);
    clc_arena_free(&paths->arena);
}
