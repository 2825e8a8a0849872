#include "tools/clreplay/run.h"

static clc_status open_outputs(struct run *run)
{
    const struct clreplay_options *options = run->clreplay->options;
    CLC_TRY(report_open(&run->report));
    if (options->dump) {
        CLC_TRY(clc_output_directory(&run->dump, options->dump));
        run->attempt.dump = &run->dump;
    }
    if (options->output) {
        run->save.plan.verbatim = options->verbatim;
        const struct workbench *workbench = run->attempt.workbench;
        if (workbench && clc_source_is_edited(&workbench->edits.program))
            run->save.edits = &workbench->edits.program;
        CLC_TRY(save_open(&run->save, run->clreplay->capture, options->output));
        run->attempt.save = &run->save;
    }
    return clc_ok();
}

clc_status run_open(struct run *run, struct clreplay *clreplay, struct workbench *workbench,
                    clc_status (*handle)(void *, struct clc_bytes, struct clc_buffer *))
{
    run->clreplay = clreplay;
    run->attempt = (struct attempt){.clreplay = clreplay, .workbench = workbench};
    run->report = (struct report){.clreplay = clreplay, .workbench = workbench};
    CLC_TRY(open_outputs(run));
    struct clc_worker_options worker = clreplay->worker;
    worker.handle = handle;
    worker.finish = attempt_finish;
    worker.context = &run->attempt;
    return clc_worker_open(&worker, &run->worker);
}

/* A crash proves nothing where the replay is known not to be faithful. */
static void excuse_crash(struct outcome *outcome, struct clc_reader *reader, uint64_t id)
{
    struct clc_launch_view view = {0};
    const char *caveat = clc_failed(clc_launch_load(reader, id, &view))
                             ? NULL
                             : clc_launch_prospect(reader, &view).caveat;
    if (caveat)
        outcome_fail(outcome,
                     clc_message("%s, but %s", outcome_text(outcome, OUTCOME_REASON), caveat));
    outcome->facts.crashed = !caveat;
    clc_launch_free(&view);
}

clc_status run_report(struct run *run, struct clc_reader *reader,
                      const struct clc_launch_view *view)
{
    run->ran += run->outcome.facts.ran;
    if (run->outcome.facts.crashed)
        excuse_crash(&run->outcome, reader, view->launch.id);
    CLC_TRY(report_launch(&run->report, clc_reader_info(reader)->number, view, &run->outcome));
    clc_status status = run->attempt.save
                            ? save_launch(&run->save, reader, view->launch.id, &run->outcome)
                            : clc_ok();
    run->save.failed |= clc_failed(status);
    return status;
}

static clc_status commit_outputs(struct run *run)
{
    if (run->attempt.dump && run->ran)
        CLC_TRY(clc_output_commit(&run->dump));
    return run->attempt.save && run->ran && !run->save.failed ? save_commit(&run->save) : clc_ok();
}

clc_status run_close(struct run *run, clc_status status)
{
    struct clc_buffer message = {0};
    clc_buffer_printf(&message, "%s", status.message);
    clc_worker_close(run->worker);
    clc_status committed = clc_system_failed(status) ? clc_ok() : commit_outputs(run);
    status =
        clc_failed(status) ? clc_fail(status.code, "%s", clc_buffer_text(&message)) : committed;
    clc_buffer_free(&message);
    if (!clc_failed(status) && run->ran)
        clc_comparison_warn(&run->clreplay->comparison);
    status = report_close(&run->report, status);
    save_close(&run->save);
    clc_output_close(&run->dump);
    outcome_free(&run->outcome);
    return status;
}
