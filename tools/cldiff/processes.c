/* Pairs the processes of two captures, and says why if they have nothing to compare. */
#include "tools/cldiff/diff.h"
#include "tools/cldiff/lineup.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define NO_PARTNER UINT_MAX

/* Processes that start together get their numbers by a race, so other signs come first. */
enum sign {
    SAME_RANK,
    SAME_COMMAND_AND_START,
    SAME_COMMAND,
    SAME_START, /* a capture that a tool made has no command */
    SAME_SHAPE,
    SAME_NUMBER,
    ANY,
};

struct processes {
    unsigned count;
    struct process {
        struct clc_reader *reader; /* NULL where it launched nothing, and moved no data */
        uint64_t first;            /* its first launch */
        struct signature start;    /* of that */
        unsigned partner;
    } * items;
};

static bool same_command(const struct clc_process *a, const struct clc_process *b)
{
    bool same =
        a->argument_count && a->argument_count == b->argument_count && !*a->rank && !*b->rank;
    for (size_t i = 0; same && i < a->argument_count; i++)
        same = strcmp(a->arguments[i], b->arguments[i]) == 0;
    return same;
}

static struct signature sign_at(struct clc_reader *reader, uint64_t id)
{
    struct clc_launch_view view = {0};
    struct signature signature = {0};
    if (!clc_failed(clc_launch_load(reader, id, &view)))
        sign_launch(&view, view.kernel.name, &signature);
    clc_launch_free(&view);
    return signature;
}

/* An excerpt starts later, so the other process is looked at there. */
static bool same_start(const struct process *mine, const struct process *theirs,
                       enum likeness likeness)
{
    const struct process *early = mine->first < theirs->first ? mine : theirs,
                         *late = early == mine ? theirs : mine;
    struct signature other =
        early->first == late->first ? early->start : sign_at(early->reader, late->first);
    return other.hashes[likeness] && other.hashes[likeness] == late->start.hashes[likeness];
}

static bool fits(enum sign sign, const struct process *mine, const struct process *theirs)
{
    const struct clc_stream_info *a = clc_reader_info(mine->reader),
                                 *b = clc_reader_info(theirs->reader);
    switch (sign) {
    case SAME_RANK:
        return *a->process->rank && strcmp(a->process->rank, b->process->rank) == 0;
    case SAME_COMMAND_AND_START:
        return same_command(a->process, b->process) && same_start(mine, theirs, BY_DEFINED_INPUTS);
    case SAME_COMMAND:
        return same_command(a->process, b->process);
    case SAME_START:
        return same_start(mine, theirs, BY_DEFINED_INPUTS);
    case SAME_SHAPE:
        return same_start(mine, theirs, BY_SHAPE);
    default:
        return sign == ANY || a->number == b->number;
    }
}

static clc_status list_processes(struct clc_capture *capture, struct processes *list)
{
    unsigned first;
    CLC_TRY(clc_select_processes(capture, &(struct clc_selection){0}, &first, &list->count));
    if (!(list->items = calloc(list->count, sizeof *list->items)))
        return clc_no_memory();
    for (unsigned i = 0; i < list->count; i++) {
        struct clc_reader *reader;
        CLC_TRY(clc_capture_process(capture, i, &reader));
        if (clc_reader_info(reader)->launches == 0)
            CLC_TRY(clc_reader_damage(reader));
        uint64_t id;
        bool worked = clc_reader_info(reader)->launches ||
                      clc_reader_next_id(reader, CLC_RECORD_HOST_DATA, 0, &id) ||
                      clc_reader_next_id(reader, CLC_RECORD_RESULT, 0, &id);
        list->items[i] = (struct process){.reader = worked ? reader : NULL, .partner = NO_PARTNER};
        if (clc_reader_next_id(reader, CLC_RECORD_LAUNCH, 0, &list->items[i].first))
            list->items[i].start = sign_at(reader, list->items[i].first);
    }
    return clc_ok();
}

static bool has_launches(const struct process *process)
{
    return clc_reader_info(process->reader)->launches > 0;
}

static void pair_by(enum sign sign, bool launching, struct processes lists[2])
{
    for (unsigned i = 0; i < lists[EXPECTED].count; i++) {
        struct process *mine = &lists[EXPECTED].items[i];
        for (unsigned step = 0;
             mine->reader && mine->partner == NO_PARTNER && step < lists[ACTUAL].count; step++) {
            unsigned j = (i + step) % lists[ACTUAL].count;
            struct process *theirs = &lists[ACTUAL].items[j];
            if (theirs->reader && theirs->partner == NO_PARTNER && fits(sign, mine, theirs) &&
                (!launching || (has_launches(mine) && has_launches(theirs)))) {
                mine->partner = j;
                theirs->partner = i;
            }
        }
    }
}

/* A stream of a capture, to tell what kind of capture it is. */
static struct clc_reader *any_stream(const struct diff *diff, enum side side)
{
    struct clc_reader *reader = diff->readers[side];
    if (!reader)
        clc_ignore(clc_capture_process(diff->captures[side], 0, &reader));
    return reader;
}

static bool has_no_memory(const struct clc_reader *reader)
{
    return reader && process_of(reader)->memory_mode == CLC_MEMORY_NONE;
}

static clc_status diff_results(struct diff *diff)
{
    const char *const *names = diff->report.summary.names;
    for (enum side side = EXPECTED; side <= ACTUAL; side++) {
        struct clc_reader *reader = any_stream(diff, side);
        if (diff->options->results && (is_partial(reader) || has_no_memory(reader)))
            return clc_fail(CLC_NOT_FOUND, "%s does not hold what the app read back. %s",
                            names[side],
                            is_partial(reader) ? "Use a whole capture, or 'clinspect trim --golden'"
                                               : "Capture it with --memory full");
        if (has_no_memory(reader) || (!diff->readers[side] && is_partial(reader)))
            return clc_ok();
    }
    for (enum side side = EXPECTED; side <= ACTUAL; side++)
        if (diff->readers[side])
            CLC_TRY(clc_results_open(diff->readers[side], &diff->results[side]));
    CLC_TRY(diff_read_backs(diff));
    return diff_printed(diff);
}

static clc_status diff_pair(struct diff *diff, unsigned number, struct clc_reader *expected,
                            struct clc_reader *actual)
{
    diff->process = number;
    diff->readers[EXPECTED] = expected;
    diff->readers[ACTUAL] = actual;
    diff->diverged = false;
    /* An excerpt may have left out all of a process's launches. */
    bool left_out =
        (!expected || !actual) && is_excerpt(any_stream(diff, expected ? ACTUAL : EXPECTED));
    clc_status outcome = diff->options->results || left_out ? clc_ok() : diff_launches(diff);
    /* The launches of a process that only one run has say all that there is to say. */
    if (!clc_failed(outcome) && !diff->options->times_only &&
        ((expected && actual) || !diff->diverged))
        outcome = diff_results(diff);
    for (enum side side = EXPECTED; side <= ACTUAL; side++) {
        clc_results_close(diff->results[side]);
        diff->results[side] = NULL;
        clc_dictionary_free(&diff->partners[side]);
    }
    CLC_TRY(outcome);
    CLC_TRY(diff_judge_times(diff));
    CLC_TRY(diff_process_endings(diff));
    for (enum side side = EXPECTED; side <= ACTUAL; side++) {
        clc_status status = diff->readers[side] ? clc_reader_damage(diff->readers[side]) : clc_ok();
        if (clc_failed(status))
            return clc_fail(status.code, "%s: %s", diff->report.summary.names[side],
                            status.message);
    }
    return clc_ok();
}

static clc_status diff_pairs(struct diff *diff, struct processes lists[2])
{
    const struct clc_selection *selection = &diff->options->selection;
    unsigned first, end;
    CLC_TRY(clc_select_processes(diff->captures[EXPECTED], selection, &first, &end));
    for (int launching = 1; launching >= 0; launching--)
        for (enum sign sign = SAME_RANK; sign <= ANY; sign++)
            pair_by(sign, launching, lists);
    for (unsigned i = first; i < end; i++)
        if (lists[EXPECTED].items[i].reader)
            diff->progress.total += clc_reader_info(lists[EXPECTED].items[i].reader)->launches;

    for (unsigned i = first; i < end; i++) {
        const struct process *process = &lists[EXPECTED].items[i];
        if (process->partner != NO_PARTNER)
            CLC_TRY(
                diff_pair(diff, i, process->reader, lists[ACTUAL].items[process->partner].reader));
        else if (process->reader)
            CLC_TRY(diff_pair(diff, i, process->reader, NULL));
    }
    if (selection->one_process)
        return clc_ok();
    for (unsigned i = 0; i < lists[ACTUAL].count; i++)
        if (lists[ACTUAL].items[i].reader && lists[ACTUAL].items[i].partner == NO_PARTNER)
            CLC_TRY(diff_pair(diff, i, NULL, lists[ACTUAL].items[i].reader));
    return clc_ok();
}

static clc_status why_nothing(struct diff *diff)
{
    const char *const *names = diff->report.summary.names;
    uint64_t selected;
    if (diff->options->results)
        return clc_fail(CLC_NOT_FOUND, "%s, so nothing was compared",
                        count_results(&diff->report.summary) ? "the rules ignore every read-back"
                        : is_narrowed(diff) ? "the app read back nothing that these launches wrote"
                                            : "the app read nothing back");
    if (diff->paired == 0) {
        CLC_TRY(clc_count_selected(diff->captures[EXPECTED], &diff->options->selection, &selected));
        return clc_fail(CLC_NOT_FOUND,
                        "%s and %s share no launch, so nothing was compared. Are they captures of "
                        "the same app? 'clinspect launches' lists what each holds. If the kernels "
                        "were changed on purpose, --results compares what the app got back",
                        names[EXPECTED], names[ACTUAL]);
    }
    if (diff->options->times_only)
        return clc_fail(CLC_NOT_FOUND, "no launch has a device time in both captures");
    if (diff->of_level_zero == diff->paired)
        return clc_fail(CLC_NOT_FOUND,
                        "the memory of Level Zero launches is never saved, so nothing was "
                        "compared. --max-slowdown X with --times-only compares their times");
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
    for (unsigned i = 0; i < clc_capture_process_count(diff->captures[side]); i++) {
        struct clc_reader *reader;
        CLC_TRY(clc_capture_process(diff->captures[side], i, &reader));
        if (*process_of(reader)->derived && *clc_reader_info(reader)->incomplete)
            return clc_fail(CLC_NOT_FOUND, "%s is incomplete, because %s",
                            diff->report.summary.names[side], clc_reader_info(reader)->incomplete);
    }
    return clc_ok();
}

static bool compared_nothing(const struct diff *diff)
{
    const struct summary *summary = &diff->report.summary;
    const uint64_t *launches = summary->counts[OF_LAUNCH];
    if (count_troubles(summary) > diff->left_unsaved || summary->counts[OF_ENDING][FINDING_DIFFERS])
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

clc_status diff_captures(struct diff *diff)
{
    struct processes lists[2] = {0};
    clc_status status;
    CLC_TRY_CLEANUP(list_processes(diff->captures[EXPECTED], &lists[EXPECTED]));
    CLC_TRY_CLEANUP(list_processes(diff->captures[ACTUAL], &lists[ACTUAL]));
    CLC_TRY_CLEANUP(diff_pairs(diff, lists));
    for (enum side side = EXPECTED; side <= ACTUAL; side++)
        CLC_TRY_CLEANUP(refuse_failed_replay(diff, side));
    CLC_TRY_CLEANUP(diff_endings(diff));
    if (compared_nothing(diff))
        status = why_nothing(diff);
cleanup:
    free(lists[EXPECTED].items);
    free(lists[ACTUAL].items);
    return status;
}
