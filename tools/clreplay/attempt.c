#include "tools/clreplay/attempt.h"

#include "replay/workbench/junk.h"

#include <string.h>

clc_status attempt_run(struct attempt *attempt, struct clc_job *job)
{
    struct outcome *outcome = &attempt->outcome;
    if (attempt->save)
        CLC_TRY(save_inputs(attempt->save, job, outcome));
    CLC_TRY(clc_job_run(job, &outcome->facts.duration_ns));
    outcome->facts.ran = true;
    CLC_TRY(clc_job_check(job, attempt->clreplay->comparison.comparer, &attempt->verdict));
    outcome_set_verdict(outcome, &attempt->verdict);
    outcome->facts.unexplained = outcome->facts.kind == CLC_VERDICT_DIFFERS &&
                                 clc_job_runs_where_recorded(job) &&
                                 !clc_overrides_change_launch(clc_job_overrides(job));
    return clc_ok();
}

clc_status attempt_keep(struct attempt *attempt, struct clc_job *job)
{
    const struct clreplay *clreplay = attempt->clreplay;
    unsigned process = clc_reader_info(clc_job_reader(job))->number;
    bool several =
        clc_capture_process_count(clreplay->capture) > 1 && !clreplay->selection.one_process;
    if (attempt->dump)
        CLC_TRY(dump_arguments(attempt->dump, several ? &process : NULL, job));
    return attempt->save ? save_outputs(attempt->save, job, &attempt->outcome) : clc_ok();
}

static clc_status measure(struct attempt *attempt, struct clc_job *job)
{
    struct outcome *outcome = &attempt->outcome;
    CLC_TRY(clc_question_verdict(attempt->session, job, attempt->clreplay->comparison.comparer,
                                 attempt->clreplay->options->workbench.check ? CLC_CHECKED_PERTURBED
                                                                             : CLC_CHECKED_BOUNDS,
                                 &attempt->verdict));
    outcome_set_verdict(outcome, &attempt->verdict);
    double factor = attempt->clreplay->options->max_slowdown;
    if (factor > 0)
        CLC_TRY(clc_check_speed(job, factor, outcome->facts.duration_ns, &outcome->facts.best_ns,
                                &outcome->facts.slower));
    return workbench_examine(attempt->workbench, attempt->session, job, outcome);
}

bool attempt_went_well(struct attempt *attempt, clc_status status)
{
    if (clc_failed(status))
        outcome_fail(&attempt->outcome, status.message);
    return !clc_failed(status);
}

static clc_status replay_loaded(struct attempt *attempt)
{
    struct outcome *outcome = &attempt->outcome;
    const struct clc_target *target = NULL;
    clc_status status = clc_session_target(attempt->session, attempt->view.launch.device, &target);
    if (status.code == CLC_DAMAGED)
        outcome_fail(outcome, status.message);
    if (clc_failed(status))
        return status.code == CLC_DAMAGED ? clc_ok() : status;
    outcome_set_text(outcome, OUTCOME_DEVICE, target->name);
    struct clc_job *job = NULL;
    if (attempt_went_well(attempt, workbench_prepare(attempt->workbench, attempt->session,
                                                     &attempt->view, &job)) &&
        attempt_went_well(attempt, clc_job_restore(job)) &&
        attempt_went_well(attempt, attempt_run(attempt, job))) {
        status = attempt_keep(attempt, job);
        if (!clc_failed(status))
            (void)attempt_went_well(attempt, measure(attempt, job));
    }
    if (outcome->facts.kind == CLC_VERDICT_FAILED)
        outcome_set_text(outcome, OUTCOME_BUILD_LOG, clc_session_build_log(attempt->session));
    clc_job_free(job);
    return status;
}

clc_status attempt_use_process(struct attempt *attempt, unsigned process)
{
    struct clc_reader *reader = NULL;
    CLC_TRY(clc_capture_process(attempt->clreplay->capture, process, &reader));
    if (attempt->session && clc_session_reader(attempt->session) == reader)
        return clc_ok();
    attempt_finish(attempt);
    return clc_session_open(reader, &attempt->clreplay->session, &attempt->session);
}

clc_status attempt_launch(void *context, struct clc_bytes request, struct clc_buffer *reply)
{
    struct attempt *attempt = context;
    const struct clc_launch_view *view = &attempt->view;
    struct attempt_request wanted;
    memcpy(&wanted, request.data, sizeof wanted);
    CLC_TRY(attempt_use_process(attempt, (unsigned)wanted.process));
    struct clc_reader *reader = clc_session_reader(attempt->session);
    outcome_clear(&attempt->outcome);
    if (attempt_went_well(attempt, clc_launch_load(reader, wanted.id, &attempt->view))) {
        attempt->outcome.facts.unsaved =
            !view->has_inputs && !*view->launch.reason && !view->caveat;
        const char *reason = clc_launch_prospect(reader, &attempt->view).reason;
        if (reason)
            outcome_fail(&attempt->outcome, reason);
        else
            CLC_TRY(replay_loaded(attempt));
    }
    outcome_pack(&attempt->outcome, reply);
    return clc_ok();
}

void attempt_finish(void *context)
{
    struct attempt *attempt = context;
    clc_player_close(attempt->player);
    attempt->player = NULL;
    clc_session_close(attempt->session);
    attempt->session = NULL;
    clc_launch_free(&attempt->view);
    clc_verdict_free(&attempt->verdict);
    outcome_free(&attempt->outcome);
}

clc_status attempt_call(struct clc_worker *worker, struct clc_bytes request,
                        struct outcome *outcome)
{
    struct clc_bytes reply = {0};
    enum clc_fate fate = CLC_FATE_ANSWERED;
    outcome_clear(outcome);
    clc_status status = clc_junk_call(worker, request, &reply, &fate);
    if (!clc_failed(status))
        CLC_TRY(outcome_unpack(&reply, outcome));
    else if (fate == CLC_FATE_ANSWERED)
        return status;
    else
        outcome_fail(outcome, status.message);
    outcome->facts.crashed = fate != CLC_FATE_ANSWERED;
    if (outcome->facts.crashed && outcome->facts.kind != CLC_VERDICT_FAILED)
        outcome_fail(outcome, "the device failed when the kernel was run again");
    return clc_ok();
}

clc_status attempt_ask(struct clc_worker *worker, const struct clc_walk *walk,
                       struct outcome *outcome)
{
    struct attempt_request request = {walk->process, walk->id};
    if (!walk->damage)
        return attempt_call(worker, (struct clc_bytes){(const uint8_t *)&request, sizeof request},
                            outcome);
    outcome_clear(outcome);
    outcome_fail(outcome, walk->damage);
    return clc_ok();
}
