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
    SAME_NUMBER,
    ANY,
};

struct processes {
    unsigned count;
    struct process {
        struct clc_reader *reader; /* NULL where it launched nothing */
        uint64_t start;            /* a hash of its first launch; 0 in an excerpt */
        unsigned partner;
    } * items;
};

static bool same_command(const struct clc_process *a, const struct clc_process *b)
{
    bool same = a->argument_count == b->argument_count && !*a->rank && !*b->rank;
    for (size_t i = 0; same && i < a->argument_count; i++)
        same = strcmp(a->arguments[i], b->arguments[i]) == 0;
    return same;
}

static bool fits(enum sign sign, const struct process *mine, const struct process *theirs)
{
    const struct clc_stream_info *a = clc_reader_info(mine->reader),
                                 *b = clc_reader_info(theirs->reader);
    if (sign == SAME_COMMAND_AND_START)
        return mine->start && mine->start == theirs->start && same_command(a->process, b->process);
    if (sign == SAME_RANK)
        return *a->process->rank && strcmp(a->process->rank, b->process->rank) == 0;
    if (sign == SAME_COMMAND)
        return same_command(a->process, b->process);
    return sign == ANY || a->number == b->number;
}

static uint64_t start_of(struct clc_reader *reader)
{
    struct clc_launch_view view = {0};
    struct signature signature = {0};
    if (!is_excerpt(reader) && !clc_failed(clc_launch_load(reader, 0, &view)))
        sign_launch(&view, &signature);
    clc_launch_free(&view);
    return signature.hashes[BY_DEFINED_INPUTS];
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
        list->items[i] = (struct process){clc_reader_info(reader)->launches ? reader : NULL,
                                          start_of(reader), NO_PARTNER};
    }
    return clc_ok();
}

static void pair_by(enum sign sign, struct processes lists[2])
{
    for (unsigned i = 0; i < lists[EXPECTED].count; i++) {
        struct process *mine = &lists[EXPECTED].items[i];
        for (unsigned step = 0;
             mine->reader && mine->partner == NO_PARTNER && step < lists[ACTUAL].count; step++) {
            unsigned j = (i + step) % lists[ACTUAL].count;
            struct process *theirs = &lists[ACTUAL].items[j];
            if (theirs->reader && theirs->partner == NO_PARTNER && fits(sign, mine, theirs)) {
                mine->partner = j;
                theirs->partner = i;
            }
        }
    }
}

static clc_status diff_pair(struct diff *diff, unsigned number, struct clc_reader *expected,
                            struct clc_reader *actual)
{
    diff->process = number;
    diff->readers[EXPECTED] = expected;
    diff->readers[ACTUAL] = actual;
    diff->diverged = diff->offloaded = false;
    CLC_TRY(diff_launches(diff));
    if (diff->offloaded)
        CLC_TRY(diff_read_backs(diff));
    CLC_TRY(diff_judge_times(diff));
    for (enum side side = EXPECTED; side <= ACTUAL; side++) {
        clc_status status = diff->readers[side] ? clc_reader_damage(diff->readers[side]) : clc_ok();
        if (clc_failed(status))
            return clc_fail(status.code, "%s: %s", diff->report.summary.paths[side],
                            status.message);
    }
    return clc_ok();
}

static bool has_excerpt(const struct processes *list)
{
    for (unsigned i = 0; i < list->count; i++)
        if (is_excerpt(list->items[i].reader))
            return true;
    return false;
}

static clc_status diff_pairs(struct diff *diff, struct processes lists[2])
{
    const struct clc_selection *selection = &diff->options->selection;
    unsigned first, end;
    CLC_TRY(clc_select_processes(diff->captures[EXPECTED], selection, &first, &end));
    for (enum sign sign = SAME_RANK; sign <= ANY; sign++)
        pair_by(sign, lists);
    for (unsigned i = first; i < end; i++)
        if (lists[EXPECTED].items[i].reader)
            diff->progress.total += clc_reader_info(lists[EXPECTED].items[i].reader)->launches;

    for (unsigned i = first; i < end; i++) {
        const struct process *process = &lists[EXPECTED].items[i];
        if (process->partner != NO_PARTNER)
            CLC_TRY(
                diff_pair(diff, i, process->reader, lists[ACTUAL].items[process->partner].reader));
        else if (process->reader && !has_excerpt(&lists[ACTUAL]))
            CLC_TRY(diff_pair(diff, i, process->reader, NULL));
    }
    if (selection->one_process || has_excerpt(&lists[EXPECTED]))
        return clc_ok();
    for (unsigned i = 0; i < lists[ACTUAL].count; i++)
        if (lists[ACTUAL].items[i].reader && lists[ACTUAL].items[i].partner == NO_PARTNER)
            CLC_TRY(diff_pair(diff, i, NULL, lists[ACTUAL].items[i].reader));
    return clc_ok();
}

static clc_status why_nothing(struct diff *diff)
{
    const char *const *paths = diff->report.summary.paths;
    uint64_t selected;
    if (diff->paired == 0) {
        CLC_TRY(clc_count_selected(diff->captures[EXPECTED], &diff->options->selection, &selected));
        return clc_fail(CLC_NOT_FOUND,
                        "%s and %s share no launch, so nothing was compared. Are they captures of "
                        "the same app? 'clinspect launches' lists what each holds",
                        paths[EXPECTED], paths[ACTUAL]);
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
                            paths[side],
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
        if (is_excerpt(reader) && *clc_reader_info(reader)->incomplete)
            return clc_fail(CLC_NOT_FOUND, "%s is incomplete, because %s",
                            diff->report.summary.paths[side], clc_reader_info(reader)->incomplete);
    }
    return clc_ok();
}

clc_status diff_captures(struct diff *diff)
{
    struct processes lists[2] = {0};
    const struct summary *summary = &diff->report.summary;
    clc_status status;
    CLC_TRY_CLEANUP(list_processes(diff->captures[EXPECTED], &lists[EXPECTED]));
    CLC_TRY_CLEANUP(list_processes(diff->captures[ACTUAL], &lists[ACTUAL]));
    CLC_TRY_CLEANUP(diff_pairs(diff, lists));
    for (enum side side = EXPECTED; side <= ACTUAL; side++)
        CLC_TRY_CLEANUP(refuse_failed_replay(diff, side));
    bool empty = diff->options->times_only
                     ? summary->timed == 0
                     : summary->compared == diff->all_ignored + diff->without_arguments;
    if (empty && !summary->kinds[FINDING_TROUBLE])
        status = why_nothing(diff);
cleanup:
    free(lists[EXPECTED].items);
    free(lists[ACTUAL].items);
    return status;
}
