/* Finds the tolerance that covers a difference honestly. */
#include "analysis/diff/suggest.h"

#include <math.h>

/* Past these, an error is not rounding. An atol is held against a typical value. */
#define MAX_RTOL 0.01
#define MAX_ATOL_SHARE 0.1

static const double rungs[CLC_NEED_RUNGS] = {1e-6, 1e-5, 1e-4, 1e-3, MAX_RTOL};

/* Neighbouring values are 1 apart. */
static uint64_t rank_of(const struct clc_member *member, uint64_t bits)
{
    const struct clc_scalar_info *info = clc_scalar_info(member->scalar);
    uint64_t middle = (uint64_t)1 << 63, sign = (uint64_t)1 << (8 * info->size - 1);
    if (info->class == CLC_CLASS_FLOAT)
        return bits & sign ? middle - (bits & (sign - 1)) : middle + bits;
    return info->is_signed ? bits + middle : bits;
}

void clc_need_add(struct clc_need *need, const struct clc_member *member, uint64_t expected,
                  uint64_t actual)
{
    double e = clc_member_number(member, expected), a = clc_member_number(member, actual);
    if (isfinite(e) && e != 0) {
        need->exponents += log2(fabs(e));
        need->values++;
    }
    need->differs |= expected != actual;
    if (expected == actual || (isnan(e) && isnan(a)))
        return;
    uint64_t from = rank_of(member, expected), to = rank_of(member, actual);
    struct clc_need own = {.absolute = fabs(a - e), .ulp = from < to ? to - from : from - to};
    if (clc_scalar_info(member->scalar)->class == CLC_CLASS_INTEGER)
        own.absolute = (double)own.ulp;
    own.not_finite = !isfinite(own.absolute);
    own.odd = fmax(fabs(e), fabs(a)) < 1e-36 || fabs(e) > 1e36;
    own.relative = own.absolute / fabs(e);
    for (size_t i = 0; i < CLC_NEED_RUNGS; i++)
        own.rest[i] = own.absolute - 0.999 * rungs[i] * fabs(e);
    clc_need_merge(need, &own);
}

void clc_need_merge(struct clc_need *need, const struct clc_need *other)
{
    need->differs |= other->differs;
    need->not_finite |= other->not_finite;
    need->odd |= other->odd;
    need->absolute = fmax(need->absolute, other->absolute);
    need->relative = fmax(need->relative, other->relative);
    for (size_t i = 0; i < CLC_NEED_RUNGS; i++)
        need->rest[i] = fmax(need->rest[i], other->rest[i]);
    need->ulp = other->ulp > need->ulp ? other->ulp : need->ulp;
    need->exponents += other->exponents;
    need->values += other->values;
}

const char *clc_need_tolerance(const struct clc_need *need, enum clc_scalar scalar,
                               struct clc_tolerance *tolerance)
{
    const struct clc_scalar_info *info = clc_scalar_info(scalar);
    double most = need->values ? MAX_ATOL_SHARE * exp2(need->exponents / need->values) : 0;
    uint64_t most_ulp = info->size == 1 || scalar == CLC_SCALAR_UNORM_BITS ? 2
                        : info->size == 2                                  ? 10
                                                                           : 1000;
    *tolerance =
        (struct clc_tolerance){.numeric = true, .integers = info->class == CLC_CLASS_INTEGER};
    if (info->class == CLC_CLASS_OPAQUE || (tolerance->integers && info->size == 1))
        return "bytes get no tolerance; if they hold another type, give that and suggest again";
    if (need->not_finite)
        return "one run has a NaN or an infinity where the other has not";
    if (need->ulp <= most_ulp && (!tolerance->integers || need->absolute <= most)) {
        tolerance->ulp = need->ulp;
        return NULL;
    }
    if (tolerance->integers)
        return clc_message("integers are off by %.0f, which is no rounding", need->absolute);
    if (need->relative <= MAX_RTOL) {
        tolerance->rtol = need->relative * (1 + 1e-9); /* the check multiplies where this divided */
        return NULL;
    }
    tolerance->atol = need->absolute;
    for (size_t i = 0; i < CLC_NEED_RUNGS && tolerance->atol > most; i++) {
        tolerance->rtol = rungs[i];
        tolerance->atol = need->rest[i];
    }
    return tolerance->atol <= most
               ? NULL
               : clc_message("values are off by %.3g, which is no rounding", need->absolute);
}
