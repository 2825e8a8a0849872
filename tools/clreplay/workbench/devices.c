/* Several --device options: each launch runs on each device in turn, each in its own worker. */
#include "tools/clreplay/attempt.h"
#include "tools/clreplay/report.h"
#include "tools/clreplay/workbench/profile.h"
#include "tools/common/difference.h"
#include "tools/common/table.h"

#include <inttypes.h>
#include <stdlib.h>

struct lane {
    struct clreplay clreplay;
    struct attempt attempt;
    struct clc_worker *worker;
};

struct contest {
    struct workbench *workbench;
    struct lane *lanes;
    struct report report;
    struct clc_table table;
    struct outcome outcome;
    double first_ns; /* of this launch, on the first device */
    uint64_t compared, unchecked;
};

static void add_remark(struct contest *contest, const struct clc_launch_view *view,
                       const struct examined *examined)
{
    const struct clc_buffer *differences = &contest->outcome.parts[OUTCOME_DIFFERENCES];
    const char *reason = outcome_text(&contest->outcome, OUTCOME_REASON);
    struct clc_buffer text = {0};
    if (reason)
        clc_buffer_printf(&text, "%s", reason);
    else if (differences->size)
        clc_describe_difference((const void *)differences->data, &text);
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
    const struct outcome *outcome = &contest->outcome;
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
    clc_table_cell(table, "%s", walk->damage ? "" : walk->view.kernel.name);
    /* Two platforms may give one device the same name. */
    clc_table_cell(table, "%s (%s)", device ? device : "-", lane->clreplay.session.device);
    clc_table_styled(table,
                     outcome->facts.kind == CLC_VERDICT_MATCH ? CLC_STYLE_GOOD : CLC_STYLE_BAD,
                     clc_verdict_name(outcome->facts.kind));
    add_times(contest, &examined.facts.measurement);
    add_remark(contest, &walk->view, &examined);

    report_raise_exit(&contest->report, outcome);
cleanup:
    clc_buffer_free(&examined.storage);
    return status;
}

static clc_status run_launch(struct contest *contest, const struct clc_walk *walk)
{
    const struct workbench_setup *setup = contest->workbench->setup;
    const struct outcome_facts *facts = &contest->outcome.facts;
    for (struct lane *lane = contest->lanes; lane < contest->lanes + setup->devices.count; lane++) {
        CLC_TRY(attempt_ask(lane->worker, walk, &contest->outcome));
        if (facts->unsaved && setup->selection->saved_only)
            break;
        *(facts->kind == CLC_VERDICT_UNCHECKED ? &contest->unchecked : &contest->compared) += 1;
        if (setup->json)
            CLC_TRY(report_launch(&contest->report, walk->process, &walk->view, &contest->outcome));
        else
            CLC_TRY(add_row(contest, walk, lane));
    }
    return clc_ok();
}

static clc_status run_launches(struct contest *contest)
{
    const struct workbench_setup *setup = contest->workbench->setup;
    struct clc_selection selection = *setup->selection;
    selection.keep_damaged = selection.may_be_empty = true;
    struct clc_walk walk = {.capture = setup->capture, .selection = &selection};
    clc_status status = clc_ok();
    while (!clc_failed(status) && clc_walk_next(&walk))
        status = run_launch(contest, &walk);
    clc_status walked = clc_walk_end(&walk);
    if (clc_failed(walked) || clc_failed(status))
        return clc_failed(walked) ? walked : status;
    if (contest->compared)
        return clc_ok();
    return report_nothing_compared(&contest->report, walk.count, contest->unchecked);
}

static clc_status open_lanes(struct contest *contest)
{
    const struct workbench_setup *setup = contest->workbench->setup;
    for (size_t i = 0; i < setup->devices.count; i++) {
        struct lane *lane = &contest->lanes[i];
        lane->clreplay = *contest->report.clreplay;
        lane->clreplay.session.device = setup->devices.items[i];
        lane->attempt =
            (struct attempt){.clreplay = &lane->clreplay, .workbench = contest->workbench};
        struct clc_worker_options options = setup->worker;
        options.handle = attempt_launch;
        options.finish = attempt_finish;
        options.context = &lane->attempt;
        CLC_TRY(clc_worker_open(&options, &lane->worker));
    }
    return clc_ok();
}

clc_status workbench_compare_devices(struct workbench *workbench)
{
    const struct workbench_setup *setup = workbench->setup;
    const struct clc_column columns[] = {
        {.title = "process",
         .right = true,
         .hidden = clc_capture_process_count(setup->capture) < 2},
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
        .lanes = calloc(setup->devices.count, sizeof *contest.lanes),
        .report = {.clreplay = setup->context, .workbench = workbench},
        .table = {.out = stdout, .columns = columns, .column_count = CLC_COUNT(columns)},
    };
    if (!contest.lanes)
        return clc_no_memory();
    clc_status status;
    CLC_TRY_CLEANUP(report_open(&contest.report));
    CLC_TRY_CLEANUP(open_lanes(&contest));
    status = run_launches(&contest);
    if (contest.report.started || !clc_failed(status))
        report_end_launches(&contest.report);
cleanup:
    for (size_t i = setup->devices.count; i--;)
        clc_worker_close(contest.lanes[i].worker);
    free(contest.lanes);
    outcome_free(&contest.outcome);
    clc_status printed = clc_table_end(&contest.table);
    return report_close(&contest.report, clc_failed(status) ? status : printed);
}
