/* --trace: the parts that run a whole stream of commands and present the results. */
#ifndef CLC_TOOLS_CLREPLAY_TRACE_H
#define CLC_TOOLS_CLREPLAY_TRACE_H

#include "replay/workbench/statistics.h"
#include "tools/clreplay/run.h"

struct trace_request {
    uint64_t process, step; /* step 0 starts the trace afresh */
    uint64_t wanted;        /* else it only has to run: nothing is printed, dumped or saved */
};

/* The worker's handler. */
clc_status trace_attempt_step(void *context, struct clc_bytes request, struct clc_buffer *reply);

/* Of the pass that is checked. Zero-initialise it; trace_totals_free() ends it. */
struct trace_totals {
    uint64_t commands, left_out, uploaded_bytes, read_bytes;
    uint64_t kernel_ns, recorded_kernel_ns, transfer_ns;
    uint64_t transfers[CLC_VERDICT_KINDS]; /* read-backs, and other transfers that failed */
    struct clc_buffer listed;              /* for JSON */
    struct clc_samples passes;             /* the time of each pass of --profile */
};

CLC_CHECKED clc_status trace_report_transfer(struct report *report, struct trace_totals *totals,
                                             unsigned process, const struct clc_step *step,
                                             const struct outcome *outcome);
CLC_CHECKED clc_status trace_report_totals(struct report *report,
                                           const struct trace_totals *totals);
void trace_totals_free(struct trace_totals *totals);

#endif
