/* Pairs the processes of two captures. */
#include "analysis/diff/signature.h"
#include "analysis/diff/state.h"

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
        bool worked = clc_reader_info(reader)->launches ||
                      clc_reader_count(reader, CLC_RECORD_HOST_DATA) ||
                      clc_reader_count(reader, CLC_RECORD_RESULT);
        list->items[i] = (struct process){.reader = worked ? reader : NULL, .partner = NO_PARTNER};
        if (clc_reader_next_id(reader, CLC_RECORD_LAUNCH, 0, &list->items[i].first))
            list->items[i].start = sign_at(reader, list->items[i].first);
    }
    return clc_ok();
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
                (!launching || (clc_reader_info(mine->reader)->launches &&
                                clc_reader_info(theirs->reader)->launches))) {
                mine->partner = j;
                theirs->partner = i;
            }
        }
    }
}

static clc_status diff_pairs(struct diff *diff, struct processes lists[2])
{
    const struct clc_selection *selection = &diff->options->selection;
    unsigned first, end;
    CLC_TRY(clc_select_processes(diff->options->captures[EXPECTED], selection, &first, &end));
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

clc_status diff_processes(struct diff *diff)
{
    struct processes lists[2] = {0};
    clc_status status;
    CLC_TRY_CLEANUP(list_processes(diff->options->captures[EXPECTED], &lists[EXPECTED]));
    CLC_TRY_CLEANUP(list_processes(diff->options->captures[ACTUAL], &lists[ACTUAL]));
    status = diff_pairs(diff, lists);
cleanup:
    free(lists[EXPECTED].items);
    free(lists[ACTUAL].items);
    return status;
}
