/* Says whether a job that has run gave the recorded outputs. One thread at a time. */
#ifndef CLC_REPLAY_ENGINE_VERDICT_H
#define CLC_REPLAY_ENGINE_VERDICT_H

#include "analysis/compare/compare.h"
#include "replay/engine/job.h"

enum clc_verdict_kind {
    CLC_VERDICT_MATCH,
    CLC_VERDICT_DIFFERS,
    CLC_VERDICT_UNCHECKED, /* it ran, but there was nothing to compare with */
    CLC_VERDICT_FAILED,    /* from clc_job_check(): it differs, but that proves nothing */
    CLC_VERDICT_KINDS,
};

/* What a second run said of a launch that differs. */
enum clc_repeat {
    CLC_REPEAT_NOT_RUN,
    CLC_REPEAT_SAME,       /* it gave the outputs of the first run */
    CLC_REPEAT_VARIES,     /* it differs from itself */
    CLC_REPEAT_DOWNSTREAM, /* not run again: in a trace, its inputs were not the recorded ones */
};

/* Zero-initialise it. It may be filled again and again; clc_verdict_free() ends it. */
struct clc_verdict {
    enum clc_verdict_kind kind;
    const char
        *reason; /* may be NULL for the first two kinds; it lasts as long as the job's view */
    bool unseen; /* unchecked, although it has a result that could be wrong */
    struct clc_differences differences;
    enum clc_repeat repeat;
    unsigned checks;        /* of a changed launch: see replay/workbench/junk.h */
    struct clc_buffer text; /* private */
};

CLC_CHECKED clc_status clc_job_check(struct clc_job *job, struct clc_comparer *comparer,
                                     struct clc_verdict *verdict);
/* Where `job` differs, restores and runs `again`, silently, and sets `verdict->repeat`; or makes it
 * a failure, if the outputs follow its buffers' addresses. `again` is the job itself, whose results
 * are then lost, or the same launch in another session. */
CLC_CHECKED clc_status clc_job_repeat(struct clc_job *job, struct clc_job *again,
                                      struct clc_verdict *verdict);
void clc_verdict_clear(struct clc_verdict *verdict);
void clc_verdict_free(struct clc_verdict *verdict);

/* "match", "differs", "unchecked" or "failed". */
const char *clc_verdict_name(enum clc_verdict_kind kind);
/* A sentence for people; NULL for CLC_REPEAT_NOT_RUN. */
const char *clc_repeat_text(enum clc_repeat repeat);

#endif
