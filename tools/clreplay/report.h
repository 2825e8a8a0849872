/* Presents outcomes as text, JSON and JUnit, and turns them into the exit code. */
#ifndef CLC_TOOLS_CLREPLAY_REPORT_H
#define CLC_TOOLS_CLREPLAY_REPORT_H

#include "tools/clreplay/workbench.h"
#include "tools/common/junit.h"

/* Start with `{.clreplay = clreplay}`, and a workbench where there is one. */
struct report {
    struct clreplay *clreplay;
    struct workbench *workbench;
    struct clc_json json;
    struct clc_junit junit;
    bool started, unexplained, varies, crashed;
    bool has_cuda; /* which has other tools */
    uint64_t counts[CLC_VERDICT_KINDS], slower, unseen, flagged;
    struct clc_buffer device, build_log; /* the latest that were shown */
    struct clc_buffer text;
};

/* Around the whole command, so that a failure at any point is in the JSON and the JUnit file. */
void report_begin(int argc, char **argv);
void report_begin_again(void);
void report_failure(const char *message);

CLC_CHECKED clc_status report_open(struct report *report);
/* `view` may be brief. */
CLC_CHECKED clc_status report_launch(struct report *report, unsigned process,
                                     const struct clc_launch_view *view,
                                     const struct outcome *outcome);
/* Ends the list of launches. Returns the JSON writer, for more members of the top object, or NULL
 * where the report is text. */
struct clc_json *report_end_launches(struct report *report);
/* For a run with no verdict but `unchecked`, or with no launch. Fails without --allow-empty,
 * and with it too where the selected launches have no saved memory. */
CLC_CHECKED clc_status report_nothing_compared(const struct report *report, uint64_t selected,
                                               uint64_t unchecked);
/* Frees the report. `status` is that of the whole run; it is returned, or else a later failure. */
CLC_CHECKED clc_status report_close(struct report *report, clc_status status);

/* The pieces of a launch's report, for other things that are checked as launches are. */
void report_verdict(struct report *report, const char *subject, const struct outcome *outcome);
void report_json_verdict(struct clc_json *json, const struct outcome *outcome);
/* A case that comes with a message fails, even where its outputs match. */
void report_junit_case(struct report *report, struct clc_junit_case *test,
                       const struct outcome *outcome);
/* On stderr. Of a long log, it shows some lines from the first error on. */
void report_build_log(const char *kernel, const char *log);
void report_raise_exit(struct report *report, const struct outcome *outcome);

/* Prints "3 launches: 2 match, 1 differs" without a newline. False, and nothing, where all are 0.
 */
bool report_counts(const char *one, const char *many, const uint64_t counts[CLC_VERDICT_KINDS]);

#endif
