/* Inside the replay library: the programs that a context has built, so that each is built once. */
#include "replay/engine/job_state.h"

#include "analysis/source/units.h"
#include "replay/worker/worker.h"

#include <stdlib.h>
#include <string.h>

#define MAX_PROGRAMS 1024

static void append_text(struct clc_buffer *out, const char *text)
{
    clc_buffer_printf(out, "%d%s", text != NULL, text ? text : "");
    clc_buffer_append(out, "", 1);
}

/* Apps build the same source again and again, as in each new context. Those builds share a key. */
static clc_status key_of(const struct clc_job *job, const struct clc_build *build,
                         struct clc_hash *key)
{
    const struct clc_source_edits *edits = &job->overrides.program;
    struct clc_buffer facts = {0};
    bool plain = build->origin == CLC_ORIGIN_SOURCE && build->include_count == 0;
    if (plain && !job->view->launch.stateful && !job->context->session->options.binary) {
        clc_buffer_append(&facts, &build->source.hash, sizeof build->source.hash);
        append_text(&facts, build->options);
    } else {
        clc_buffer_append(&facts, &build->id, sizeof build->id);
    }
    /* A template is compiled for the one instance that is asked for. */
    if (job->view->launch.domain == CLC_DOMAIN_CUDA &&
        (build->origin == CLC_ORIGIN_SOURCE || clc_source_is_edited(edits)))
        append_text(&facts, job->view->kernel.name);
    clc_buffer_append(&facts, edits->binary.data, edits->binary.size);
    append_text(&facts, edits->source);
    append_text(&facts, edits->source_path);
    append_text(&facts, edits->options);
    append_text(&facts, edits->extra_options);
    for (size_t i = 0; i < edits->define_count; i++)
        append_text(&facts, edits->defines[i]);
    clc_status status = clc_buffer_status(&facts);
    *key = clc_hash_bytes(facts.data, facts.size);
    clc_buffer_free(&facts);
    return status;
}

void clc_program_release(struct clc_program *program)
{
    if (!program || --program->users)
        return;
    if (program->code == CLC_OK)
        program->context->backend->release_program(program->context->handle, program->handle);
    free(program->failure);
    free(program->log);
    free(program->options);
    free(program);
}

void clc_programs_drop(struct clc_context *context, bool only_used)
{
    struct clc_program *program, *following;
    HASH_ITER (hh, context->programs, program, following) {
        if (program->last_user || !only_used) {
            HASH_DEL(context->programs, program);
            clc_program_release(program);
        }
    }
}

static clc_status compile(const struct clc_job *job, struct clc_buffer *log, void **handle)
{
    const struct clc_context *context = job->context;
    struct clc_source_edits edits = job->overrides.program;
    struct clc_build_request request = {.reader = context->session->reader,
                                        .build = job->view->kernel.build,
                                        .kernel = &job->view->kernel,
                                        .recorded = &job->choice->recorded,
                                        .binary = context->session->options.binary,
                                        .log = log};
    clc_worker_doing("building the program");
    if (clc_source_is_edited(&job->overrides.program)) {
        if (!context->backend->compiles)
            return clc_backend_lacks(context->backend, "changing a kernel's source or options");
        if (request.binary)
            return clc_fail(CLC_INVALID, "a recorded binary cannot take another source or options");
        CLC_TRY(
            clc_source_edits_aim(request.reader, request.build, job->view->kernel.name, &edits));
        request.edits = &edits;
    }
    return context->backend->build(context->handle, &request, handle);
}

/* A failure is kept too, so that each launch of that program does not build it again. */
static struct clc_program *build(const struct clc_job *job, const char *options,
                                 struct clc_hash key)
{
    struct clc_program *program = calloc(1, sizeof *program);
    if (!program)
        return NULL;
    *program = (struct clc_program){.key = key, .context = job->context, .users = 1};
    struct clc_buffer log = {0};
    program->options = strdup(options);
    clc_status status = program->options ? compile(job, &log, &program->handle) : clc_no_memory();
    program->code = status.code;
    if (clc_failed(status)) {
        program->failure = strdup(status.message);
        program->log = strdup(clc_buffer_text(&log));
    }
    clc_buffer_free(&log);
    return program;
}

/* Takes it out of the table, whose order is that of last use. */
static struct clc_program *take(struct clc_context *context, struct clc_hash key)
{
    struct clc_program *program = NULL;
    HASH_FIND(hh, context->programs, &key, sizeof key, program);
    struct clc_program *leaving = program;
    if (!leaving && HASH_COUNT(context->programs) >= MAX_PROGRAMS) {
        /* One whose variables have changed cannot simply be built again. */
        for (leaving = context->programs; leaving && leaving->last_user;)
            leaving = leaving->hh.next;
    }
    if (leaving)
        HASH_DEL(context->programs, leaving);
    if (leaving != program)
        clc_program_release(leaving);
    return program;
}

static clc_status find(const struct clc_job *job, const struct clc_build *record, bool afresh,
                       struct clc_program **program)
{
    struct clc_context *context = job->context;
    const char *options = job->overrides.program.options;
    struct clc_hash key;
    CLC_TRY(key_of(job, record, &key));
    struct clc_program *found = take(context, key);
    if (found && afresh && found->last_user) {
        clc_program_release(found);
        found = NULL;
    }
    if (!found)
        found = build(job, options ? options : record->options, key);
    if (!found)
        return clc_no_memory();
    HASH_ADD(hh, context->programs, key, sizeof key, found);
    if (!found->hh.tbl) {
        clc_program_release(found);
        return clc_no_memory();
    }
    *program = found;
    if (found->code == CLC_OK)
        return clc_ok();
    struct clc_buffer *log = &context->session->build_log;
    clc_buffer_clear(log);
    clc_buffer_printf(log, "%s", found->log ? found->log : "");
    (void)clc_buffer_text(log);
    return clc_fail(found->code, "%s", found->failure ? found->failure : "out of memory");
}

clc_status clc_program_get(const struct clc_job *job, bool afresh, struct clc_program **program)
{
    struct clc_arena arena = {0};
    struct clc_build record;
    clc_status status = clc_reader_find(clc_job_reader(job), CLC_RECORD_BUILD,
                                        job->view->kernel.build, &arena, &record);
    if (!clc_failed(status))
        status = find(job, &record, afresh, program);
    clc_arena_free(&arena);
    return status;
}
