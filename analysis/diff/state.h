/* One comparison of two captures, and the steps that it is made of. */
#ifndef CLC_ANALYSIS_DIFF_STATE_H
#define CLC_ANALYSIS_DIFF_STATE_H

#include "analysis/diff/diff.h"
#include "analysis/history/history.h"
#include "analysis/history/results.h"
#include "base/text/progress.h"
#include "base/text/selector.h"

#include <stdio.h>
#include <string.h>

/* The launch of the other run that a selected launch was lined up with. */
struct partner {
    uint64_t id;
    bool saved; /* both were */
};

struct diff {
    const struct clc_diff_options *options;
    struct clc_selector *selector;
    struct summary *summary;
    struct clc_progress progress;
    /* The pair of processes in hand. Where one is missing, so are its reader and its results. */
    unsigned process;
    struct clc_reader *readers[2];
    struct clc_results *results[2];
    struct clc_history *histories[2]; /* opened once a launch in a pool differs */
    bool diverged;                    /* it has had a finding */
    bool plain;                       /* every launch has been seen to be; see clc_results_open() */
    bool recounted;                   /* a kernel of an excerpt runs another number of times */
    struct clc_dictionary times;
    struct clc_dictionary partners[2]; /* by id; only of launches whose results may ask for it */
    /* Why nothing may have been compared. */
    uint64_t paired, only_timed, with_memory[2], without_arguments, all_ignored, left_unsaved;
    const char *api;         /* of the last pair */
    uint64_t results_judged; /* those that the rules did not ignore */
    /* Used again for each launch. */
    struct clc_differences outputs, inputs;
    struct changes changes;
    struct input_source sources[MOST_SOURCES];
    uint64_t traced; /* launches that have had them */
};

/* Pairs the processes, and hands each pair to diff_pair(). One of a pair may be NULL. */
CLC_CHECKED clc_status diff_processes(struct diff *diff);
CLC_CHECKED clc_status diff_pair(struct diff *diff, unsigned number, struct clc_reader *expected,
                                 struct clc_reader *actual);
/* How the runs ended, and whether the captures hold all of them. */
CLC_CHECKED clc_status diff_endings(struct diff *diff);

/* These work on the pair in hand. */
CLC_CHECKED clc_status diff_launches(struct diff *diff);
/* Gives the finding its `sources`. */
CLC_CHECKED clc_status diff_trace_inputs(struct diff *diff, struct finding *finding);
CLC_CHECKED clc_status diff_read_backs(struct diff *diff);
CLC_CHECKED clc_status diff_printed(struct diff *diff);
CLC_CHECKED clc_status diff_process_endings(struct diff *diff);
CLC_CHECKED clc_status diff_add_times(struct diff *diff, const struct clc_launch_view views[2]);
CLC_CHECKED clc_status diff_judge_times(struct diff *diff);
CLC_CHECKED clc_status diff_tell_replaced(const struct diff *diff);
/* Fails if two launches may have printed different things that a capture did not record. */
CLC_CHECKED clc_status diff_check_unheard(struct diff *diff, const struct clc_launch_view views[2]);

/* Whether --kernel or --range asks about only some launches. */
static inline bool is_narrowed(const struct diff *diff)
{
    return diff->selector || diff->options->selection.range;
}

static inline const struct clc_process *process_of(const struct clc_reader *reader)
{
    return clc_reader_info(reader)->process;
}

/* Whether a tool made this stream, and kept only what belongs to its launches. */
static inline bool is_partial(const struct clc_reader *reader)
{
    return reader && *process_of(reader)->derived && !process_of(reader)->keeps_results;
}

/* Whether it has only hashes of what its launches did not write, which no tolerance can use. */
static inline bool is_plain_trim(const struct clc_reader *reader)
{
    return reader && strcmp(process_of(reader)->derived, "trim") == 0;
}

static inline const struct partner *partner_of(const struct diff *diff, enum side side, uint64_t id)
{
    return clc_dictionary_find(&diff->partners[side], &id, sizeof id);
}

/* A stream of a capture, to tell what kind of capture it is. */
struct clc_reader *any_stream(const struct diff *diff, enum side side);
bool diff_selects(const struct diff *diff, const struct clc_launch_view *view);
CLC_CHECKED clc_status diff_report(struct diff *diff, struct finding *finding);
/* Reports that a failure kept something from being compared. The system's failures are returned. */
CLC_CHECKED clc_status diff_give_up(struct diff *diff, const struct finding *finding,
                                    clc_status failure);
/* The same, for a failure that concerns a capture as a whole. */
CLC_CHECKED clc_status diff_trouble(struct diff *diff, clc_status failure);

#endif
