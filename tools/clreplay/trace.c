/* --trace: plans each process's commands, and has the worker play them in order. */
#include "tools/clreplay/trace.h"

#include "base/dictionary.h"
#include "base/text/human.h"
#include "base/text/progress.h"
#include "base/text/terminal.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define DEFAULT_TIMED_PASSES 5

struct trace {
    struct run run;
    struct trace_totals totals;
    struct clc_dictionary chosen;      /* launches, by process and id; empty where all are */
    const struct workbench *workbench; /* only its edits, which are for the chosen launches */
    bool has_edits;
    uint64_t *pass_ns; /* of each timed pass, over all processes */
    size_t pass_count;
    bool reached_stop, stopped;
    uint64_t passed_over;
    /* The process at hand. */
    unsigned process;
    struct clc_reader *reader;
    struct clc_trace_plan plan;
    struct clc_launch_view view;
};

static clc_status choose_launches(struct trace *trace)
{
    const struct clreplay *clreplay = trace->run.clreplay;
    struct clc_selection selection = clreplay->options->selection;
    if (!selection.kernel && !selection.range)
        return clc_ok();
    struct clc_walk walk = {.capture = clreplay->capture, .selection = &selection};
    while (clc_walk_next(&walk))
        (void)clc_dictionary_add(&trace->chosen, (uint64_t[]){walk.process, walk.id},
                                 2 * sizeof(uint64_t));
    CLC_TRY(clc_walk_end(&walk));
    return trace->chosen.failed ? clc_no_memory() : clc_ok();
}

static bool is_chosen(const struct trace *trace, const struct clc_step *step)
{
    uint64_t key[] = {trace->process, step->launch};
    return step->kind == CLC_STEP_LAUNCH &&
           (trace->chosen.count == 0 || clc_dictionary_find(&trace->chosen, key, sizeof key));
}

/* NULL where it has none. A launch's view is loaded. */
static const struct clc_edits *edits_of(const struct trace *trace, const struct clc_step *step)
{
    const struct clc_edits *edits =
        is_chosen(trace, step) ? workbench_edits_for(trace->workbench, trace->reader, &trace->view)
                               : NULL;
    return edits && clc_edits_any(edits) ? edits : NULL;
}

static size_t steps_to_play(struct trace *trace)
{
    const struct clreplay *clreplay = trace->run.clreplay;
    size_t end = trace->plan.step_count;
    if (clc_option_given(clreplay->invocation, "stop-at")) {
        const struct clc_step *last =
            clc_trace_plan_launch(&trace->plan, clreplay->options->stop_at);
        trace->reached_stop = trace->reached_stop || last;
        end = last ? (size_t)(last - trace->plan.steps) + 1 : 0;
    }
    while (trace->chosen.count && !trace->has_edits && end > 0 &&
           !is_chosen(trace, &trace->plan.steps[end - 1]))
        end--;
    return end;
}

/* Whether the step needs bytes from the capture; `saved` says whether they are there. */
static bool needs_bytes(struct trace *trace, const struct clc_step *step, bool *saved)
{
    struct clc_arena arena = {0};
    struct clc_host_data data;
    if (step->kind == CLC_STEP_LAUNCH)
        *saved = !clc_failed(clc_launch_load(trace->reader, step->launch, &trace->view)) &&
                 trace->view.has_inputs;
    else
        *saved = !clc_failed(clc_reader_find(trace->reader, CLC_RECORD_HOST_DATA, step->call,
                                             &arena, &data)) &&
                 clc_content_stored(&data.content);
    clc_arena_free(&arena);
    return step->kind == CLC_STEP_LAUNCH || step->kind == CLC_STEP_UPLOAD;
}

/* Where the capture stopped saving, as at --max-size, nothing that follows can be checked. */
static size_t steps_saved(struct trace *trace, size_t end)
{
    size_t cut = end;
    bool saved = !*clc_reader_info(trace->reader)->incomplete;
    for (size_t i = trace->plan.step_count; i-- > 0 && !saved;)
        if (needs_bytes(trace, &trace->plan.steps[i], &saved) && !saved && i < cut)
            cut = i;
    return cut;
}

static clc_status play(struct trace *trace, size_t index, bool wanted)
{
    struct trace_request request = {.process = trace->process,
                                    .step = index,
                                    .wanted = wanted,
                                    .edits = edits_of(trace, &trace->plan.steps[index]),
                                    .will_time = trace->pass_count};
    CLC_TRY(attempt_call(trace->run.worker,
                         (struct clc_bytes){(const uint8_t *)&request, sizeof request},
                         &trace->run.outcome));
    /* The worker's memory went with it. */
    trace->stopped = trace->run.outcome.facts.crashed;
    return clc_ok();
}

static void note_doubts(struct trace *trace, const struct clc_step *step)
{
    struct trace_edits *edits = &trace->totals.edits;
    struct outcome *outcome = &trace->run.outcome;
    const struct clc_buffer *part = &outcome->parts[OUTCOME_WORKBENCH];
    unsigned doubts = part->size ? *part->data : 0;
    if (doubts & CLC_DOUBT_HOST_WROTE && !edits->host_wrote)
        edits->host_wrote = step->call;
    if (step->kind == CLC_STEP_READ_BACK) {
        if (edits->went_on && outcome->facts.kind == CLC_VERDICT_MATCH)
            outcome_set_text(
                outcome, OUTCOME_REASON,
                clc_message("unless the app would act on what changed in call %" PRIu64,
                            edits->changed_read));
        edits->last_read = step->call;
        edits->last_verdict = outcome->facts.kind;
    } else if (edits->changed_read && (step->kind != CLC_STEP_UPLOAD || outcome->facts.bytes)) {
        edits->went_on = true;
        edits->host_read = edits->host_read ? edits->host_read : edits->changed_read;
    }
    if (doubts & CLC_DOUBT_HOST_READ && !edits->changed_read)
        edits->changed_read = step->call;
}

static clc_status check_step(struct trace *trace, size_t index)
{
    const struct clc_step *step = &trace->plan.steps[index];
    const struct outcome *outcome = &trace->run.outcome;
    struct trace_totals *totals = &trace->totals;
    if (step->kind == CLC_STEP_LAUNCH)
        CLC_TRY(clc_launch_load_brief(trace->reader, step->launch, &trace->view));
    bool wanted = trace->has_edits || is_chosen(trace, step), edited = edits_of(trace, step);
    CLC_TRY(play(trace, index, wanted));
    note_doubts(trace, step);
    totals->edits.launches += edited && outcome->facts.ran;
    trace->stopped |= edited && !outcome->facts.ran;
    totals->commands += step->kind != CLC_STEP_ALLOCATE;
    if (step->kind != CLC_STEP_LAUNCH) {
        totals->transfer_ns += outcome->facts.duration_ns;
        *(step->kind == CLC_STEP_READ_BACK ? &totals->read_bytes : &totals->uploaded_bytes) +=
            outcome->facts.bytes;
        if (!outcome->facts.checked && !trace->stopped)
            return clc_ok();
        return trace_report_transfer(&trace->run.report, totals, trace->process, step, outcome);
    }
    uint64_t recorded = 0;
    if (clc_launch_duration(&trace->view, &recorded))
        totals->recorded_kernel_ns += recorded;
    totals->kernel_ns += outcome->facts.duration_ns;
    /* As without --trace, a launch that the capture did not select counts only where it is named.
     */
    bool unselected = !edited && (!trace->chosen.count || trace->has_edits) &&
                      clc_launch_left_out(trace->reader, &trace->view);
    trace->passed_over += unselected && outcome->facts.ran;
    if ((unselected || !wanted) && outcome->facts.ran)
        return clc_ok();
    return run_report(&trace->run, trace->reader, &trace->view);
}

static clc_status time_pass(struct trace *trace, size_t end, size_t pass)
{
    struct trace_request request = {.process = trace->process, .step = end, .timed = true};
    struct clc_bytes reply = {0};
    enum clc_fate fate = CLC_FATE_ANSWERED;
    struct clc_trace_time time = {0};
    clc_status status = clc_worker_call(
        trace->run.worker, (struct clc_bytes){(const uint8_t *)&request, sizeof request}, &reply,
        &fate);
    if (fate != CLC_FATE_ANSWERED)
        clc_raise_exit(trace->run.clreplay->invocation, CLC_EXIT_CRASHED);
    if (clc_failed(status))
        return clc_fail(status.code, "in a timed run: %s", status.message);
    if (reply.size == sizeof time)
        memcpy(&time, reply.data, sizeof time);
    trace->pass_ns[pass] += time.ns;
    trace->totals.queues += pass == 0 ? time.queues : 0;
    trace->totals.unsteady |= time.unsteady;
    return clc_ok();
}

/* The option that kept uploads out of the capture, or NULL. */
static const char *without_uploads(const struct clc_stream_info *info)
{
    const struct clc_process *process = info->process;
    if (info->window.launches || info->stopped)
        return info->stopped ? "--stop-on" : "--keep-last";
    if (process->memory_mode == CLC_MEMORY_FULL)
        return *process->selection ? "--kernel" : NULL;
    return process->memory_mode == CLC_MEMORY_NONE      ? "--memory none"
           : process->memory_mode == CLC_MEMORY_DIGESTS ? "--memory digests"
                                                        : NULL;
}

static clc_status require_uploads(const struct clc_stream_info *info)
{
    if (!without_uploads(info))
        return clc_ok();
    return clc_fail(CLC_UNSUPPORTED,
                    "--trace needs all that the app uploaded, and this capture was made with %s; "
                    "capture it with --memory uploads",
                    without_uploads(info));
}

static clc_status play_process(struct trace *trace)
{
    CLC_TRY(clc_capture_process(trace->run.clreplay->capture, trace->process, &trace->reader));
    CLC_TRY(require_uploads(clc_reader_info(trace->reader)));
    /* The next worker must be forked with this process's plan. */
    clc_worker_restart(trace->run.worker);
    clc_trace_plan_free(&trace->plan);
    CLC_TRY(clc_trace_plan_make(trace->reader, &trace->plan));
    size_t wanted = steps_to_play(trace), end = steps_saved(trace, wanted);
    struct clc_progress progress = {
        .what = "Replaying", .unit = "commands", .total = end * (1 + trace->pass_count)};
    clc_status status = clc_ok();
    trace->stopped = trace->totals.edits.went_on = false;
    trace->totals.edits.changed_read = 0;
    for (size_t i = 0; i < end && !trace->stopped && !ferror(stdout); i++) {
        CLC_TRY_CLEANUP(check_step(trace, i));
        clc_progress_add(&progress, 1);
    }
    if (trace->stopped) {
        clc_print_error(
            "the trace cannot go on after that%s",
            trace->has_edits ? "" : "; 'clreplay' without --trace replays the later launches");
        trace->pass_count = 0;
    } else if (end < wanted) {
        clc_print_error("left out the last %s: %s",
                        clc_human_plural(wanted - end, "command", "commands").text,
                        clc_reader_info(trace->reader)->incomplete);
        clc_raise_exit(trace->run.clreplay->invocation, CLC_EXIT_TROUBLE);
        trace->totals.left_out += wanted - end;
    }
    for (size_t i = 0; i < trace->pass_count && end && !ferror(stdout); i++) {
        CLC_TRY_CLEANUP(time_pass(trace, end, i));
        clc_progress_add(&progress, end);
    }
cleanup:
    clc_progress_end(&progress);
    return status;
}

static clc_status play_all(struct trace *trace)
{
    const struct clreplay *clreplay = trace->run.clreplay;
    const struct workbench_options *timing = &clreplay->options->workbench;
    trace->pass_count = timing->runs ? timing->runs : timing->profile ? DEFAULT_TIMED_PASSES : 0;
    trace->pass_ns = calloc(trace->pass_count + 1, sizeof *trace->pass_ns);
    if (!trace->pass_ns)
        return clc_no_memory();
    unsigned end = 0;
    CLC_TRY(clc_select_processes(clreplay->capture, &clreplay->selection, &trace->process, &end));
    CLC_TRY(choose_launches(trace));
    for (; trace->process < end; trace->process++)
        CLC_TRY(play_process(trace));
    if (trace->passed_over)
        clc_print_note("ran %s whose memory was not saved; only later ones show how that went",
                       clc_human_plural(trace->passed_over, "launch", "launches").text);
    for (size_t i = 0; i < trace->pass_count; i++)
        clc_samples_add(&trace->totals.passes, (double)trace->pass_ns[i]);
    if (clc_option_given(clreplay->invocation, "stop-at") && !trace->reached_stop)
        return clc_fail(CLC_NOT_FOUND,
                        "no launch %" PRIu64
                        " ran in this capture; 'clinspect launches' lists them",
                        clreplay->options->stop_at);
    if (trace->has_edits && !trace->totals.edits.launches && !trace->stopped)
        return clc_fail(CLC_NOT_FOUND,
                        "nothing was changed: the trace ends before a selected launch");
    return clc_ok();
}

static bool compared_something(const struct trace *trace)
{
    uint64_t count = 0;
    for (size_t i = 0; i < CLC_VERDICT_KINDS; i++)
        count += i == CLC_VERDICT_UNCHECKED
                     ? 0
                     : trace->run.report.counts[i] + trace->totals.transfers[i];
    return count > 0;
}

clc_status clreplay_trace(const struct workbench *workbench)
{
    struct trace trace = {.chosen.value_size = 1,
                          .workbench = workbench,
                          .has_edits = clc_edits_any(&workbench->edits)};
    clc_status status;
    CLC_TRY_CLEANUP(run_open(&trace.run, workbench->clreplay, NULL, trace_attempt_step));
    trace.run.attempt.plan = &trace.plan;
    status = play_all(&trace);
    if (!clc_failed(status))
        status = trace_report_totals(&trace.run.report, &trace.totals);
    else if (trace.run.report.started)
        clc_ignore(trace_report_totals(&trace.run.report, &trace.totals));
    if (!clc_failed(status) && !compared_something(&trace))
        status = clc_fail(CLC_NOT_FOUND,
                          "nothing was compared: the trace has no saved output or read-back");
cleanup:
    status = run_close(&trace.run, status);
    clc_trace_plan_free(&trace.plan);
    clc_launch_free(&trace.view);
    clc_dictionary_free(&trace.chosen);
    trace_totals_free(&trace.totals);
    free(trace.pass_ns);
    return status;
}
