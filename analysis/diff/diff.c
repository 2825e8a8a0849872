/* The steps of a comparison in their order, and why it may have compared nothing. */
#include "analysis/diff/lineup.h"
#include "analysis/diff/state.h"
#include "format/digests.h"

#include <string.h>

#define NO_TIMES "no launch has a device time in both captures"

clc_status diff_report(struct diff *diff, struct finding *finding)
{
    struct summary *summary = diff->summary;
    finding->process = diff->process;
    finding->comparer = diff->options->comparer;
    diff->diverged |= finding->subject == OF_LAUNCH && is_difference(finding->kind);
    summary->counts[finding->subject][finding->kind]++;
    summary->totals[finding->kind]++;
    if (finding->subject == OF_LAUNCH || finding->as_launch) {
        summary->kinds[finding->kind]++;
        summary->compared += finding->kind <= FINDING_DIFFERS && !summary->times_only;
    }
    if (finding->subject == OF_LAUNCH && finding->kind == FINDING_DIFFERS)
        summary->causes[finding->cause]++;
    return diff->options->report(finding, diff->options->context);
}

clc_status diff_give_up(struct diff *diff, const struct finding *finding, clc_status failure)
{
    char reason[1024];
    if (clc_system_failed(failure))
        return failure;
    snprintf(reason, sizeof reason, "%s", failure.message);
    return diff_report(diff, &(struct finding){.subject = finding->subject,
                                               .as_launch = finding->as_launch,
                                               .kind = FINDING_TROUBLE,
                                               .id = finding->id,
                                               .actual_id = finding->actual_id,
                                               .kernel = finding->kernel,
                                               .launch = finding->launch,
                                               .note = reason,
                                               .result = finding->result});
}

struct clc_reader *any_stream(const struct diff *diff, enum side side)
{
    struct clc_reader *reader = diff->readers[side];
    if (!reader)
        clc_ignore(clc_capture_process(diff->options->captures[side], 0, &reader));
    return reader;
}

static bool has_no_memory(const struct clc_reader *reader)
{
    return reader && process_of(reader)->memory_mode == CLC_MEMORY_NONE;
}

static clc_status diff_results(struct diff *diff)
{
    const char *const *names = diff->summary->names;
    for (enum side side = EXPECTED; side <= ACTUAL; side++) {
        struct clc_reader *reader = any_stream(diff, side);
        if (reader && clc_stream_is_cut(clc_reader_info(reader)))
            return diff->options->results
                       ? clc_fail(CLC_NOT_FOUND, "--keep-last dropped some of what %s read back",
                                  names[side])
                       : clc_ok();
        if (diff->options->results && (is_partial(reader) || has_no_memory(reader)))
            return clc_fail(CLC_NOT_FOUND, "%s does not hold what the app read back. %s",
                            names[side],
                            is_partial(reader) ? "Use a whole capture, or 'clinspect trim --golden'"
                                               : "Capture it with --memory full");
        if (has_no_memory(reader) ||
            (!diff->readers[side] && (is_partial(reader) || is_plain_trim(reader))))
            return clc_ok();
    }
    for (enum side side = EXPECTED; side <= ACTUAL; side++)
        if (diff->readers[side])
            CLC_TRY(clc_results_open(diff->readers[side], diff->plain, &diff->results[side]));
    CLC_TRY(diff_read_backs(diff));
    return diff_printed(diff);
}

static clc_status require_like_memory(const struct diff *diff)
{
    struct clc_reader *const *readers = diff->readers;
    if (diff->options->results || diff->options->times_only || !readers[EXPECTED] ||
        !readers[ACTUAL] || clc_has_digests(readers[EXPECTED]) == clc_has_digests(readers[ACTUAL]))
        return clc_ok();
    return clc_fail(
        CLC_INVALID,
        "only %s was made with --memory digests. Capture both runs that way, or compare "
        "what they read back with --results",
        diff->summary->names[clc_has_digests(readers[ACTUAL])]);
}

clc_status diff_pair(struct diff *diff, unsigned number, struct clc_reader *expected,
                     struct clc_reader *actual)
{
    diff->process = number;
    diff->readers[EXPECTED] = expected;
    diff->readers[ACTUAL] = actual;
    diff->recounted = diff->plain = false;
    /* Where the start of a run is gone, the cause of different inputs may lie there. */
    diff->diverged = (expected && clc_reader_info(expected)->window.first_launch) ||
                     (actual && clc_reader_info(actual)->window.first_launch);
    CLC_TRY(require_like_memory(diff));
    /* An excerpt may have left out all of a process's launches. */
    bool left_out = !expected && is_excerpt(any_stream(diff, EXPECTED));
    clc_status outcome = diff->options->results || left_out ? clc_ok() : diff_launches(diff);
    /* The launches of a process that only one run has say all that there is to say. */
    if (!clc_failed(outcome) && !diff->options->times_only &&
        ((expected && actual) || !diff->diverged))
        outcome = diff_results(diff);
    for (enum side side = EXPECTED; side <= ACTUAL; side++) {
        clc_results_close(diff->results[side]);
        diff->results[side] = NULL;
        clc_history_close(diff->histories[side]);
        diff->histories[side] = NULL;
        clc_dictionary_free(&diff->partners[side]);
    }
    CLC_TRY(outcome);
    CLC_TRY(diff_judge_times(diff));
    CLC_TRY(diff_tell_replaced(diff));
    CLC_TRY(diff_process_endings(diff));
    for (enum side side = EXPECTED; side <= ACTUAL; side++) {
        clc_status status = diff->readers[side] ? clc_reader_damage(diff->readers[side]) : clc_ok();
        if (clc_failed(status))
            return clc_fail(status.code, "%s: %s", diff->summary->names[side], status.message);
    }
    return clc_ok();
}

static clc_status why_nothing(struct diff *diff)
{
    const char *const *names = diff->summary->names;
    uint64_t selected;
    if (diff->options->results)
        return clc_fail(CLC_NOT_FOUND, "%s, so nothing was compared",
                        count_compared(diff->summary, OF_READ_BACK) +
                                count_compared(diff->summary, OF_PRINTED)
                            ? "the rules ignore every read-back"
                        : is_narrowed(diff) ? "the app read back nothing that these launches wrote"
                                            : "the app read nothing back");
    if (diff->paired == 0) {
        CLC_TRY(clc_count_selected(diff->options->captures[EXPECTED], &diff->options->selection,
                                   &selected));
        return clc_fail(CLC_NOT_FOUND,
                        "%s and %s share no launch, so nothing was compared. Are they captures of "
                        "the same app? 'clinspect launches' lists what each holds. If the kernels "
                        "were changed on purpose, --results compares what the app got back",
                        names[EXPECTED], names[ACTUAL]);
    }
    if (diff->options->times_only)
        return clc_fail(CLC_NOT_FOUND, NO_TIMES);
    if (diff->only_timed == diff->paired)
        return clc_fail(CLC_NOT_FOUND,
                        "the memory of %s launches is never saved, so nothing was "
                        "compared. --max-slowdown X with --times-only compares their times",
                        diff->api);
    if (diff->all_ignored)
        return clc_fail(CLC_INVALID, "the rules ignore every argument, so nothing was compared");
    if (diff->without_arguments)
        return clc_fail(CLC_NOT_FOUND, "the launches use no memory, so nothing was compared");
    for (enum side side = EXPECTED; side <= ACTUAL; side++)
        if (!diff->with_memory[side])
            return clc_fail(CLC_NOT_FOUND,
                            "%s has no saved memory for these launches, so nothing was compared. "
                            "Capture them with --memory full%s",
                            names[side],
                            diff->options->max_slowdown ? ", or add --times-only" : "");
    return clc_fail(CLC_NOT_FOUND, "no launch has saved memory in both captures, so nothing was "
                                   "compared. Capture both runs with the same --kernel");
}

/* An excerpt need not hold every launch, so those that a replay failed to run would go unnoticed.
 */
static clc_status refuse_failed_replay(const struct diff *diff, enum side side)
{
    for (unsigned i = 0; i < clc_capture_process_count(diff->options->captures[side]); i++) {
        struct clc_reader *reader;
        CLC_TRY(clc_capture_process(diff->options->captures[side], i, &reader));
        if (*process_of(reader)->derived && *clc_reader_info(reader)->incomplete)
            return clc_fail(CLC_NOT_FOUND, "%s is incomplete, because %s",
                            diff->summary->names[side], clc_reader_info(reader)->incomplete);
    }
    return clc_ok();
}

static bool compared_nothing(const struct diff *diff)
{
    const struct summary *summary = diff->summary;
    const uint64_t *launches = summary->counts[OF_LAUNCH];
    if (summary->totals[FINDING_TROUBLE] > diff->left_unsaved ||
        summary->counts[OF_ENDING][FINDING_DIFFERS])
        return false;
    if (diff->options->results)
        return !diff->results_judged && !count_differences(summary);
    if (diff->options->times_only)
        return !summary->timed;
    if (launches[FINDING_SAME] + launches[FINDING_DIFFERS] >
        diff->all_ignored + diff->without_arguments)
        return false;
    /* Results will do where launches have no memory of their own to show. */
    bool unrelated = !diff->paired && launches[FINDING_MISSING] + launches[FINDING_ADDED];
    return unrelated || diff->left_unsaved ||
           (!diff->results_judged &&
            count_differences(summary) == launches[FINDING_MISSING] + launches[FINDING_ADDED]);
}

static clc_status compare(struct diff *diff)
{
    const struct clc_diff_options *options = diff->options;
    if (options->selection.kernel)
        CLC_TRY(clc_selector_parse(options->selection.kernel, &diff->selector));
    CLC_TRY(clc_require_terms(options->captures[EXPECTED], &options->selection));
    CLC_TRY(diff_processes(diff));
    for (enum side side = EXPECTED; side <= ACTUAL; side++)
        CLC_TRY(refuse_failed_replay(diff, side));
    CLC_TRY(diff_endings(diff));
    if (compared_nothing(diff))
        return why_nothing(diff);
    return options->max_slowdown && !diff->summary->timed ? clc_fail(CLC_NOT_FOUND, NO_TIMES)
                                                          : clc_ok();
}

clc_status clc_diff(const struct clc_diff_options *options, struct summary *summary)
{
    struct diff diff = {.options = options,
                        .summary = summary,
                        .progress = {.what = "Comparing", .unit = "launches"}};
    summary->times_only = options->times_only;
    for (enum side side = EXPECTED; side <= ACTUAL; side++)
        summary->names[side] = basename(clc_capture_path(options->captures[side]));
    clc_status status = compare(&diff);
    clc_progress_end(&diff.progress);
    summary->padding = clc_comparer_skipped(options->comparer)->bytes;
    changes_free(&diff.changes);
    clc_differences_free(&diff.outputs);
    clc_differences_free(&diff.inputs);
    clc_dictionary_free(&diff.times);
    clc_selector_free(diff.selector);
    return status;
}
