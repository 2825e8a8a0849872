/* Tries one candidate: builds it, checks it against the recorded outputs, and times it. These
 * functions start a runtime and run code that may crash, so call them in a worker, through
 * clc_junk_call(). */
#ifndef CLC_REPLAY_WORKBENCH_TUNE_TRIAL_H
#define CLC_REPLAY_WORKBENCH_TUNE_TRIAL_H

#include "analysis/compare/compare.h"
#include "replay/workbench/measure.h"
#include "replay/workbench/variant.h"
#include <stdio.h>

enum clc_trial_outcome {
    CLC_TRIAL_FAILED, /* the runtime refused it */
    CLC_TRIAL_BUILD_FAILED,
    CLC_TRIAL_ILLEGAL,
    CLC_TRIAL_WRONG,
    CLC_TRIAL_CRASHED,
    CLC_TRIAL_TIMED_OUT,
    CLC_TRIAL_DROPPED, /* right, but plainly slower than the best */
    CLC_TRIAL_MEASURED,
    CLC_TRIAL_OUTCOMES,
};

/* One word, as in JSON and in a results file. */
const char *clc_trial_outcome_name(enum clc_trial_outcome outcome);

struct clc_trial_request {
    struct clc_session *session;
    const struct clc_launch_view *view;
    const struct clc_edits *edits;
    struct clc_comparer *comparer;
    struct clc_measure_options measure;
    bool against_original;
};

/* Plain data, so that a worker can send it. */
struct clc_trial {
    enum clc_trial_outcome outcome;
    char device[256];
    struct clc_resources resources;
    struct clc_measurement measurement;
};

/* Fails, with the reason, unless the candidate is right. `trial` is filled in either case. */
CLC_CHECKED clc_status clc_trial_run(const struct clc_trial_request *request,
                                     struct clc_trial *trial);

struct clc_results_entry {
    const char *options; /* that make the candidate */
    enum clc_trial_outcome outcome;
    uint64_t median_ns; /* 0 unless it was right */
    const char *reason;
};

struct clc_results_file {
    const char *path;
    FILE *file;
    struct clc_buffer text;
    size_t position;
};

/* Starts the file, or reads what it has. `subject` names what is being tuned, in any bytes; a file
 * about another subject is refused and left as it is. */
CLC_CHECKED clc_status clc_results_file_open(struct clc_results_file *kept, const char *path,
                                             struct clc_bytes subject);
/* Steps through what the file held. The texts last as long as the file. */
bool clc_results_file_next(struct clc_results_file *kept, struct clc_results_entry *entry);
/* Does nothing if the file was not opened. */
CLC_CHECKED clc_status clc_results_file_add(struct clc_results_file *kept,
                                            const struct clc_results_entry *entry);
void clc_results_file_close(struct clc_results_file *kept);

#endif
