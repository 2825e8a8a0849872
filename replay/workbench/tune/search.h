/* Tunes one launch: feeds candidates to a worker until they, or the budget, run out. One thread at
 * a time, in a process that has started no runtime. */
#ifndef CLC_REPLAY_WORKBENCH_TUNE_SEARCH_H
#define CLC_REPLAY_WORKBENCH_TUNE_SEARCH_H

#include "base/dictionary.h"
#include "replay/workbench/tune/plan.h"
#include "replay/workbench/tune/trial.h"
#include "replay/worker/worker.h"

/* A candidate that has been tried. Its key in `results` is the options that make it. */
struct clc_tuning_result {
    struct clc_candidate *candidate; /* NULL: from the results file, and not in this space */
    enum clc_trial_outcome outcome;
    uint64_t median_ns;
    const char *reason;
    bool resumed;
};

/* Set the members down to `space`, and zero the rest. */
struct clc_tuning {
    struct clc_session_options session_options;
    struct clc_worker_options worker_options; /* without handlers */
    struct clc_comparer *comparer;
    const struct clc_edits *edits; /* that every candidate starts from */
    uint64_t runs;                 /* 0: as a trial's own budget allows */
    double budget;                 /* seconds; 0: a minute */
    bool cold;
    /* Called in the worker, where the launch as it stands does not build. */
    void (*show_build_log)(const char *kernel, const char *log);
    struct clc_reader *reader;
    struct clc_launch_view view;
    struct clc_space space;

    struct clc_point point;
    struct clc_plan plan;
    struct clc_results_file kept;
    struct clc_worker *worker;
    struct clc_session *session; /* in the worker */

    struct clc_trial start; /* the launch before any candidate's changes */
    struct clc_dictionary results;
    size_t tried, resumed;
    const struct clc_tuning_result *winner; /* NULL: no candidate was right */
    struct clc_trial confirmation;
    struct clc_arena arena, scratch;
};

/* Tries the launch as it stands, and lists the candidates. */
CLC_CHECKED clc_status clc_tuning_start(struct clc_tuning *tuning);
/* Takes results from a file, and adds new ones to it. `conditions` is what else they depend on. */
CLC_CHECKED clc_status clc_tuning_resume(struct clc_tuning *tuning, const char *path,
                                         struct clc_bytes conditions);
CLC_CHECKED clc_status clc_tuning_search(struct clc_tuning *tuning);
void clc_tuning_free(struct clc_tuning *tuning);

#endif
