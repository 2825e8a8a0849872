/* The worker's side of --trace: plays one step for each request. */
#include "tools/clreplay/trace.h"

#include <string.h>

static clc_status play_transfer(struct attempt *attempt, const struct clc_step *step)
{
    struct outcome *outcome = &attempt->outcome;
    struct clc_step_result result;
    const struct clc_verdict *verdict = &attempt->verdict;
    bool played = attempt_went_well(
        attempt, clc_player_step(attempt->player, step, &attempt->verdict, &result));
    outcome->facts.checked = step->kind == CLC_STEP_READ_BACK || !played;
    outcome->facts.bytes = result.bytes;
    outcome->facts.duration_ns = result.ns;
    if (played)
        outcome_set_verdict(outcome, verdict);
    outcome->facts.unseen = played && verdict->unseen;
    if (played && verdict->kind == CLC_VERDICT_FAILED)
        outcome_fail(outcome, clc_message("it differs, but %s", verdict->reason));
    return clc_ok();
}

static clc_status play_launch(struct attempt *attempt, const struct clc_step *step,
                              const struct clc_edits *edits, bool wanted)
{
    struct outcome *outcome = &attempt->outcome;
    struct clc_job *job = NULL;
    bool checked =
        attempt_went_well(attempt, clc_player_begin_launch(attempt->player, step, edits, &job));
    if (checked && !wanted)
        clc_job_silence(job);
    checked = checked && attempt_went_well(attempt, attempt_run(attempt, job));
    if (checked && wanted) {
        CLC_TRY(attempt_keep(attempt, job));
        clc_player_repeat_launch(attempt->player, &attempt->verdict);
    }
    if (!checked)
        outcome_set_text(outcome, OUTCOME_BUILD_LOG, clc_session_build_log(attempt->session));
    clc_status status =
        clc_player_end_launch(attempt->player, step, checked ? &attempt->verdict : NULL);
    if (checked && attempt_went_well(attempt, status))
        outcome_set_verdict(outcome, &attempt->verdict);
    return clc_ok();
}

clc_status trace_attempt_step(void *context, struct clc_bytes request, struct clc_buffer *reply)
{
    struct attempt *attempt = context;
    struct trace_request wanted;
    memcpy(&wanted, request.data, sizeof wanted);
    CLC_TRY(attempt_use_process(attempt, (unsigned)wanted.process));
    if (wanted.timed) {
        struct clc_trace_time time;
        CLC_TRY(clc_player_time(attempt->player, wanted.step, &time));
        clc_buffer_append(reply, &time, sizeof time);
        return clc_buffer_status(reply);
    }
    if (wanted.step == 0) {
        clc_player_close(attempt->player);
        attempt->player = NULL;
        clc_session_forget_state(attempt->session);
        CLC_TRY(clc_player_open(attempt->session, attempt->plan,
                                attempt->clreplay->comparison.comparer, &attempt->player));
        if (wanted.will_time)
            CLC_TRY(clc_player_remember(attempt->player));
    }
    const struct clc_step *step = &attempt->plan->steps[wanted.step];
    const struct clc_target *target = NULL;
    CLC_TRY(clc_session_target(attempt->session,
                               step->kind == CLC_STEP_LAUNCH || !step->reach_count
                                   ? step->device
                                   : step->reach[step->reach_count - 1]->device,
                               &target));
    outcome_clear(&attempt->outcome);
    outcome_set_text(&attempt->outcome, OUTCOME_DEVICE, target->name);
    CLC_TRY(step->kind == CLC_STEP_LAUNCH ? play_launch(attempt, step, wanted.edits, wanted.wanted)
                                          : play_transfer(attempt, step));
    uint8_t doubts = (uint8_t)clc_player_take_doubts(attempt->player);
    clc_buffer_append(&attempt->outcome.parts[OUTCOME_WORKBENCH], &doubts, 1);
    outcome_pack(&attempt->outcome, reply);
    return clc_ok();
}
