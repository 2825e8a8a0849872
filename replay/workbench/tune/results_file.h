/* Keeps a tuning run's results in a text file as they come, so that another run can go on from
 * there. Zero-initialise it; one thread at a time. */
#ifndef CLC_REPLAY_WORKBENCH_TUNE_RESULTS_FILE_H
#define CLC_REPLAY_WORKBENCH_TUNE_RESULTS_FILE_H

#include "replay/workbench/tune/trial.h"

#include <stdio.h>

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
