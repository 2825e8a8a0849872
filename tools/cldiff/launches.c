/* Compares the launches of two processes, and finds the cause of each difference. */
#include "tools/cldiff/diff.h"
#include "tools/cldiff/lineup.h"

#include <CL/cl.h>

bool diff_selects(const struct diff *diff, const struct clc_launch_view *view)
{
    const char *range = diff->options->selection.range;
    return clc_selector_matches(diff->selector, view->launch.id, view->kernel.name,
                                view->launch.ordinal) &&
           (!range || clc_launch_in_range(&view->launch, range));
}

clc_status diff_report(struct diff *diff, struct finding *finding)
{
    finding->process = diff->process;
    diff->diverged |= is_difference(finding->kind);
    return report_add(&diff->report, finding, diff->comparison.comparer);
}

clc_status diff_conclude(struct diff *diff, struct finding *finding, clc_status outcome)
{
    const struct clc_differences *outputs = &diff->outputs;
    char reason[1024];
    if (clc_failed(outcome)) {
        if (outcome.code == CLC_SYSTEM)
            return outcome;
        snprintf(reason, sizeof reason, "%s", outcome.message);
        return diff_report(diff, &(struct finding){.kind = FINDING_TROUBLE,
                                                   .id = finding->id,
                                                   .actual_id = finding->actual_id,
                                                   .kernel = finding->kernel,
                                                   .note = reason});
    }
    diff->report.summary.compared++;
    diff->report.summary.tolerated |= !outputs->identical;
    if (outputs->compared == 0)
        *(outputs->ignored ? &diff->all_ignored : &diff->without_arguments) += 1;
    if (outputs->count) {
        finding->kind = FINDING_DIFFERS;
        finding->outputs = outputs;
    }
    return diff_report(diff, finding);
}

/* What a write-only image held before cannot have mattered. */
static void drop_unread(const struct clc_launch_view *view, struct clc_differences *inputs)
{
    size_t kept = 0;
    for (size_t i = 0; i < inputs->count; i++) {
        int argument = inputs->items[i].argument;
        if (argument < 0 ||
            clc_launch_parameter(view, (size_t)argument)->access != CL_KERNEL_ARG_ACCESS_WRITE_ONLY)
            inputs->items[kept++] = inputs->items[i];
    }
    inputs->count = kept;
}

/* Memory that neither launch changed is not their result, so a doubt about it is no finding. */
static void drop_doubtful_inputs(struct clc_differences *outputs)
{
    size_t kept = 0;
    for (size_t i = 0; i < outputs->count; i++)
        if (outputs->items[i].written || !outputs->items[i].doubtful)
            outputs->items[kept++] = outputs->items[i];
    outputs->count = kept;
}

static bool all_doubtful(const struct clc_differences *differences)
{
    for (size_t i = 0; i < differences->count; i++)
        if (!differences->items[i].doubtful)
            return false;
    return true;
}

static clc_status find_cause(struct diff *diff, struct finding *finding)
{
    struct clc_side sides[] = {finding->sides[EXPECTED], finding->sides[ACTUAL]};
    const struct clc_launch_view *expected = sides[EXPECTED].view, *actual = sides[ACTUAL].view;
    finding->note = expected->caveat ? expected->caveat : actual->caveat;
    finding->cause = CAUSE_UNKNOWN;
    CLC_TRY(changes_find(&diff->changes, sides));
    finding->changes = diff->changes.first;
    if (!expected->has_inputs || !actual->has_inputs)
        return clc_ok();

    sides[EXPECTED].before = sides[ACTUAL].before = true;
    CLC_TRY(clc_compare_launch(diff->comparison.comparer, &sides[EXPECTED], &sides[ACTUAL],
                               &diff->inputs));
    drop_unread(expected, &diff->inputs);
    finding->inputs = &diff->inputs;
    bool unproven = !diff->diverged && all_doubtful(&diff->inputs);
    if (unproven && !finding->changes && all_doubtful(&diff->outputs))
        return clc_fail(CLC_NOT_FOUND,
                        "only hashes were saved, and unwritten bytes or SVM addresses may be all "
                        "that differs; capture both runs with --memory full");
    if (diff->inputs.count)
        finding->cause = unproven ? CAUSE_UNKNOWN : diff->diverged ? CAUSE_INHERITED : CAUSE_HOST;
    else if (!expected->launch.stateful || !diff->diverged)
        finding->cause = diff->inputs.identical ? CAUSE_CULPRIT : CAUSE_AMPLIFIED;
    return clc_ok();
}

/* Memory that nobody asked for is no fault. Memory that a crash or a full disk took is one, if the
 * other side has it. */
static clc_status report_unsaved(struct diff *diff, const struct clc_launch_view views[2],
                                 struct finding *finding)
{
    enum side side = views[EXPECTED].has_outputs ? ACTUAL : EXPECTED;
    bool lost = views[side].launch.saved || *clc_reader_info(diff->readers[side])->incomplete;
    char reason[1024];
    snprintf(reason, sizeof reason, "in %s, %s", diff->report.summary.paths[side],
             views[side].unchecked);
    finding->kind = lost && views[!side].has_outputs ? FINDING_TROUBLE : FINDING_SKIPPED;
    finding->note = reason;
    clc_status status = diff_report(diff, finding);
    finding->note = NULL;
    return status;
}

static clc_status compare_pair(struct diff *diff, const struct clc_launch_view views[2])
{
    struct clc_side sides[] = {{.reader = diff->readers[EXPECTED], .view = &views[EXPECTED]},
                               {.reader = diff->readers[ACTUAL], .view = &views[ACTUAL]}};
    struct finding finding = {.id = views[EXPECTED].launch.id,
                              .actual_id = views[ACTUAL].launch.id,
                              .kernel = views[EXPECTED].kernel.name,
                              .sides = sides};
    clc_launch_duration(&views[ACTUAL], &finding.duration_ns);
    diff->paired++;
    diff->of_level_zero += views[EXPECTED].launch.domain == CLC_DOMAIN_LEVEL_ZERO;
    if (diff->options->max_slowdown)
        CLC_TRY(diff_add_times(diff, views));
    if (diff->options->times_only)
        return diff_report(diff, &finding);
    if (views[EXPECTED].launch.domain == CLC_DOMAIN_OPENMP) {
        diff->offloaded = true;
        return clc_ok();
    }
    if (!views[EXPECTED].has_outputs || !views[ACTUAL].has_outputs)
        return report_unsaved(diff, views, &finding);
    clc_status status = clc_compare_launch(diff->comparison.comparer, &sides[EXPECTED],
                                           &sides[ACTUAL], &diff->outputs);
    drop_doubtful_inputs(&diff->outputs);
    if (!clc_failed(status) && diff->outputs.count)
        status = find_cause(diff, &finding);
    return diff_conclude(diff, &finding, status);
}

static clc_status report_single(struct diff *diff, enum side side,
                                const struct clc_launch_view *view)
{
    struct finding finding = {.kind = side == EXPECTED ? FINDING_MISSING : FINDING_ADDED,
                              .id = view->launch.id,
                              .actual_id = view->launch.id,
                              .kernel = view->kernel.name};
    if (is_excerpt(diff->readers[!side])) {
        finding.kind = FINDING_SKIPPED;
        finding.note = "the other capture holds only some launches, and not this one";
    }
    return diff_report(diff, &finding);
}

/* Whether a selection by id can match anything after this pair. */
static bool is_last(const struct diff *diff, const struct match *match)
{
    uint64_t next;
    return diff->selector && match->has[EXPECTED] && match->has[ACTUAL] &&
           !is_excerpt(diff->readers[ACTUAL]) &&
           !clc_selector_next(diff->selector, match->ids[EXPECTED] + 1, &next);
}

static clc_status walk(struct diff *diff, struct lineup *lineup)
{
    const struct match *match = &lineup->match;
    do {
        CLC_TRY(lineup_next(lineup));
        enum side side = match->has[EXPECTED] ? EXPECTED : ACTUAL;
        if (!match->has[side])
            break;
        clc_progress_add(&diff->progress, match->has[EXPECTED]);
        if (!diff_selects(diff, &lineup->views[side]))
            continue;
        for (enum side own = EXPECTED; own <= ACTUAL; own++)
            diff->with_memory[own] += match->has[own] && lineup->views[own].has_outputs;
        CLC_TRY(match->has[!side] ? compare_pair(diff, lineup->views)
                                  : report_single(diff, side, &lineup->views[side]));
    } while (!is_last(diff, match));
    return clc_ok();
}

clc_status diff_launches(struct diff *diff)
{
    struct lineup lineup = {.readers = {diff->readers[EXPECTED], diff->readers[ACTUAL]}};
    clc_status status = walk(diff, &lineup);
    lineup_free(&lineup);
    return status;
}
