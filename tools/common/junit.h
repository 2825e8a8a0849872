/* Writes test results as JUnit XML, in constant memory. Zero-initialise it, and always end it with
 * clc_junit_close(). For the main thread. */
#ifndef CLC_TOOLS_COMMON_JUNIT_H
#define CLC_TOOLS_COMMON_JUNIT_H

#include "tools/common/output.h"

#include <stdint.h>

enum clc_junit_result {
    CLC_JUNIT_PASSED,
    CLC_JUNIT_FAILED,  /* the results differ */
    CLC_JUNIT_ERROR,   /* it could not be run or read */
    CLC_JUNIT_SKIPPED, /* there was nothing to compare with */
};

struct clc_junit {
    const char *suite;
    struct clc_output output;
    FILE *cases; /* held back, because the totals come first */
    uint64_t counts[CLC_JUNIT_SKIPPED + 1], total_ns;
};

struct clc_junit_case {
    const char *kernel; /* the case's class, under the suite */
    const char *name;   /* NULL: "launch ID", and the process unless that is 0 */
    unsigned process;
    uint64_t id, duration_ns;
    enum clc_junit_result result;
    const char *message, *details; /* one line, and any number; either may be NULL */
};

/* Call it first in main(). A report that `--junit` names is replaced by one that says that the run
 * did not finish, so that no failure or signal can leave the last run's results there. */
void clc_junit_begin(int argc, char **argv, const char *suite);
/* For a run that failed: unless its results were written, the report says why. */
void clc_junit_abandon(const char *message);

/* With a NULL path, this and the other functions do nothing. */
CLC_CHECKED clc_status clc_junit_open(struct clc_junit *junit, const char *path, const char *suite);
void clc_junit_add(struct clc_junit *junit, const struct clc_junit_case *test);
/* Writes the file. A failed `outcome` of the whole run becomes one more case, so that a run that
 * stopped early cannot look like one that passed. Returns that failure, or else its own. */
CLC_CHECKED clc_status clc_junit_commit(struct clc_junit *junit, clc_status outcome);
void clc_junit_close(struct clc_junit *junit);

#endif
