/* One comparison of two captures, and the steps that it is made of. */
#ifndef CLDIFF_DIFF_H
#define CLDIFF_DIFF_H

#include "format/selector.h"
#include "tools/cldiff/report/report.h"
#include "tools/common/progress.h"

#include <stdio.h>

struct diff {
    const struct options *options;
    struct clc_capture *captures[2];
    struct clc_selector *selector;
    struct clc_comparison comparison;
    struct report report;
    struct clc_progress progress;
    /* The pair of processes in hand. */
    unsigned process;
    struct clc_reader *readers[2];
    bool diverged;  /* it has had a finding */
    bool offloaded; /* it has OpenMP launches */
    struct clc_dictionary times;
    /* Why nothing may have been compared. */
    uint64_t paired, of_level_zero, with_memory[2], without_arguments, all_ignored;
    /* Used again for each launch. */
    struct clc_differences outputs, inputs;
    struct changes changes;
};

/* Goes through every pair of processes. It is an error if nothing was compared. */
CLC_CHECKED clc_status diff_captures(struct diff *diff);

/* These work on the pair in hand. */
CLC_CHECKED clc_status diff_launches(struct diff *diff);
/* Where an API's kernels have no snapshots, what the host read back stands in for them. */
CLC_CHECKED clc_status diff_read_backs(struct diff *diff);
CLC_CHECKED clc_status diff_add_times(struct diff *diff, const struct clc_launch_view views[2]);
CLC_CHECKED clc_status diff_judge_times(struct diff *diff);

bool diff_selects(const struct diff *diff, const struct clc_launch_view *view);
/* Reports the outcome of a comparison that filled `diff->outputs`, or failed. */
CLC_CHECKED clc_status diff_conclude(struct diff *diff, struct finding *finding,
                                     clc_status outcome);
CLC_CHECKED clc_status diff_report(struct diff *diff, struct finding *finding);

#endif
