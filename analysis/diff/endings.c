/* Compares how two runs ended, and says where a capture does not hold all of its run. */
#include "analysis/diff/state.h"

#include <inttypes.h>
#include <string.h>

clc_status diff_trouble(struct diff *diff, clc_status failure)
{
    return diff_give_up(diff, &(struct finding){.subject = OF_CAPTURE, .kernel = ""}, failure);
}

static clc_status report_ending(struct diff *diff, const char *expected, const char *actual)
{
    return diff_report(
        diff, &(struct finding){.subject = OF_ENDING,
                                .kind = strcmp(expected, actual) ? FINDING_DIFFERS : FINDING_SAME,
                                .kernel = "",
                                .cause = CAUSE_UNKNOWN,
                                .values = {expected, actual}});
}

/* A trimmed or replayed capture speaks only for its launches, as --kernel does. */
static bool asks_about_ending(struct diff *diff)
{
    for (enum side side = EXPECTED; side <= ACTUAL; side++) {
        struct clc_reader *reader;
        if (!clc_failed(clc_capture_process(diff->options->captures[side], 0, &reader)) &&
            is_partial(reader))
            return false;
    }
    return !is_narrowed(diff);
}

/* Whether the run's ending speaks for this process too. */
static bool endings_differ(const struct diff *diff)
{
    const char *expected = clc_capture_run(diff->options->captures[EXPECTED])->ending;
    const char *actual = clc_capture_run(diff->options->captures[ACTUAL])->ending;
    return !diff->options->selection.one_process && *expected && *actual &&
           strcmp(expected, actual) != 0;
}

/* Launches that were chosen by id have been looked at, if a cut stream has them all. */
static clc_status check_window(struct diff *diff, enum side side)
{
    const struct clc_stream_info *info = clc_reader_info(diff->readers[side]);
    uint64_t next, first = info->window.first_launch;
    uint64_t end = info->stopped ? info->stop.launch + 1 : info->launch_limit;
    if (!(clc_stream_is_cut(info) || info->stopped) || diff->options->times_only ||
        !((clc_selector_next(diff->selector, 0, &next) && next < first) ||
          clc_selector_next(diff->selector, end, &next)))
        return clc_ok();
    diff->summary->doubts++;
    return diff_trouble(
        diff, clc_fail(CLC_NOT_FOUND,
                       "%s was made with %s, and lacks the rest of its "
                       "run; --kernel %" PRIu64 "-%" PRIu64 " asks only about what it holds",
                       diff->summary->names[side], info->stopped ? "--stop-on" : "--keep-last",
                       first, end - 1));
}

clc_status diff_process_endings(struct diff *diff)
{
    const char *const *names = diff->summary->names;
    uint64_t next;
    unsigned unended = 0;
    bool ended_well = true;
    for (enum side side = EXPECTED; side <= ACTUAL; side++) {
        if (!diff->readers[side])
            continue;
        const struct clc_stream_info *info = clc_reader_info(diff->readers[side]);
        const char *gap =
            info->running && !info->ended ? "its process is still running" : info->incomplete;
        unended += !info->ended;
        ended_well &=
            strcmp(clc_capture_run(diff->options->captures[side])->ending, "exited with 0") == 0;
        /* Times need no memory, but they do need every launch to be listed. Launches that were
         * chosen by id have been looked at; any others may be lost. */
        if (*gap && (!diff->options->times_only || strstr(gap, " listed")) &&
            !diff->summary->totals[FINDING_TROUBLE] &&
            clc_selector_next(diff->selector, info->launch_limit, &next))
            CLC_TRY(diff_trouble(
                diff, clc_fail(CLC_NOT_FOUND, "%s is incomplete, because %s", names[side], gap)));
        CLC_TRY(check_window(diff, side));
    }
    if (!diff->readers[EXPECTED] || !diff->readers[ACTUAL] || !unended || !asks_about_ending(diff))
        return clc_ok();
    if (unended == 2)
        return ended_well ? clc_ok()
                          : diff_trouble(diff, clc_fail(CLC_NOT_FOUND,
                                                        "both runs were cut short, so nothing "
                                                        "shows how they would have gone on"));
    static const char *const endings[] = {"never reached exit()", "reached exit()"};
    bool ended = clc_reader_info(diff->readers[EXPECTED])->ended;
    return endings_differ(diff) ? clc_ok() : report_ending(diff, endings[ended], endings[!ended]);
}

clc_status diff_endings(struct diff *diff)
{
    const struct clc_run *expected = clc_capture_run(diff->options->captures[EXPECTED]);
    const struct clc_run *actual = clc_capture_run(diff->options->captures[ACTUAL]);
    diff->process = 0;
    if (diff->options->selection.one_process)
        return clc_ok();
    for (enum side side = EXPECTED; side <= ACTUAL; side++)
        if (clc_capture_missed_process(diff->options->captures[side]))
            CLC_TRY(diff_trouble(diff, clc_fail(CLC_NOT_FOUND,
                                                "%s lacks a process that could not be recorded",
                                                diff->summary->names[side])));
    if (!*expected->ending || !*actual->ending || !asks_about_ending(diff))
        return clc_ok();
    if (expected->signalled && actual->signalled && !diff->summary->totals[FINDING_TROUBLE])
        CLC_TRY(
            diff_trouble(diff, clc_fail(CLC_NOT_FOUND, "both runs were cut short by a signal")));
    return report_ending(diff, expected->ending, actual->ending);
}
