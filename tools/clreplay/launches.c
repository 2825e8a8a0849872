/* Hands each selected launch to the worker, and reports what became of it. */
#include "tools/clreplay/run.h"

#include "base/text/human.h"
#include "base/text/progress.h"
#include "base/text/terminal.h"

/* Launches that the default selection meant, but whose memory the capture could no longer save. */
struct left_out {
    uint64_t count;
    struct clc_buffer reason;
};

static clc_status replay_one(struct run *run, struct clc_walk *walk, struct left_out *left_out)
{
    const struct outcome *outcome = &run->outcome;
    CLC_TRY(attempt_ask(run->worker, walk, &run->outcome));
    if (!outcome->facts.unsaved || !run->clreplay->selection.saved_only)
        return run_report(run, walk->reader, &walk->view);
    if (left_out->count++ == 0)
        clc_buffer_printf(&left_out->reason, "%s", outcome_text(outcome, OUTCOME_REASON));
    return clc_ok();
}

static clc_status replay_all(struct run *run, struct left_out *left_out)
{
    struct clc_selection selection = run->clreplay->selection;
    selection.keep_damaged = selection.may_be_empty = true;
    struct clc_progress progress = {.what = "Replaying", .unit = "launches"};
    if (clc_is_terminal(stderr))
        clc_ignore(clc_count_selected(run->clreplay->capture, &selection, &progress.total));
    clc_progress_add(&progress, 0);
    struct clc_walk walk = {.capture = run->clreplay->capture, .selection = &selection};
    clc_status status = clc_ok();
    while (!clc_failed(status) && !ferror(stdout) && clc_walk_next(&walk)) {
        status = replay_one(run, &walk, left_out);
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

/* So that "all match" is not taken to cover launches that the default selection passes over. */
static void note_passed_over(const struct run *run, uint64_t visited)
{
    const struct clc_selection *selection = &run->clreplay->selection;
    unsigned process = 0, end = 0;
    if (!selection->saved_only || selection->range || selection->distinct ||
        selection->shard_count ||
        clc_failed(clc_select_processes(run->clreplay->capture, selection, &process, &end)))
        return;
    uint64_t total = 0;
    for (struct clc_reader *reader = NULL; process < end; process++)
        if (!clc_failed(clc_capture_process(run->clreplay->capture, process, &reader)))
            total += clc_reader_info(reader)->launches;
    if (total > visited && !ferror(stdout))
        clc_print_note("passed over %s whose memory was not saved; 'clinspect launches' lists them",
                       clc_human_plural(total - visited, "launch", "launches").text);
}

static clc_status conclude(const struct run *run, struct left_out *left_out)
{
    uint64_t visited = left_out->count;
    for (size_t i = 0; i < CLC_VERDICT_KINDS; i++)
        visited += run->report.counts[i];
    note_passed_over(run, visited);
    const uint64_t *counts = run->report.counts;
    if (left_out->count)
        return clc_fail(CLC_NOT_FOUND, "%s could not be checked, for lack of saved memory: %s",
                        clc_human_plural(left_out->count, "launch", "launches").text,
                        clc_buffer_text(&left_out->reason));
    if (run->report.unseen)
        return clc_fail(CLC_NOT_FOUND, "%s could not be checked",
                        clc_human_plural(run->report.unseen, "launch", "launches").text);
    if (counts[CLC_VERDICT_MATCH] + counts[CLC_VERDICT_DIFFERS] + counts[CLC_VERDICT_FAILED])
        return clc_ok();
    return report_nothing_compared(&run->report, visited, counts[CLC_VERDICT_UNCHECKED]);
}

clc_status clreplay_launches(struct workbench *workbench)
{
    struct run run = {0};
    struct left_out left_out = {0};
    clc_status status;
    CLC_TRY_CLEANUP(run_open(&run, workbench->clreplay, workbench, attempt_launch));
    status = replay_all(&run, &left_out);
    if (run.report.started || (run.clreplay->options->allow_empty && !clc_failed(status))) {
        clc_status summarized = workbench_summarize(workbench, report_end_launches(&run.report));
        status = clc_failed(summarized) ? summarized : status;
    }
    if (!clc_failed(status))
        status = conclude(&run, &left_out);
cleanup:
    clc_buffer_free(&left_out.reason);
    return run_close(&run, status);
}
