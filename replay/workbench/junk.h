/* An output may hold its results before the launch, as when a benchmark repeats it or a solver has
 * settled in places. An edit that skips that work would match. Junk in the bytes that the original
 * overwrites shows it up. One thread at a time. */
#ifndef CLC_REPLAY_WORKBENCH_JUNK_H
#define CLC_REPLAY_WORKBENCH_JUNK_H

#include "analysis/types/element.h"
#include "replay/engine/verdict.h"
#include "replay/worker/worker.h"

/* The checks of a changed launch, besides that of its outputs. */
enum {
    CLC_CHECKED_BOUNDS = 1,   /* a write outside its arguments differs */
    CLC_CHECKED_JUNK = 2,     /* this one needs no asking */
    CLC_CHECKED_PERTURBED = 4 /* from other numbers, it gives what the original gives */
};

/* In a worker, for a changed job whose verdict is a match. Runs it and the original several times,
 * and changes the verdict if the match does not hold, or cannot be confirmed. The new reason lasts
 * as a status message does. Those of the `wanted` checks that could run are in its `checks`. */
CLC_CHECKED clc_status clc_confirm_match(struct clc_session *session, struct clc_job *job,
                                         struct clc_comparer *comparer, unsigned wanted,
                                         struct clc_verdict *verdict);

/* For any job that was just checked: runs it again, to see whether a difference comes back, or
 * whether an edit's match holds. */
CLC_CHECKED clc_status clc_question_verdict(struct clc_session *session, struct clc_job *job,
                                            struct clc_comparer *comparer, unsigned wanted,
                                            struct clc_verdict *verdict);

/* clc_worker_call() for a handler that may do those. Junk in what turns out to be an input can
 * crash or hang the original; the request is then made again, and the check takes other junk. */
CLC_CHECKED clc_status clc_junk_call(struct clc_worker *worker, struct clc_bytes request,
                                     struct clc_bytes *reply, enum clc_fate *fate);

/* Runs a job whose NaNs were replaced, unless an earlier try has crashed or hung. */
CLC_CHECKED clc_status clc_run_cleaned(struct clc_job *job, uint64_t usual_ns, bool *ran);

/* A word of no known type that is below this would be a subnormal float, so it is an integer. */
#define CLC_LEAST_FLOAT_BITS 0x800000

/* The first two differ from the input, from the result and from 0, and lie on either side of them,
 * so that a minimum or a maximum overwrites one. The next two end a search along links. */
enum clc_junk_kind {
    CLC_JUNK_FIRST,
    CLC_JUNK_SECOND,
    CLC_JUNK_ONES, /* -1, or a NaN, which shows an old value that is multiplied by 0 */
    CLC_JUNK_ZERO,
    CLC_JUNK_FLOATS, /* the first kind, but integers stay, as they may say what is written */
    CLC_JUNK_KINDS,
};

/* The scalar at byte `at` of `size` bytes of items, as a member at offset 0. Padding counts as more
 * of the member before it, and bytes of no known type as words. */
struct clc_member clc_junk_scalar(const struct clc_type *type, uint64_t at, uint64_t size);
/* Writes the junk for items that the launch turns from `before` into `after`. */
void clc_junk_fill(const struct clc_type *type, enum clc_junk_kind kind, const uint8_t *before,
                   const uint8_t *after, size_t size, uint8_t *junk);

/* A number that keeps its sign and shrinks can still serve as a coordinate. */
enum clc_perturbation {
    CLC_PERTURB_GENTLY,  /* that, and a zero becomes a small number */
    CLC_PERTURB_NONZERO, /* that alone */
    CLC_PERTURB_WILDLY,  /* any sign, and up to four times the size */
    /* The rest are for integers, and keep close to their range. */
    CLC_PERTURB_HALVING,  /* keeps their order; where all are 0, 1 more */
    CLC_PERTURB_SWAPPING, /* with the next item's, which keeps a permutation; else 1 more */
    CLC_PERTURBATIONS
};

/* Gives the floats or the integers among the items other values, which follow from `seed`.
 * False: none changed. */
bool clc_perturb(const struct clc_type *type, enum clc_perturbation how, uint64_t seed,
                 uint8_t *items, size_t size);

#endif
