/* Plays a launch among the other steps, and learns from its snapshots what the memory is worth. */
#include "replay/trace/player_state.h"

/* NULL for a pipe, which has no snapshot. */
static clc_status played_of(struct clc_player *player, const struct clc_launch_memory *memory,
                            struct clc_played_memory **played)
{
    const struct clc_planned_memory *planned =
        clc_ids_find(&player->plan->memories, memory->allocation.id);
    if (!planned)
        return clc_fail(CLC_UNSUPPORTED, "it uses memory whose creation was not recorded");
    CLC_TRY(clc_player_hold(player, planned, played));
    if (memory->allocation.kind == CLC_ALLOCATION_PIPE)
        *played = NULL;
    return clc_ok();
}

/* Recorded inputs replace only what the commands cannot account for. Putting them in everywhere
 * would hide what one launch's error does to the next. */
static bool needs_recorded_input(const struct clc_player *player,
                                 const struct clc_played_memory *played,
                                 const struct clc_launch_memory *memory)
{
    if (!clc_content_stored(&memory->before.content))
        return false;
    return player->skips_steps || clc_trust_has_gaps(played->trust) ||
           (played->planned->mapped && !played->trust) ||
           (played->planned->host_can_write &&
            !clc_content_equal(&memory->before.content, &played->expected));
}

/* A timed run can have junk from the start, and so need not stop for it. */
static clc_status put_recorded(struct clc_player *player, struct clc_played_memory *played,
                               const struct clc_content *content)
{
    if (player->now % 2 == 0 && played->trust == CLC_TRUST_BLANK && !played->writer &&
        !played->junk.size && !played->planned->host_can_write)
        played->junk = *content;
    else
        CLC_TRY(clc_player_note_mend(player, played, (struct clc_merge){.content = *content}));
    return clc_player_put(player, played, content);
}

static clc_status take_host_writes(struct clc_player *player, struct clc_played_memory *played,
                                   const struct clc_launch_memory *memory)
{
    bool merged = false;
    struct clc_merge merge = {.box = {.size = memory->allocation.size, .rows = 1, .slices = 1},
                              .content = memory->before.content,
                              .base = played->expected};
    /* After a command, what it held is not known, and most memory changes only by commands. */
    bool may_have =
        merge.base.size ? played->planned->host_can_write : played->planned->host_writes_freely;
    return may_have ? clc_player_merge(player, played, merge, &merged) : clc_ok();
}

static clc_status settle_input(struct clc_player *player, struct clc_played_memory *played,
                               const struct clc_launch_memory *memory)
{
    bool holds = false;
    CLC_TRY(clc_player_holds(player, played, &memory->before.content, &holds));
    if (holds)
        played->trust = CLC_TRUST_EXACT;
    else if (played->trust & CLC_TRUST_EDITED)
        CLC_TRY(take_host_writes(player, played, memory));
    else if (needs_recorded_input(player, played, memory))
        CLC_TRY(put_recorded(player, played, &memory->before.content));
    else if (played->trust == CLC_TRUST_EXACT)
        played->trust = played->planned->host_can_write ? CLC_TRUST_UNCERTAIN : CLC_TRUST_WRONG;
    return clc_ok();
}

static clc_status settle_inputs(struct clc_player *player)
{
    const struct clc_launch_view *view = &player->launch.view;
    struct clc_played_memory *played = NULL;
    /* All memory must have its address before any pointer to it is relocated. */
    for (size_t i = 0; i < view->memory_count; i++)
        CLC_TRY(played_of(player, &view->memory[i], &played));
    for (size_t i = 0; i < view->memory_count; i++) {
        const struct clc_launch_memory *memory = &view->memory[i];
        CLC_TRY(played_of(player, memory, &played));
        if (!played)
            continue;
        if (view->has_inputs)
            CLC_TRY(settle_input(player, played, memory));
        player->inputs |= played->trust;
    }
    return clc_ok();
}

static clc_status assemble(struct clc_player *player, const struct clc_step *step,
                           const struct clc_edits *edits)
{
    CLC_TRY(settle_inputs(player));
    CLC_TRY(clc_player_make_job(player, step, edits, &player->launch));
    return clc_player_set_inputs(player, &player->launch);
}

/* A launch also has a reason where capture was paused, or outside its --range. If every upload was
 * saved, such a launch can still run, and the hashes of later ones tell whether it ran true. */
static bool is_worth_trying(const struct clc_player *player)
{
    const char *incomplete = clc_reader_info(player->session->reader)->incomplete;
    return clc_session_has_only_uploads(player->session) && !(incomplete && *incomplete) &&
           player->launch.view.kernel.build &&
           clc_launch_left_out(player->session->reader, &player->launch.view);
}

clc_status clc_player_begin_launch(struct clc_player *player, const struct clc_step *step,
                                   const struct clc_edits *edits, struct clc_job **job)
{
    player->now = 2 * (size_t)(step - player->plan->steps);
    player->edits = edits;
    player->inputs = step->stateful && player->state_edited ? CLC_TRUST_EDITED | CLC_TRUST_WRONG
                                                            : CLC_TRUST_EXACT;
    clc_buffer_clear(&player->session->build_log);
    clc_status status =
        clc_launch_load(player->session->reader, step->launch, &player->launch.view);
    if (clc_failed(status)) {
        clc_launch_free(&player->launch.view);
        return status;
    }
    const struct clc_launch_view *view = &player->launch.view;
    const char *reason = view->launch.saved && view->reason ? view->reason : view->launch.reason;
    if (!*reason)
        CLC_TRY(assemble(player, step, edits));
    else if (!is_worth_trying(player) || clc_failed(assemble(player, step, edits)))
        return clc_fail(CLC_UNSUPPORTED, "%s", reason);
    if (*reason) {
        player->inputs |= CLC_TRUST_UNCERTAIN;
        player->launch.view.unchecked = reason;
    }
    *job = player->launch.job;
    return clc_ok();
}

void clc_player_repeat_launch(struct clc_player *player, struct clc_verdict *verdict)
{
    struct clc_session *session = player->session;
    struct clc_job *again = NULL;
    if (verdict->kind != CLC_VERDICT_DIFFERS || clc_trust_has_gaps(player->inputs))
        return;
    if (player->inputs)
        verdict->repeat = CLC_REPEAT_DOWNSTREAM;
    else if (!player->edits &&
             (player->spare ||
              !clc_failed(clc_session_open(session->reader, &session->options, &player->spare))) &&
             !clc_failed(clc_job_prepare(player->spare, &player->launch.view, NULL, &again)))
        clc_ignore(clc_job_repeat(player->launch.job, again, verdict));
    clc_job_free(again);
}

static void note_writer(const struct clc_launch_view *view, struct clc_played_memory *played,
                        const struct clc_launch_memory *memory)
{
    if (played->writer && !clc_memory_changed(memory))
        return;
    for (size_t i = view->launch.argument_count; i-- > 0;)
        if (view->launch.arguments[i].allocation == memory->allocation.id) {
            played->writer = view->launch.id + 1;
            played->argument = i;
        }
}

static clc_status settle_output(struct clc_player *player, struct clc_played_memory *played,
                                const struct clc_launch_memory *memory,
                                const struct clc_verdict *verdict)
{
    bool holds = false, failed = !verdict || verdict->kind == CLC_VERDICT_FAILED;
    /* Then it was the host that changed it meanwhile. */
    failed = failed || (verdict->kind == CLC_VERDICT_MATCH && memory->guessed);
    note_writer(&player->launch.view, played, memory);
    played->expected = memory->after;
    if (player->launch.view.has_outputs)
        CLC_TRY(clc_player_holds(player, played, &memory->after, &holds));
    player->exact_outputs = player->exact_outputs && holds;
    clc_player_settle(played, holds);
    if (player->inputs & CLC_TRUST_EDITED)
        played->trust |= CLC_TRUST_EDITED;
    if (!holds && played->trust & CLC_TRUST_EDITED && played->planned->host_writes_freely)
        player->doubts |= CLC_DOUBT_HOST_READ;
    if (holds)
        played->trust = CLC_TRUST_EXACT;
    else if (failed && clc_content_stored(&memory->after) && !(played->trust & CLC_TRUST_EDITED))
        return put_recorded(player, played, &memory->after);
    else if (failed)
        played->trust |= CLC_TRUST_UNCERTAIN;
    else if (verdict->kind == CLC_VERDICT_DIFFERS)
        played->trust |= CLC_TRUST_WRONG;
    else
        played->trust |= player->launch.view.has_outputs ? CLC_TRUST_NEAR : player->inputs;
    return clc_ok();
}

static clc_status settle_outputs(struct clc_player *player, const struct clc_verdict *verdict)
{
    player->exact_outputs = true;
    for (size_t i = 0; i < player->launch.view.memory_count; i++) {
        struct clc_played_memory *played = NULL;
        /* Memory that cannot be had here was the launch's failure already. */
        if (!clc_failed(played_of(player, &player->launch.view.memory[i], &played)) && played)
            CLC_TRY(settle_output(player, played, &player->launch.view.memory[i], verdict));
    }
    return clc_ok();
}

clc_status clc_player_end_launch(struct clc_player *player, const struct clc_step *step,
                                 struct clc_verdict *verdict)
{
    if (verdict && verdict->kind == CLC_VERDICT_DIFFERS && clc_trust_has_gaps(player->inputs)) {
        verdict->kind = CLC_VERDICT_FAILED;
        verdict->reason = "some of its inputs were never written, or not by a recorded command";
    }
    clc_job_free(player->launch.job);
    player->launch.job = NULL;
    player->now++;
    if (verdict)
        clc_player_note_run(player, (struct clc_memo){.edits = player->edits});
    if (player->edits)
        player->inputs |= CLC_TRUST_EDITED | CLC_TRUST_WRONG;
    player->state_edited |= step->stateful && player->inputs & CLC_TRUST_EDITED;
    clc_status status = verdict ? clc_player_pass_over_set_inputs(player, verdict) : clc_ok();
    if (!clc_failed(status))
        status = settle_outputs(player, verdict);
    clc_player_retire(player, step);
    return status;
}
