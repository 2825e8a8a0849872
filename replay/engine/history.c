/* Brings back state that no snapshot holds, which is program-scope variables and the packets in
 * pipes, by running the launches that made it. */
#include "replay/engine/job_state.h"

#include <inttypes.h>

/* Builds and pipes are objects, so their ids never collide. */
struct history {
    struct clc_job *job;
    struct clc_reader *reader;
    struct clc_launch_view view; /* of an earlier launch */
    struct clc_buffer holders;   /* the ids of the builds and pipes that matter */
    struct clc_buffer launches;  /* the ids of those to run, latest first */
};

/* A launch's holders are its build, then its pipes. 0: that argument is none. */
static uint64_t holder_at(const struct clc_launch_view *view, size_t position)
{
    if (position == 0)
        return view->kernel.build;
    const struct clc_argument *argument = &view->launch.arguments[position - 1];
    return argument->kind == CLC_ARGUMENT_PIPE ? argument->allocation : 0;
}

static bool uses(const struct clc_launch_view *view, uint64_t holder)
{
    for (size_t i = 0; view->launch.stateful && i <= view->launch.argument_count; i++)
        if (holder_at(view, i) == holder)
            return true;
    return false;
}

static bool listed(const struct clc_buffer *list, uint64_t id)
{
    const uint64_t *ids = (const void *)list->data;
    for (size_t i = 0; i < list->size / sizeof id; i++)
        if (ids[i] == id)
            return true;
    return false;
}

/* Steps `*id` back to the launch before it, but not below `since`. False: there is none. */
static bool step_back(struct history *history, uint64_t since, uint64_t *id)
{
    uint64_t found = 0, end = *id;
    if (end <= since)
        return false;
    if (clc_reader_next_id(history->reader, CLC_RECORD_LAUNCH, --*id, &found) && found == *id)
        return true;
    history->job->history_has_gaps = true;
    bool exists = false;
    for (uint64_t low = since, high = end; low < high;) {
        uint64_t middle = low + (high - low) / 2;
        if (clc_reader_next_id(history->reader, CLC_RECORD_LAUNCH, middle, &found) && found < end) {
            exists = true;
            *id = found;
            low = found + 1;
        } else {
            high = middle;
        }
    }
    return exists;
}

static clc_status is_current(struct history *history, uint64_t holder, uint64_t last_user,
                             bool *current)
{
    const struct clc_launch *launch = &history->job->view->launch;
    uint64_t wanted = 0;
    for (uint64_t id = launch->id; !wanted && step_back(history, launch->state_since, &id);) {
        CLC_TRY(clc_launch_load_brief(history->reader, id, &history->view));
        wanted = uses(&history->view, holder) ? id + 1 : 0;
    }
    *current = last_user == wanted;
    return clc_ok();
}

static clc_status all_current(struct history *history, bool *current)
{
    struct clc_job *job = history->job;
    struct clc_program *program = NULL;
    CLC_TRY(clc_program_get(job, false, &program));
    CLC_TRY(is_current(history, job->view->kernel.build, program->last_user, current));
    for (size_t i = 0; *current && i < job->view->memory_count; i++)
        if (job->residents[i]->allocation.kind == CLC_ALLOCATION_PIPE)
            CLC_TRY(is_current(history, job->residents[i]->key.id, job->residents[i]->last_user,
                               current));
    return clc_ok();
}

static void add_holders(struct history *history, const struct clc_launch_view *view)
{
    for (size_t i = 0; i <= view->launch.argument_count; i++) {
        uint64_t holder = holder_at(view, i);
        if (holder && !listed(&history->holders, holder))
            clc_buffer_append(&history->holders, &holder, sizeof holder);
    }
}

/* Walks back from the job: a launch that shares a holder matters, and so do its other holders. */
static clc_status find_launches(struct history *history)
{
    const struct clc_launch_view *view = &history->view;
    uint64_t since = history->job->view->launch.state_since;
    add_holders(history, history->job->view);
    for (uint64_t id = history->job->view->launch.id; step_back(history, since, &id);) {
        CLC_TRY(clc_launch_load_brief(history->reader, id, &history->view));
        bool matters = false;
        for (size_t i = 0; view->launch.stateful && i <= view->launch.argument_count; i++)
            matters = matters || listed(&history->holders, holder_at(view, i));
        if (!matters)
            continue;
        clc_buffer_append(&history->launches, &id, sizeof id);
        add_holders(history, view);
        since = view->launch.state_since < since ? view->launch.state_since : since;
    }
    CLC_TRY(clc_buffer_status(&history->holders));
    clc_buffer_clear(&history->holders);
    return clc_buffer_status(&history->launches);
}

/* From here on `holders` lists those that have been made new. */
static clc_status renew_holders(struct history *history, struct clc_job *job)
{
    struct clc_program *program = NULL;
    if (!listed(&history->holders, job->view->kernel.build))
        CLC_TRY(clc_program_get(job, true, &program));
    for (size_t i = 0; i < job->view->memory_count; i++) {
        struct clc_resident *pipe = job->residents[i];
        if (pipe->allocation.kind == CLC_ALLOCATION_PIPE && pipe->last_user &&
            !listed(&history->holders, pipe->key.id))
            CLC_TRY(clc_resident_renew(pipe));
    }
    add_holders(history, job->view);
    CLC_TRY(clc_buffer_status(&history->holders));
    return clc_job_bind(job);
}

static clc_status run_earlier(struct history *history, uint64_t id)
{
    const struct clc_job *later = history->job;
    CLC_TRY(clc_launch_load(history->reader, id, &history->view));
    struct clc_overrides same_program = {0};
    if (history->view.kernel.build == later->view->kernel.build)
        same_program.program = later->overrides.program;
    struct clc_job *job = NULL;
    CLC_TRY(clc_job_prepare(later->context->session, &history->view, &same_program, &job));
    clc_job_silence(job);
    uint64_t ns = 0;
    clc_status status;
    CLC_TRY_CLEANUP(renew_holders(history, job));
    CLC_TRY_CLEANUP(clc_job_fill(job));
    status = clc_job_run(job, &ns);
cleanup:
    clc_job_free(job);
    return status;
}

static clc_status rerun(struct history *history)
{
    CLC_TRY(find_launches(history));
    const uint64_t *ids = (const void *)history->launches.data;
    for (size_t i = history->launches.size / sizeof *ids; i-- > 0;) {
        clc_status status = run_earlier(history, ids[i]);
        if (clc_failed(status))
            return clc_fail(status.code,
                            "it starts from program-scope variables or pipes as launch %" PRIu64
                            " left them, which cannot be replayed: %s",
                            ids[i], status.message);
    }
    clc_residents_distrust(history->job->context);
    return renew_holders(history, history->job);
}

clc_status clc_history_restore(struct clc_job *job)
{
    struct history history = {.job = job, .reader = clc_job_reader(job)};
    bool current = false;
    clc_status status = all_current(&history, &current);
    if (!clc_failed(status))
        status = current ? clc_job_bind(job) : rerun(&history);
    clc_launch_free(&history.view);
    clc_buffer_free(&history.holders);
    clc_buffer_free(&history.launches);
    return status;
}

clc_status clc_history_note_run(struct clc_job *job)
{
    const struct clc_overrides *overrides = &job->overrides;
    uint64_t user = job->view->launch.id + 1;
    if (overrides->argument_count || overrides->has_global || overrides->has_local)
        user = CLC_STATE_SPOILED;
    struct clc_program *program = NULL;
    CLC_TRY(clc_program_get(job, false, &program));
    program->last_user = user;
    if (clc_source_is_edited(&overrides->program))
        user = CLC_STATE_SPOILED;
    for (size_t i = 0; i < job->view->memory_count; i++)
        job->residents[i]->last_user = user;
    return clc_ok();
}

void clc_session_forget_state(struct clc_session *session)
{
    for (struct clc_context *context = session->contexts; context; context = context->next)
        clc_programs_drop(context, true);
}
