/* Several --device options: each launch runs on each device in turn, each in its own worker. */
#include "base/text/kernel_name.h"
#include "replay/engine/device.h"
#include "tools/clreplay/report.h"
#include "tools/clreplay/workbench.h"
#include "tools/clreplay/workbench/device_contrast.h"
#include "tools/common/table.h"

#include <inttypes.h>
#include <stdlib.h>

struct contest {
    struct workbench *workbench;
    struct lane *lanes;
    struct report report;
    struct clc_table table;
    double first_ns; /* of this launch, on the first device */
    uint64_t compared, unchecked, left_out;
};

static void add_remark(struct contest *contest, const struct clc_launch_view *view,
                       const struct outcome *outcome, const struct examined *examined)
{
    struct clc_buffer text = {0};
    contrast_remark(outcome, &text);
    for (size_t i = 0; i < examined->facts.finding_count; i++)
        clc_buffer_printf(&text, "%s%s", text.size ? "; " : "",
                          clc_finding_text(&examined->findings[i], view));
    clc_table_cell(&contest->table, "%s", clc_buffer_text(&text));
    clc_buffer_free(&text);
}

static void add_times(struct contest *contest, const struct clc_measurement *measurement)
{
    struct clc_table *table = &contest->table;
    const struct clc_summary *times = &measurement->timing.times;
    clc_table_cell(table, times->count ? "%s" : "-", human_ns(times->median).text);
    clc_table_cell(table, times->bounded ? "%s to %s" : "-", human_ns(times->low).text,
                   human_ns(times->high).text);
    bool comparable = times->median > 0 && contest->first_ns > 0;
    clc_table_cell(table, comparable ? "%.2fx" : "-",
                   comparable ? contest->first_ns / times->median : 0);
    clc_table_cell(table, measurement->speedup.count ? "%.2fx" : "-", measurement->speedup.median);
}

static clc_status add_row(struct contest *contest, const struct clc_walk *walk,
                          const struct lane *lane)
{
    const struct outcome *outcome = &lane->outcome;
    struct clc_table *table = &contest->table;
    struct examined examined;
    clc_status status;
    CLC_TRY_CLEANUP(workbench_unpack(
        contest->workbench, clc_buffer_bytes(&outcome->parts[OUTCOME_WORKBENCH]), &examined));
    if (lane == contest->lanes)
        contest->first_ns = examined.facts.measurement.timing.times.median;
    const char *device = outcome_text(outcome, OUTCOME_DEVICE);
    clc_table_cell(table, "%u", walk->process);
    clc_table_cell(table, "%" PRIu64, walk->id);
    clc_table_cell(table, "%s", walk->damage ? "" : clc_human_kernel(walk->view.kernel.name).text);
    /* Two platforms may give one device the same name. */
    clc_table_cell(table, "%s (%s)", device ? device : "-", lane->clreplay.session.device);
    clc_table_styled(table,
                     outcome->facts.kind == CLC_VERDICT_MATCH ? CLC_STYLE_GOOD : CLC_STYLE_BAD,
                     clc_verdict_name(outcome->facts.kind));
    add_times(contest, &examined.facts.measurement);
    add_remark(contest, &walk->view, outcome, &examined);

    report_raise_exit(&contest->report, outcome);
cleanup:
    clc_buffer_free(&examined.storage);
    return status;
}

static clc_status run_launch(struct contest *contest, const struct clc_walk *walk)
{
    const struct clreplay *clreplay = contest->workbench->clreplay;
    struct lane *first = contest->lanes, *end = first + clreplay->options->devices.count;
    bool all_match = true;
    for (struct lane *lane = first; lane < end; lane++) {
        CLC_TRY(attempt_ask(lane->worker, walk, &lane->outcome));
        if (lane->outcome.facts.unsaved && clreplay->selection.saved_only) {
            contest->left_out++;
            return clc_ok();
        }
        if (lane > first)
            CLC_TRY(contrast_launch(first, lane, walk));
        all_match &= lane->outcome.facts.kind == CLC_VERDICT_MATCH &&
                     first->outcome.facts.kind == CLC_VERDICT_MATCH;
    }
    for (struct lane *lane = first; lane < end; lane++) {
        *(lane->outcome.facts.kind == CLC_VERDICT_UNCHECKED ? &contest->unchecked
                                                            : &contest->compared) += 1;
        if (clreplay->options->json)
            CLC_TRY(report_launch(&contest->report, walk->process, &walk->view, &lane->outcome));
        else if (!all_match || !first->options.quiet || clreplay->options->workbench.check)
            CLC_TRY(add_row(contest, walk, lane));
    }
    return clc_ok();
}

static clc_status run_launches(struct contest *contest)
{
    const struct clreplay *clreplay = contest->workbench->clreplay;
    struct clc_selection selection = clreplay->selection;
    selection.keep_damaged = selection.may_be_empty = true;
    struct clc_walk walk = {.capture = clreplay->capture, .selection = &selection};
    clc_status status = clc_ok();
    while (!clc_failed(status) && clc_walk_next(&walk))
        status = run_launch(contest, &walk);
    clc_status walked = clc_walk_end(&walk);
    if (clc_failed(walked) || clc_failed(status))
        return clc_failed(walked) ? walked : status;
    if (contest->left_out)
        return clc_fail(CLC_NOT_FOUND, "%s could not be checked, for lack of saved memory",
                        clc_human_plural(contest->left_out, "launch", "launches").text);
    if (contest->compared)
        return clc_ok();
    return report_nothing_compared(&contest->report, walk.count, contest->unchecked);
}

static clc_status open_lanes(struct contest *contest)
{
    const struct clreplay *clreplay = contest->workbench->clreplay;
    for (size_t i = 0; i < clreplay->options->devices.count; i++) {
        if (clreplay->worker.in_process && clc_driver_is_named(clreplay->options->devices.items[i]))
            return clc_fail(
                CLC_INVALID,
                "%s needs a process of its own, so --in-process takes no other --device with it",
                clreplay->options->devices.items[i]);
        CLC_TRY(
            lane_open(&contest->lanes[i], contest->workbench, clreplay->options->devices.items[i]));
    }
    return clc_ok();
}

/* What no launch's own verdict has said. */
static clc_status judge_kernels(const struct contest *contest, const struct lane *lane)
{
    struct clc_invocation *invocation = contest->workbench->clreplay->invocation;
    double allowed = contest->report.clreplay->options->max_slowdown;
    const char *untimed = NULL;
    for (size_t i = 0; i < lane->kernels.count; i++) {
        const struct contrast *kernel = clc_dictionary_at(&lane->kernels, i);
        struct contrast_times times;
        CLC_TRY(contrast_times(kernel, &times));
        bool slow =
            allowed > 0 && times.change == CLC_CHANGE_SLOWER && times.speedup.median * allowed < 1;
        if (slow || kernel->result == CONTRAST_CHANGED)
            clc_raise_exit(invocation, CLC_EXIT_DIFFERS);
        if (allowed > 0 && (kernel->timed < kernel->launches || !times.speedup.bounded))
            untimed = clc_dictionary_key(kernel);
    }
    return untimed ? clc_fail(CLC_NOT_FOUND,
                              "--max-slowdown could not be checked for %s: it needs 8 timed runs "
                              "of each launch on each device",
                              untimed)
                   : clc_ok();
}

static clc_status conclude(struct contest *contest, clc_status status)
{
    size_t count = contest->workbench->clreplay->options->devices.count;
    struct clc_buffer kept = {0};
    clc_buffer_printf(&kept, "%s", status.message);
    clc_status printed = clc_table_end(&contest->table);
    if (!clc_failed(printed) && (contest->compared + contest->unchecked || !clc_failed(status)))
        printed = device_table_print(contest->lanes, count, report_end_launches(&contest->report));
    status = clc_failed(status) ? clc_fail(status.code, "%s", clc_buffer_text(&kept)) : printed;
    clc_buffer_free(&kept);
    CLC_TRY(status);
    for (size_t i = 1; i < count; i++)
        CLC_TRY(judge_kernels(contest, &contest->lanes[i]));
    return clc_ok();
}

clc_status workbench_compare_devices(struct workbench *workbench)
{
    const struct clreplay *clreplay = workbench->clreplay;
    const struct clc_column columns[] = {
        {.title = "process",
         .right = true,
         .hidden = clc_capture_process_count(clreplay->capture) < 2},
        {.title = "launch", .right = true},
        {.title = "kernel"},
        {.title = "device"},
        {.title = "result"},
        {.title = "median", .right = true},
        {.title = "95% interval"},
        {.title = "speed", .right = true},
        {.title = "edit", .right = true, .hidden = !clc_edits_any(&workbench->edits)},
        {.title = ""},
    };
    struct contest contest = {
        .workbench = workbench,
        .lanes = calloc(clreplay->options->devices.count, sizeof *contest.lanes),
        .report = {.clreplay = workbench->clreplay, .workbench = workbench},
        .table = {.out = stdout, .columns = columns, .column_count = CLC_COUNT(columns)},
    };
    if (!contest.lanes)
        return clc_no_memory();
    clc_status status;
    CLC_TRY_CLEANUP(report_open(&contest.report));
    CLC_TRY_CLEANUP(open_lanes(&contest));
    status = conclude(&contest, run_launches(&contest));
cleanup:
    for (size_t i = clreplay->options->devices.count; i--;)
        lane_close(&contest.lanes[i]);
    free(contest.lanes);
    return report_close(&contest.report, status);
}
