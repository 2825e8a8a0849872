/* Gives a job the inputs of which a capture has only the hashes, as one
 * made with `--memory uploads` does, by running the commands that they came from. */
#include "replay/trace/player.h"

#include "base/file.h"

#include "replay/trace/player_state.h"

#include <inttypes.h>
#include <stdlib.h>

struct recomputer {
    struct clc_trace_plan plan;
    /* A nameless file with one launch's inputs, end to end, so that each timed run costs no more
     * than a copy. */
    int stash;
    uint64_t stashed; /* 1 more than that launch's id */
    uint8_t piece[CLC_WINDOW_SIZE];
    struct clc_buffer culprit; /* the first thing that went wrong on the way to them */
};

static void free_recomputer(void *state)
{
    struct recomputer *recomputer = state;
    clc_trace_plan_free(&recomputer->plan);
    clc_file_close(recomputer->stash);
    clc_buffer_free(&recomputer->culprit);
    free(recomputer);
}

static clc_status start_recomputer(struct clc_session *session, void **state)
{
    struct recomputer *made = calloc(1, sizeof *made);
    if (!made)
        return clc_no_memory();
    made->stash = -1;
    clc_status status = clc_trace_plan_make(session->reader, &made->plan);
    if (!clc_failed(status))
        status = clc_file_nameless(&made->stash);
    if (clc_failed(status))
        free_recomputer(made);
    else
        *state = made;
    return status;
}

static bool is_missing(const struct clc_launch_memory *memory)
{
    return memory->allocation.kind != CLC_ALLOCATION_PIPE &&
           !clc_content_stored(&memory->before.content);
}

static void blame_launch(struct clc_player *player, struct clc_buffer *culprit, const char *caveat)
{
    const struct clc_launch_view *view = &player->launch.view;
    if (culprit->size || !view->has_outputs || player->exact_outputs ||
        player->inputs != CLC_TRUST_EXACT)
        return;
    clc_buffer_printf(culprit, "launch %" PRIu64 " (%s) ", view->launch.id, view->kernel.name);
    if (caveat)
        clc_buffer_printf(culprit, "gave other results, and %s", caveat);
    else if (clc_target_is_recorded(player->context->target, &player->launch.choice.recorded))
        clc_buffer_printf(culprit,
                          "is not deterministic: it gave other results from the same inputs");
    else
        clc_buffer_printf(culprit, "is not deterministic, or computes otherwise on this device");
}

static clc_status run_launch(struct clc_player *player, const struct clc_step *step,
                             struct clc_buffer *culprit)
{
    struct clc_job *job = NULL;
    uint64_t ns = 0;
    clc_status status = clc_player_begin_launch(player, step, NULL, &job);
    if (!clc_failed(status)) {
        clc_job_silence(job);
        status = clc_job_run(job, &ns);
    }
    if (clc_failed(status))
        return clc_fail(status.code, "launch %" PRIu64 " cannot be replayed: %s", step->launch,
                        status.message);
    const char *caveat = clc_job_caveat(job);
    struct clc_verdict ran = {.kind = CLC_VERDICT_UNCHECKED};
    CLC_TRY(clc_player_end_launch(player, step, &ran));
    blame_launch(player, culprit, caveat);
    return clc_ok();
}

static clc_status run_step(struct clc_player *player, const struct clc_slice_step *entry,
                           struct clc_buffer *culprit)
{
    struct clc_played_memory *played = NULL;
    if (entry->load) {
        CLC_TRY(clc_player_hold(player, entry->load, &played));
        return clc_player_put(player, played, &entry->content);
    }
    if (entry->step->kind == CLC_STEP_LAUNCH)
        return run_launch(player, entry->step, culprit);
    struct clc_step_result result;
    struct clc_verdict unused = {0};
    return clc_player_step(player, entry->step, &unused, &result);
}

static clc_status run_slice(struct clc_player *player, const struct clc_job *job,
                            struct clc_buffer *culprit)
{
    const struct clc_step *launch = clc_trace_plan_launch(player->plan, job->view->launch.id);
    if (!launch)
        return clc_fail(CLC_NOT_FOUND,
                        "the calls that led to it were not recorded, or it never ran");
    struct clc_buffer list = {0};
    struct clc_played_memory *played = NULL;
    clc_status status;
    for (size_t i = 0; i < launch->reach_count; i++)
        CLC_TRY_CLEANUP(clc_player_hold(player, launch->reach[i], &played));
    CLC_TRY_CLEANUP(clc_slice(player, launch, job->view, &list));
    const struct clc_slice_step *steps = (const void *)list.data;
    size_t count = list.size / sizeof *steps;
    bool stateful = launch->stateful;
    for (size_t i = 0; i < count; i++)
        stateful = stateful || steps[i].step->stateful;
    if (stateful)
        clc_session_forget_state(player->session);
    while (count-- > 0)
        CLC_TRY_CLEANUP(run_step(player, &steps[count], culprit));
cleanup:
    clc_buffer_free(&list);
    return status;
}

static clc_status stash_input(struct recomputer *recomputer, struct clc_player *player,
                              const struct clc_launch_memory *memory, uint64_t position)
{
    struct clc_played_memory *played = clc_ids_find(&player->memory, memory->allocation.id);
    bool holds = false;
    if (played && played->resident)
        CLC_TRY(clc_player_holds(player, played, &memory->before.content, &holds));
    if (!holds)
        return clc_fail(
            CLC_UNSUPPORTED, "%s; capture it with --memory full",
            recomputer->culprit.size
                ? clc_buffer_text(&recomputer->culprit)
                : "they do not have their recorded hashes: some bytes were never written, or not "
                  "by a recorded command, or an earlier kernel is not deterministic");
    for (uint64_t done = 0; done < memory->allocation.size; done += CLC_WINDOW_SIZE) {
        size_t size = clc_window_at(memory->allocation.size, done);
        CLC_TRY(clc_contents_read(played->resident, &player->relocation, done, size,
                                  recomputer->piece));
        if (!clc_write_at(recomputer->stash, recomputer->piece, size, position + done))
            return clc_fail_errno("cannot write a temporary file");
    }
    return clc_ok();
}

static clc_status recompute(struct recomputer *recomputer, const struct clc_job *job)
{
    const struct clc_launch_view *view = job->view;
    struct clc_player *player = NULL;
    CLC_TRY(clc_player_open(job->context->session, &recomputer->plan, NULL, &player));
    player->context = job->context;
    player->skips_steps = true;
    recomputer->stashed = 0;
    clc_buffer_clear(&recomputer->culprit);
    uint64_t position = 0;
    clc_status status;
    CLC_TRY_CLEANUP(run_slice(player, job, &recomputer->culprit));
    for (size_t i = 0; i < view->memory_count; position += view->memory[i++].allocation.size)
        if (is_missing(&view->memory[i]))
            CLC_TRY_CLEANUP(stash_input(recomputer, player, &view->memory[i], position));
    recomputer->stashed = view->launch.id + 1;
cleanup:
    clc_player_close(player);
    return status;
}

static clc_status unstash(struct recomputer *recomputer, struct clc_job *job,
                          struct clc_resident *resident, uint64_t position)
{
    for (uint64_t done = 0; done < resident->allocation.size; done += CLC_WINDOW_SIZE) {
        size_t size = clc_window_at(resident->allocation.size, done);
        if (!clc_read_at(recomputer->stash, recomputer->piece, size, position + done))
            return clc_fail_errno("cannot read a temporary file");
        if (resident->allocation.kind != CLC_ALLOCATION_IMAGE &&
            clc_relocate(&job->relocation, recomputer->piece, size))
            job->relocated_memory = true;
        CLC_TRY(clc_resident_write(resident, (int64_t)done, size, recomputer->piece));
    }
    return clc_ok();
}

/* True where launches are replayed in order and no other command came between them. */
static clc_status already_there(struct clc_job *job, bool *there)
{
    *there = true;
    for (size_t i = 0; *there && i < job->view->memory_count; i++)
        if (is_missing(&job->view->memory[i]))
            CLC_TRY(clc_contents_hold(job->residents[i], &job->view->memory[i].before.content,
                                      &job->relocation, there, &job->relocated_memory));
    return clc_ok();
}

static clc_status fill(struct clc_job *job, void **state)
{
    struct clc_session *session = job->context->session;
    const struct clc_launch_view *view = job->view;
    bool there = false, again = view->launch.stateful && clc_session_has_only_uploads(session);
    CLC_TRY(already_there(job, &there));
    if (there && !again)
        return clc_ok();
    clc_status status = *state ? clc_ok() : start_recomputer(session, state);
    struct recomputer *recomputer = *state;
    if (!clc_failed(status) && (again || recomputer->stashed != view->launch.id + 1))
        status = recompute(recomputer, job);
    if (clc_failed(status))
        return clc_fail(status.code, "its inputs cannot be recomputed: %s", status.message);
    uint64_t position = 0;
    for (size_t i = 0; i < view->memory_count; position += view->memory[i++].allocation.size)
        if (is_missing(&view->memory[i]))
            CLC_TRY(unstash(recomputer, job, job->residents[i], position));
    return again ? clc_job_bind(job) : clc_ok();
}

const struct clc_recomputer clc_trace_recomputer = {fill, free_recomputer};
