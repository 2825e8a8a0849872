/* Hands each selected launch to the worker, and reports what became of it. */
#include "tools/clreplay/attempt.h"
#include "tools/clreplay/report.h"

#include "format/text/human.h"
#include "tools/common/progress.h"
#include "tools/common/terminal.h"

struct run {
    struct clreplay *clreplay;
    struct clc_worker *worker;
    struct attempt attempt;
    struct report report;
    struct outcome outcome;
    struct clc_output dump;
    struct save save;
    uint64_t unsaved, ran;
    struct clc_buffer why_unsaved;
};

/* The rules were applied in the worker, and it is here that the unused ones are listed. */
static void note_used_rules(const struct clreplay *clreplay, const struct clc_launch_view *view)
{
    struct clc_policy policy;
    for (size_t i = 0; clreplay->comparison.rules && i < view->launch.argument_count; i++)
        if (view->launch.arguments[i].allocation)
            clc_rules_apply(clreplay->comparison.rules, &clreplay->options->comparison.tolerance,
                            view->kernel.name, (int)i, clc_launch_parameter(view, i)->name,
                            &policy);
}

static clc_status ask_worker(struct run *run, const struct clc_walk *walk)
{
    struct attempt_request request = {walk->process, walk->id};
    struct clc_bytes reply = {0};
    enum clc_fate fate = CLC_FATE_ANSWERED;
    clc_status status = clc_worker_call(
        run->worker, (struct clc_bytes){(const uint8_t *)&request, sizeof request}, &reply, &fate);
    if (!clc_failed(status)) {
        CLC_TRY(outcome_unpack(&reply, &run->outcome));
    } else if (fate == CLC_FATE_ANSWERED) {
        return status;
    } else {
        outcome_fail(&run->outcome, status.message);
    }
    run->outcome.facts.crashed = fate != CLC_FATE_ANSWERED;
    return clc_ok();
}

static clc_status replay_one(struct run *run, struct clc_walk *walk)
{
    struct outcome *outcome = &run->outcome;
    outcome_clear(outcome);
    if (walk->damage)
        outcome_fail(outcome, walk->damage);
    else
        CLC_TRY(ask_worker(run, walk));
    if (outcome->facts.unsaved && run->clreplay->selection.saved_only) {
        if (run->unsaved++ == 0)
            clc_buffer_printf(&run->why_unsaved, "%s", outcome_text(outcome, OUTCOME_REASON));
        return clc_ok();
    }
    run->ran += outcome->facts.ran;
    note_used_rules(run->clreplay, &walk->view);
    CLC_TRY(report_launch(&run->report, walk->process, &walk->view, outcome));
    return run->attempt.save ? save_launch(&run->save, walk->reader, walk->id, outcome) : clc_ok();
}

static clc_status replay_all(struct run *run)
{
    struct clc_selection selection = run->clreplay->selection;
    selection.keep_damaged = true;
    struct clc_progress progress = {.what = "Replaying", .unit = "launches"};
    if (clc_is_terminal(stderr))
        clc_ignore(clc_count_selected(run->clreplay->capture, &selection, &progress.total));
    clc_progress_add(&progress, 0);
    struct clc_walk walk = {.capture = run->clreplay->capture, .selection = &selection};
    clc_status status = clc_ok();
    while (!clc_failed(status) && !ferror(stdout) && clc_walk_next(&walk)) {
        status = replay_one(run, &walk);
        clc_progress_add(&progress, 1);
    }
    clc_progress_end(&progress);
    struct clc_buffer kept = {0};
    clc_buffer_printf(&kept, "%s", status.message);
    clc_status walked = clc_walk_end(&walk);
    status = clc_failed(status) ? clc_fail(status.code, "%s", clc_buffer_text(&kept)) : walked;
    clc_buffer_free(&kept);
    return status;
}

static clc_status conclude(struct run *run)
{
    const uint64_t *counts = run->report.counts;
    if (run->unsaved)
        clc_print_warning("left out %s without saved memory: %s",
                          clc_human_plural(run->unsaved, "launch", "launches").text,
                          clc_buffer_text(&run->why_unsaved));
    if (counts[CLC_VERDICT_MATCH] + counts[CLC_VERDICT_DIFFERS])
        clc_comparison_warn(&run->clreplay->comparison);
    if (counts[CLC_VERDICT_MATCH] + counts[CLC_VERDICT_DIFFERS] + counts[CLC_VERDICT_FAILED])
        return clc_ok();
    if (counts[CLC_VERDICT_UNCHECKED])
        return clc_fail(CLC_NOT_FOUND, "nothing was compared: no launch has outputs to check");
    return clc_fail(CLC_NOT_FOUND, "nothing was compared: %s",
                    run->unsaved ? "no selected launch has saved memory"
                                 : "this shard is empty, as there are more shards than launches");
}

static clc_status open_outputs(struct run *run)
{
    const struct clreplay_options *options = run->clreplay->options;
    CLC_TRY(report_open(&run->report));
    if (options->dump) {
        CLC_TRY(clc_output_directory(&run->dump, options->dump));
        run->attempt.dump = &run->dump;
    }
    if (options->output) {
        CLC_TRY(save_open(&run->save, run->clreplay->capture, options->output));
        run->attempt.save = &run->save;
    }
    return clc_ok();
}

/* What was replayed is kept, also where the run stopped early. */
static clc_status finish_outputs(struct run *run)
{
    if (run->report.started)
        CLC_TRY(workbench_summarize(run->report.workbench, report_end_launches(&run->report)));
    if (run->attempt.dump && run->ran)
        CLC_TRY(clc_output_commit(&run->dump));
    return run->attempt.save && run->ran ? save_commit(&run->save) : clc_ok();
}

clc_status clreplay_launches(void *context, struct workbench *workbench)
{
    struct clreplay *clreplay = context;
    struct run run = {.clreplay = clreplay,
                      .attempt = {.clreplay = clreplay, .workbench = workbench},
                      .report = {.clreplay = clreplay, .workbench = workbench}};
    struct clc_worker_options worker = clreplay->worker;
    worker.handle = attempt_launch;
    worker.finish = attempt_finish;
    worker.context = &run.attempt;
    clc_status status;
    CLC_TRY_CLEANUP(open_outputs(&run));
    CLC_TRY_CLEANUP(clc_worker_open(&worker, &run.worker));
    status = replay_all(&run);
    clc_worker_close(run.worker);
    clc_status finished = finish_outputs(&run);
    if (clc_failed(finished) || !clc_failed(status))
        status = clc_failed(finished) ? finished : conclude(&run);
cleanup:
    status = report_close(&run.report, status);
    save_close(&run.save);
    clc_output_close(&run.dump);
    outcome_free(&run.outcome);
    clc_buffer_free(&run.why_unsaved);
    return status;
}
