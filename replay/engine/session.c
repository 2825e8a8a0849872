#include "replay/engine/job.h"
#include "replay/engine/job_state.h"
#include "replay/engine/resident.h"
#include "replay/worker/worker.h"

#include <stdlib.h>

clc_status clc_session_open(struct clc_reader *reader, const struct clc_session_options *options,
                            struct clc_session **session)
{
    struct clc_session *made = calloc(1, sizeof *made);
    uint8_t *window = malloc(CLC_WINDOW_SIZE);
    if (!made || !window) {
        free(made);
        free(window);
        return clc_no_memory();
    }
    *made = (struct clc_session){
        .reader = reader, .options = *options, .targets.cache = options->cache, .window = window};
    *session = made;
    return clc_ok();
}

void clc_session_close(struct clc_session *session)
{
    if (!session)
        return;
    for (struct clc_context *context = session->contexts; context; context = context->next) {
        clc_residents_drop(context);
        clc_programs_drop(context, false);
        context->backend->close(context->handle);
    }
    if (session->recomputed)
        session->options.recomputer->free(session->recomputed);
    clc_arena_free(&session->targets.arena);
    clc_buffer_free(&session->build_log);
    clc_arena_free(&session->arena);
    free(session->window);
    free(session);
}

struct clc_reader *clc_session_reader(const struct clc_session *session)
{
    return session->reader;
}

bool clc_session_has_only_uploads(const struct clc_session *session)
{
    const struct clc_process *process = clc_reader_info(session->reader)->process;
    return process->memory_mode == CLC_MEMORY_UPLOADS && !(process->derived && *process->derived);
}

const char *clc_session_build_log(const struct clc_session *session)
{
    return session->build_log.size ? (const char *)session->build_log.data : "";
}

static clc_status find_context(struct clc_session *session, const struct clc_target *target,
                               struct clc_context **found)
{
    for (*found = session->contexts; *found; *found = (*found)->next)
        if ((*found)->target == target)
            return clc_ok();
    struct clc_context *context = clc_arena_array(&session->arena, 1, sizeof *context);
    if (!context)
        return clc_no_memory();
    *context = (struct clc_context){session, target, target->backend, .next = session->contexts};
    CLC_TRY(target->backend->open(target, session->reader, &context->handle));
    *found = session->contexts = context;
    return clc_ok();
}

clc_status clc_session_choose(struct clc_session *session, uint64_t device,
                              const struct clc_choice **choice)
{
    for (*choice = session->choices; *choice; *choice = (*choice)->next)
        if ((*choice)->recorded.id == device)
            return clc_ok();
    clc_worker_doing("starting the runtime");
    struct clc_choice *made = clc_arena_array(&session->arena, 1, sizeof *made);
    if (!made)
        return clc_no_memory();
    const struct clc_backend *backend = NULL;
    const struct clc_target *target = NULL;
    CLC_TRY(clc_reader_find(session->reader, CLC_RECORD_DEVICE, device, &session->arena,
                            &made->recorded));
    CLC_TRY(clc_backend_of(made->recorded.domain, &backend));
    CLC_TRY(clc_targets_list(&session->targets, backend, session->options.device));
    CLC_TRY(
        clc_targets_choose(&session->targets, session->options.device, &made->recorded, &target));
    CLC_TRY(find_context(session, target, &made->context));
    made->next = session->choices;
    *choice = session->choices = made;
    return clc_ok();
}

clc_status clc_session_target(struct clc_session *session, uint64_t device,
                              const struct clc_target **target)
{
    const struct clc_choice *choice = NULL;
    CLC_TRY(clc_session_choose(session, device, &choice));
    *target = choice->context->target;
    return clc_ok();
}
