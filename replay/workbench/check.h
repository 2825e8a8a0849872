/* Looks for faults that a kernel can have even though its outputs match. One thread at a time. */
#ifndef CLC_REPLAY_WORKBENCH_CHECK_H
#define CLC_REPLAY_WORKBENCH_CHECK_H

#include "analysis/compare/compare.h"
#include "replay/engine/job.h"

/* CLC_GUARD_BYTES, or 0 where guard zones would move memory from its recorded addresses. */
size_t clc_harmless_guard_bytes(const struct clc_launch_view *view);

enum clc_finding_kind {
    CLC_FINDING_OUT_OF_BOUNDS,
    CLC_FINDING_READ_ONLY,
    CLC_FINDING_UNSTABLE,
    CLC_FINDING_NAN,
    CLC_FINDING_INFINITY,
};

/* Plain data, so that a worker can send it. */
struct clc_finding {
    enum clc_finding_kind kind;
    int argument;        /* negative: memory that is reached through stored pointers */
    uint64_t allocation; /* 0 where it is not known */
    int64_t offset;      /* of the first, in bytes from where the argument points */
    int64_t index;       /* the same in scalars */
    uint64_t count;      /* bytes for a stray write, else scalars */
    uint64_t run;        /* the one, from 1, that differed from the first */
    char inner[48];      /* "2+16" where that is a pointer inside an argument, else "" */
    bool from_junk;      /* the NaN or Inf was read from memory that nothing wrote */
    char element[96];    /* "out[41,77]" where its shape is known, else "" */
};

struct clc_check_options {
    uint64_t runs;                 /* 0: as many as fit the budget, within bounds */
    double budget;                 /* seconds */
    struct clc_comparer *comparer; /* says how far two runs may differ */
    uint64_t *untyped; /* optional: counts the arguments that cannot be checked for NaN */
    bool *unsettled;   /* optional: set where it may have made NaNs beside those it was given */
};

/* Runs the job several times, and appends a struct clc_finding for each fault. */
CLC_CHECKED clc_status clc_check(struct clc_job *job, const struct clc_check_options *options,
                                 struct clc_buffer *findings, uint64_t *runs);
/* Runs it once, and looks only for writes outside its arguments. */
CLC_CHECKED clc_status clc_check_bounds(struct clc_job *job, struct clc_buffer *findings);
/* Looks only at the guard zones, as the latest run left them. */
CLC_CHECKED clc_status clc_check_guards(struct clc_job *job, struct clc_buffer *findings);

/* One sentence, which lasts as a status message does. `view` may be brief. */
const char *clc_finding_text(const struct clc_finding *finding, const struct clc_launch_view *view);

#endif
