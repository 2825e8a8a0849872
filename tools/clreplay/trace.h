/* --trace: the parts that run a whole stream of commands and present the results. */
#ifndef CLC_TOOLS_CLREPLAY_TRACE_H
#define CLC_TOOLS_CLREPLAY_TRACE_H

#include "replay/workbench/statistics.h"
#include "tools/clreplay/run.h"

struct trace_request {
    uint64_t process, step; /* step 0 starts the trace afresh */
    uint64_t wanted;        /* else it only has to run: nothing is printed, dumped or saved */
    const struct clc_edits *edits; /* or NULL; the worker has them at the same address */
    bool will_time;                /* timed runs are to follow */
    bool timed; /* this is one, of the steps before `step`; the reply is a struct clc_trace_time */
};

/* The worker's handler. An outcome's workbench part is one byte, of the step's doubts. */
clc_status trace_attempt_step(void *context, struct clc_bytes request, struct clc_buffer *reply);

/* What became of the user's edits. A call is 0 where there is none. */
struct trace_edits {
    uint64_t launches;
    uint64_t changed_read; /* the process's first read-back that they changed */
    bool went_on;          /* the app gave the device something after that */
    /* The first such read-back of all, and the first command before which the host wrote to what
     * they had changed. */
    uint64_t host_read, host_wrote;
    uint64_t last_read;
    enum clc_verdict_kind last_verdict;
};

/* Of the pass that is checked. Zero-initialise it; trace_totals_free() ends it. */
struct trace_totals {
    uint64_t commands, left_out, uploaded_bytes, read_bytes;
    uint64_t kernel_ns, recorded_kernel_ns, transfer_ns;
    uint64_t transfers[CLC_VERDICT_KINDS]; /* read-backs, and other transfers that failed */
    struct trace_edits edits;
    struct clc_buffer listed;  /* for JSON */
    struct clc_samples passes; /* the time of each pass of --profile */
    uint64_t queues;           /* that those used */
    bool unsteady;             /* one of them read other bytes */
};

CLC_CHECKED clc_status trace_report_transfer(struct report *report, struct trace_totals *totals,
                                             unsigned process, const struct clc_step *step,
                                             const struct outcome *outcome);
CLC_CHECKED clc_status trace_report_totals(struct report *report,
                                           const struct trace_totals *totals);
void trace_totals_free(struct trace_totals *totals);

#endif
