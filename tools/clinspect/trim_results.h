/* A golden's results.txt: a line for each output, so that a diff shows which results moved. */
#ifndef CLC_TOOLS_CLINSPECT_TRIM_RESULTS_H
#define CLC_TOOLS_CLINSPECT_TRIM_RESULTS_H

#include "tools/common/output.h"

/* Adds it to the finished capture in the output's temporary directory. */
CLC_CHECKED clc_status results_write(const struct clc_output *golden);
/* Prints the lines that committing the output would take from it, and those that it would add. */
void results_print_changes(const struct clc_output *golden, const char *path);

#endif
