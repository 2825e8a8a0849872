/* A golden's results.txt: a line for each output, so that a diff shows which results moved.
 * One thread at a time. */
#ifndef CLC_ANALYSIS_TRIM_RESULTS_FILE_H
#define CLC_ANALYSIS_TRIM_RESULTS_FILE_H

#include "base/dictionary.h"
#include "base/status.h"

/* Adds it to a finished capture. */
CLC_CHECKED clc_status clc_golden_write_results(const char *golden);
/* Adds `step` to the int64_t that `lines` has for each line. A file that is missing has none. */
void clc_golden_count_results(const char *golden, int step, struct clc_dictionary *lines);
/* Whether a line is about what the app read back, or how it ended. */
bool clc_golden_result_is_apps(const char *line);

#endif
