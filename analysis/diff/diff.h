/* Compares two captures: their launches, what the app got back, and how it ended.
 * One thread at a time. */
#ifndef CLC_ANALYSIS_DIFF_DIFF_H
#define CLC_ANALYSIS_DIFF_DIFF_H

#include "analysis/diff/finding.h"
#include "analysis/launches/selection.h"

struct clc_diff_options {
    struct clc_capture *captures[2];
    struct clc_selection selection;
    bool results, times_only; /* compare only those */
    double max_slowdown;      /* 0: times are not compared */
    /* The comparer, and what it was made of. */
    struct clc_comparer *comparer;
    struct clc_tolerance tolerance;
    struct clc_rules *rules;
    struct clc_suggestion *suggestion; /* optional: it learns how the runs differ */
    /* Gets every finding as it comes, also those that agree. */
    clc_status (*report)(const struct finding *finding, void *context);
    void *context;
};

/* Adds to `summary`, also where it fails. It is an error if nothing was compared. */
CLC_CHECKED clc_status clc_diff(const struct clc_diff_options *options, struct summary *summary);

#endif
