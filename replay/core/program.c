#include "replay/core/program.h"

#include "replay/core/build.h"

#include <stdlib.h>
#include <string.h>

#define MAX_PROGRAMS 1024

static void append_text(struct clc_buffer *out, const char *text)
{
    clc_buffer_printf(out, "%d%s", text != NULL, text ? text : "");
    clc_buffer_append(out, "", 1);
}

/* Apps build the same source again and again, as in each new context. Those builds share a key. */
static clc_status key_of(struct clc_session *session, const struct clc_launch_view *view,
                         const struct clc_overrides *overrides, struct clc_hash *key)
{
    struct clc_arena arena = {0};
    struct clc_buffer facts = {0};
    struct clc_build build;
    clc_status status;
    CLC_TRY_CLEANUP(
        clc_reader_find(session->reader, CLC_RECORD_BUILD, view->kernel.build, &arena, &build));
    bool plain = build.origin == CLC_ORIGIN_SOURCE && build.include_count == 0;
    if (plain && !view->launch.stateful && !session->options.binary) {
        clc_buffer_append(&facts, &build.source.hash, sizeof build.source.hash);
        append_text(&facts, build.options);
    } else {
        clc_buffer_append(&facts, &build.id, sizeof build.id);
    }
    append_text(&facts, overrides->source);
    append_text(&facts, overrides->source_path);
    append_text(&facts, overrides->options);
    append_text(&facts, overrides->extra_options);
    for (size_t i = 0; i < overrides->define_count; i++)
        append_text(&facts, overrides->defines[i]);
    CLC_TRY_CLEANUP(clc_buffer_status(&facts));
    *key = clc_hash_bytes(facts.data, facts.size);
cleanup:
    clc_buffer_free(&facts);
    clc_arena_free(&arena);
    return status;
}

static void destroy(struct clc_program *program)
{
    if (program->handle)
        clReleaseProgram(program->handle);
    free(program->failure);
    free(program->log);
    free(program);
}

void clc_programs_drop(struct clc_place *place)
{
    struct clc_program *program = place->programs;
    HASH_CLEAR(hh, place->programs);
    while (program) {
        struct clc_program *next = program->hh.next;
        destroy(program);
        program = next;
    }
}

void clc_programs_drop_used(struct clc_place *place)
{
    struct clc_program *program, *following;
    HASH_ITER (hh, place->programs, program, following) {
        if (program->last_user) {
            HASH_DEL(place->programs, program);
            destroy(program);
        }
    }
}

static struct clc_program *build(const struct clc_stand_in *stand_in,
                                 const struct clc_launch_view *view,
                                 const struct clc_overrides *overrides, struct clc_hash key)
{
    struct clc_place *place = stand_in->place;
    struct clc_program *program = calloc(1, sizeof *program);
    if (!program)
        return NULL;
    struct clc_buffer log = {0};
    struct clc_build_request request = {.reader = place->session->reader,
                                        .context = place->context,
                                        .target = place->target,
                                        .recorded = &stand_in->recorded,
                                        .binary = place->session->options.binary,
                                        .overrides = overrides,
                                        .kernel = view->kernel.name,
                                        .log = &log};
    clc_status status = clc_build_program(&request, view->kernel.build, &program->handle);
    program->key = key;
    program->code = status.code;
    if (clc_failed(status)) {
        program->failure = strdup(status.message);
        program->log = strdup(clc_buffer_text(&log));
    }
    clc_buffer_free(&log);
    return program;
}

/* Takes it out of the table, whose order is that of last use. */
static struct clc_program *take(struct clc_place *place, struct clc_hash key)
{
    struct clc_program *program = NULL;
    HASH_FIND(hh, place->programs, &key, sizeof key, program);
    struct clc_program *leaving = program;
    if (!leaving && HASH_COUNT(place->programs) >= MAX_PROGRAMS) {
        /* One whose variables have changed cannot simply be built again. */
        for (leaving = place->programs; leaving && leaving->last_user;)
            leaving = leaving->hh.next;
    }
    if (leaving)
        HASH_DEL(place->programs, leaving);
    if (leaving != program)
        destroy(leaving);
    return program;
}

clc_status clc_program_get(const struct clc_stand_in *stand_in, const struct clc_launch_view *view,
                           const struct clc_overrides *overrides, bool afresh,
                           struct clc_program **program)
{
    struct clc_place *place = stand_in->place;
    struct clc_hash key;
    CLC_TRY(key_of(place->session, view, overrides, &key));
    struct clc_program *found = take(place, key);
    if (found && afresh && found->last_user) {
        destroy(found);
        found = NULL;
    }
    if (!found)
        found = build(stand_in, view, overrides, key);
    if (!found)
        return clc_no_memory();
    HASH_ADD(hh, place->programs, key, sizeof key, found);
    if (!found->hh.tbl) {
        destroy(found);
        return clc_no_memory();
    }
    *program = found;
    if (found->handle)
        return clc_ok();
    struct clc_buffer *log = &place->session->build_log;
    clc_buffer_clear(log);
    clc_buffer_printf(log, "%s", found->log ? found->log : "");
    (void)clc_buffer_text(log);
    return clc_fail(found->code, "%s", found->failure ? found->failure : "out of memory");
}
