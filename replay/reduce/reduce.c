#include "replay/reduce/reducer.h"

#include "analysis/compare/lines.h"
#include "analysis/data/operand.h"
#include "base/monotonic.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A change may make a kernel loop for ever. It gets this many times the first run's time. */
#define PATIENCE 10
#define LEAST_PATIENCE_SECONDS 1.0
/* Without a time limit, a kernel hangs if it takes so long that only this many would fit. */
#define HANGS_IN_BUDGET 30

static void measure(const struct clc_reducer *reducer, struct clc_launch_size *size)
{
    const struct clc_specimen *specimen = &reducer->specimen;
    if (specimen->source)
        size->source = strlen(specimen->source);
    size->work_items = 1;
    for (uint32_t i = 0; i < specimen->view->launch.dimensions; i++)
        size->work_items *= specimen->view->launch.global[i];
    size->data = 0;
    for (size_t i = 0; i < specimen->view->memory_count; i++)
        for (uint64_t at = 0, end = clc_mirror_size(&specimen->before, i); at < end; at++)
            size->data += specimen->before.bytes[i][at] != 0;
}

/* A byte that was never seen to be written may also stay as this run found it. With `learn`, notes
 * those that this run wrote: a zero shows a write that left the recorded bytes unchanged. */
static bool same_memory(struct clc_reducer *reducer, bool learn)
{
    for (size_t i = 0; i < reducer->specimen.view->memory_count; i++) {
        const uint8_t *before = reducer->specimen.before.bytes[i];
        const uint8_t *after = reducer->probe.after[0].bytes[i],
                      *wanted = reducer->outputs.bytes[i];
        uint8_t *written = reducer->written.bytes[i];
        for (uint64_t at = 0, end = clc_mirror_size(&reducer->outputs, i); at < end; at++) {
            if (after[at] != wanted[at] && (written[at] || after[at] != before[at]))
                return false;
            if (learn && after[at] != before[at])
                written[at] = 1;
        }
    }
    return true;
}

static clc_status run_once(struct clc_reducer *reducer, struct clc_failure *seen, bool *same)
{
    const struct clc_failure *wanted = &reducer->reduction->failure;
    clc_status status = clc_probe_run(&reducer->probe, wanted, seen);
    *same = !clc_failed(status) && clc_failure_same(seen, wanted);
    if (!*same || wanted->kind)
        return status.code == CLC_RUNTIME ? clc_ok() : status;
    struct clc_line_difference lines;
    CLC_TRY(clc_compare_lines((struct clc_bytes[]){clc_buffer_bytes(&reducer->printed),
                                                   clc_buffer_bytes(&reducer->probe.printed)},
                              &lines));
    *same = !lines.count[0] && !lines.count[1] && same_memory(reducer, false);
    return clc_ok();
}

static clc_status keep(struct clc_reducer *reducer)
{
    struct clc_specimen *specimen = &reducer->specimen;
    if (!reducer->reduction->failure.kind)
        (void)same_memory(reducer, true);
    specimen->after = reducer->probe.finished ? &reducer->probe.after[0] : NULL;
    specimen->printed = clc_buffer_bytes(&reducer->probe.printed);
    measure(reducer, &reducer->reduction->best);
    return reducer->options->tried(reducer->options->context, reducer->private ? NULL : specimen);
}

bool clc_reducer_has_time(struct clc_reducer *reducer)
{
    double left = reducer->deadline - clc_now_seconds();
    struct clc_worker_options *worker = &reducer->probe.options.worker;
    bool hangs = reducer->reduction->failure.kind == CLC_FAILURE_HANG;
    if (left <= (hangs ? worker->timeout : 0)) {
        reducer->reduction->cut_short = true;
        return false;
    }
    if (!hangs)
        worker->step_timeout = left;
    return true;
}

clc_status clc_reducer_try(struct clc_reducer *reducer, bool *kept)
{
    struct clc_failure seen;
    CLC_TRY(run_once(reducer, &seen, kept));
    /* What is handed on must fail every time, not by luck. */
    if (*kept && seen.kind && seen.kind != CLC_FAILURE_HANG)
        CLC_TRY(run_once(reducer, &seen, kept));
    reducer->reduction->trials++;
    if (!*kept)
        return reducer->options->tried(reducer->options->context, NULL);
    reducer->reduction->failure = seen;
    return keep(reducer);
}

/* Outputs are worth keeping only if they are the recorded ones, and the same in every run. */
static clc_status take_outputs(struct clc_reducer *reducer)
{
    const struct clc_specimen *specimen = &reducer->specimen;
    struct clc_probe *probe = &reducer->probe;
    CLC_TRY(clc_mirror_open(&reducer->outputs, specimen->view, false));
    CLC_TRY(clc_mirror_open(&reducer->written, specimen->view, false));
    clc_mirror_copy(&reducer->outputs, &probe->after[0]);
    clc_buffer_append(&reducer->printed, probe->printed.data, probe->printed.size);
    struct clc_failure seen;
    bool same;
    CLC_TRY(run_once(reducer, &seen, &same));
    if (!same || !same_memory(reducer, true))
        return clc_fail(CLC_INVALID,
                        "its results vary from run to run; add --check to reduce that");
    if (!specimen->view->has_outputs || probe->options.devices[1])
        return clc_ok();
    struct clc_memory_source source = clc_mirror_source(&reducer->outputs);
    struct clc_side recorded = {.reader = specimen->reader, .view = specimen->view};
    struct clc_side here = {.reader = specimen->reader, .view = specimen->view, .source = &source};
    struct clc_differences differences = {0};
    clc_status status = clc_compare_launch(probe->options.comparer, &recorded, &here, &differences);
    if (differences.count && !clc_failed(status))
        status = clc_fail(CLC_INVALID,
                          "its outputs here are not the recorded ones, and a recording cannot say "
                          "what a smaller launch gives; name both devices with --device twice");
    clc_differences_free(&differences);
    return status;
}

/* No budget cuts this short. Its last trial may have failed, so one more gives the outputs that go
 * with the result. */
static clc_status leave_pools(struct clc_reducer *reducer)
{
    bool kept;
    reducer->reduction->step = "data";
    reducer->private = true;
    CLC_TRY(clc_isolate_arrays(reducer));
    reducer->private = false;
    CLC_TRY(clc_reducer_try(reducer, &kept));
    return kept ? clc_ok() : clc_fail(CLC_INVALID, "it does not behave alike in every run");
}

static clc_status first_run(struct clc_reducer *reducer)
{
    struct clc_reduction *reduction = reducer->reduction;
    measure(reducer, &reduction->first);
    reduction->best = reduction->first;
    CLC_TRY(reducer->options->tried(reducer->options->context, NULL));
    double *timeout = &reducer->probe.options.worker.timeout, start = clc_now_seconds();
    uint64_t recorded = 0;
    (void)clc_launch_duration(reducer->specimen.view, &recorded);
    if (*timeout == 0)
        *timeout = ceil(
            fmax(reducer->options->budget / HANGS_IN_BUDGET, PATIENCE * (double)recorded * 1e-9));
    reduction->timeout = *timeout;
    CLC_TRY(clc_probe_run(&reducer->probe, NULL, &reduction->failure));
    if (reduction->failure.kind != CLC_FAILURE_HANG)
        *timeout = fmax(LEAST_PATIENCE_SECONDS, PATIENCE * (clc_now_seconds() - start));
    if (!reduction->failure.kind)
        CLC_TRY(take_outputs(reducer));
    if (clc_launch_uses_pools(&reducer->specimen.view->launch))
        return leave_pools(reducer);
    /* No result, however early, holds what the heap held unless it must. */
    bool kept;
    CLC_TRY(clc_zero_junk(reducer, &kept));
    struct clc_failure seen;
    if (reduction->needs_junk)
        CLC_TRY(clc_probe_run(&reducer->probe, &reduction->failure, &seen));
    return kept ? clc_ok() : keep(reducer);
}

/* A fault needs few work-items, and those little data. Outputs need all their work-items, and zeros
 * show which those are. No step but the last may use up the budget. */
static clc_status shrink(struct clc_reducer *reducer, double end)
{
    bool fails = reducer->reduction->failure.kind;
    const struct {
        const char *name;
        clc_status (*run)(struct clc_reducer *reducer);
        double share;
    } steps[] = {
        {"code", clc_drop_unused_code, 1}, {"range", fails ? clc_narrow_range : NULL, 0.5},
        {"data", clc_zero_data, 0.8},      {"range", clc_narrow_range, 0.5},
        {"code", clc_drop_other_code, 1},
    };
    for (size_t i = 0; i < CLC_COUNT(steps); i++) {
        double now = clc_now_seconds();
        reducer->deadline = now + (end - now) * steps[i].share;
        reducer->reduction->step = steps[i].name;
        if (steps[i].run)
            CLC_TRY(steps[i].run(reducer));
        if (steps[i].run == clc_zero_data)
            reducer->reduction->pools_in_doubt &= reducer->reduction->cut_short;
    }
    return clc_ok();
}

clc_status clc_reduce(struct clc_reader *reader, struct clc_launch_view *view,
                      const struct clc_reduce_options *options, struct clc_reduction *reduction)
{
    double end = clc_now_seconds() + options->budget;
    *reduction = (struct clc_reduction){.step = "code"};
    struct clc_reducer reducer = {
        .options = options, .reduction = reduction, .specimen = {.reader = reader, .view = view}};
    clc_status status;
    CLC_TRY_CLEANUP(clc_probe_open(&reducer.probe, &options->probe, &reducer.specimen));
    CLC_TRY_CLEANUP(clc_reducer_read_source(&reducer));
    CLC_TRY_CLEANUP(first_run(&reducer));
    status = shrink(&reducer, end);
cleanup:
    clc_probe_close(&reducer.probe);
    clc_mirror_close(&reducer.outputs);
    clc_mirror_close(&reducer.written);
    clc_buffer_free(&reducer.printed);
    clc_outline_free(&reducer.outline);
    free(reducer.dropped);
    clc_buffer_free(&reducer.source);
    return status;
}
