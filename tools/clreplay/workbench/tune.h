/* A tuning run, as the search leaves it for the report. */
#ifndef CLC_TOOLS_CLREPLAY_WORKBENCH_TUNE_H
#define CLC_TOOLS_CLREPLAY_WORKBENCH_TUNE_H

#include "replay/workbench/tune/journal.h"
#include "replay/workbench/tune/plan.h"
#include "tools/clreplay/workbench/state.h"

/* A candidate that has been tried. Its key in `results` is the options that make it. */
struct tune_result {
    struct clc_candidate *candidate; /* NULL: from the journal, and not in this space */
    enum clc_trial_outcome outcome;
    uint64_t median_ns;
    const char *reason;
    bool resumed;
};

struct tuning {
    struct workbench *workbench;
    struct clc_reader *reader;
    struct clc_launch_view view;
    struct clc_space space;
    struct clc_point point;
    struct clc_plan plan;
    struct clc_journal journal;
    struct clc_worker *worker;
    struct clc_session *session; /* in the worker */

    struct clc_trial start; /* the launch before any candidate's changes */
    struct clc_dictionary results;
    size_t tried, resumed;
    const struct tune_result *winner; /* NULL: no candidate was right */
    struct clc_trial confirmation;
    struct clc_arena arena, scratch;
};

/* Appends the options that say where the launch runs and how close its outputs must be. */
void tune_common_options(const struct workbench_setup *setup, struct clc_buffer *out);
CLC_CHECKED clc_status tune_report(struct tuning *tuning);

#endif
