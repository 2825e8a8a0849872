/* Drops the code that a specimen does not need. */
#include "replay/reduce/reducer.h"

#include "analysis/source/includes.h"

#include <stdlib.h>
#include <string.h>

static clc_status find_build(const struct clc_reducer *reducer, struct clc_build *build)
{
    struct clc_launch_view *view = reducer->specimen.view;
    return clc_reader_find(reducer->specimen.reader, CLC_RECORD_BUILD, view->kernel.build,
                           &view->arena, build);
}

clc_status clc_reducer_read_source(struct clc_reducer *reducer)
{
    struct clc_build build;
    CLC_TRY(find_build(reducer, &build));
    if (build.origin != CLC_ORIGIN_SOURCE || reducer->options->probe.session.binary)
        return clc_ok();
    clc_status status = clc_source_flatten(reducer->specimen.reader, &build, &reducer->source);
    if (clc_failed(status))
        return status.code == CLC_UNSUPPORTED ? clc_ok() : status;
    reducer->reduction->first.source = reducer->source.size;
    CLC_TRY(clc_outline_read(&reducer->outline, clc_buffer_text(&reducer->source)));
    reducer->dropped = calloc(clc_outline_count(&reducer->outline) + 1, sizeof(bool));
    return reducer->dropped ? clc_ok() : clc_no_memory();
}

static bool *copy_flags(const struct clc_reducer *reducer)
{
    size_t size = (clc_outline_count(&reducer->outline) + 1) * sizeof(bool);
    bool *copy = malloc(size);
    return copy ? memcpy(copy, reducer->dropped, size) : NULL;
}

/* Takes `dropped` over. */
static clc_status try_without(struct clc_reducer *reducer, bool *dropped)
{
    struct clc_buffer source = {0};
    const char *old = reducer->specimen.source;
    bool kept = false;
    clc_outline_write(&reducer->outline, dropped, &source);
    reducer->specimen.source = clc_buffer_text(&source);
    clc_status status = clc_buffer_status(&source);
    if (!clc_failed(status) && source.size && (!old || strcmp(old, reducer->specimen.source) != 0))
        status = clc_reducer_try(reducer, &kept);
    clc_buffer_free(kept ? &reducer->source : &source);
    free(kept ? reducer->dropped : dropped);
    if (kept) {
        reducer->source = source;
        reducer->dropped = dropped;
    } else {
        reducer->specimen.source = old;
    }
    return status;
}

/* Names are right about functions nearly always, and about the rest mostly. */
clc_status clc_drop_unused_code(struct clc_reducer *reducer)
{
    struct clc_launch_view *view = reducer->specimen.view;
    struct clc_build build;
    CLC_TRY(find_build(reducer, &build));
    const char *roots = clc_arena_printf(&view->arena, "%s %s", view->kernel.name, build.options);
    for (int round = 0; round < 2 && reducer->dropped && clc_reducer_has_time(reducer); round++) {
        bool *dropped = copy_flags(reducer);
        if (!dropped || !roots ||
            clc_failed(clc_outline_drop_unused(&reducer->outline, roots, round == 1, dropped))) {
            free(dropped);
            return clc_no_memory();
        }
        CLC_TRY(try_without(reducer, dropped));
    }
    return clc_ok();
}

/* Ever shorter runs of parts, from the end: a part is needed by those after it. */
clc_status clc_drop_other_code(struct clc_reducer *reducer)
{
    size_t count = clc_outline_count(&reducer->outline), run = 0;
    for (size_t i = 0; i < count; i++)
        run += !reducer->dropped[i];
    while (run > 1) {
        run = (run + 1) / 2;
        for (size_t at = count; at > 0 && clc_reducer_has_time(reducer);) {
            bool *dropped = copy_flags(reducer);
            if (!dropped)
                return clc_no_memory();
            for (size_t taken = 0; at > 0 && taken < run; dropped[at] = true)
                taken += !dropped[--at];
            CLC_TRY(try_without(reducer, dropped));
        }
    }
    return clc_ok();
}
