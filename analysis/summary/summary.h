/* What a capture holds, in brief. One thread at a time, as for the capture.
 * Start with `{.capture = capture}`. The summary owns its memory, but not the capture. */
#ifndef CLC_ANALYSIS_SUMMARY_SUMMARY_H
#define CLC_ANALYSIS_SUMMARY_SUMMARY_H

#include "analysis/launches/selection.h"
#include "analysis/timeline/names.h"
#include "analysis/timeline/totals.h"
#include "format/fault.h"

#define MOST_IN_PROGRESS 8

/* A call that never returned, or the first launch on its queue that was not seen to finish. */
struct in_progress {
    uint64_t id;
    const char *name;
    uint64_t place; /* the call's thread, or the launch's queue */
    bool replayable;
    /* The last such launch on that queue. An end is recorded only when someone looks for it, so
     * any launch up to this one may have been the one that ran. */
    uint64_t last_id;
};

struct failed_build {
    uint64_t call;
    const char *log;
    const char *error; /* one line of the log */
};

struct process_summary {
    struct clc_stream_info info; /* its `process` is the next */
    struct clc_process record;
    uint64_t saved, unfinished, failed; /* launches */
    uint64_t builds, failed_builds, binary_builds;
    struct failed_build first_failed_build;
    struct in_progress calls[MOST_IN_PROGRESS], launches[MOST_IN_PROGRESS];
    size_t call_count, launch_count;
    struct clc_fault fault;
    bool fault_replayable; /* its first suspect is one launch, which clreplay can run */
};

struct capture_summary {
    struct clc_capture *capture;
    bool for_sharing; /* its JSON has no arguments, host or paths */
    struct process_summary *processes;
    size_t process_count;
    const struct process_summary *faulty; /* the first with a fault, or else with a hang; or NULL */
    uint64_t bytes, calls, launches, savable, saved;
    uint64_t ordered; /* launches that capture made wait for another queue's */
    uint64_t binary_builds;
    struct clc_dictionary kernels;            /* totals, the longest first */
    struct clc_dictionary devices;            /* keys: the names of those that have a queue */
    struct clc_dictionary notes, unsupported; /* keys: texts, and reasons; values: counts */
    const char *damage;                       /* the first that was met, or NULL */
    const char *numbers, *numbers_json;       /* what is known of NaN and Inf, or NULL */
    bool suggests_nans;
    bool has_nan_launch; /* the one that `numbers` names */
    uint64_t nan_process, nan_launch;
    struct names names;
    struct clc_arena arena;
};

/* Damage is no failure: the summary holds what could be read. */
CLC_CHECKED clc_status summary_gather(struct capture_summary *summary,
                                      const struct clc_selection *selection);
void summary_free(struct capture_summary *summary);

/* Why the process's record is incomplete, or NULL. */
const char *summary_incomplete(const struct clc_stream_info *info);

#endif
