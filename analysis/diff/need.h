/* How two good runs differ in one lane of one member, and the tolerance that covers it honestly. */
#ifndef CLC_ANALYSIS_DIFF_NEED_H
#define CLC_ANALYSIS_DIFF_NEED_H

#include "analysis/compare/rules.h"

#define CLC_NEED_RUNGS 5

/* Zero-initialise it. */
struct clc_need {
    bool differs, not_finite, odd; /* `odd`: a value that is no likely float differs */
    double absolute, relative;
    double rest[CLC_NEED_RUNGS]; /* the atol that is left beside an rtol of 1e-6, 1e-5, ... */
    uint64_t ulp;
    double exponents, values; /* a sum and a count, of the expected values that are not 0 */
};

void clc_need_add(struct clc_need *need, const struct clc_member *member, uint64_t expected,
                  uint64_t actual);
void clc_need_merge(struct clc_need *need, const struct clc_need *other);
/* Gives a tolerance with just one kind of bound where that will do. Where every tolerance would
 * pass wrong results too, it returns the reason; else NULL. */
const char *clc_need_tolerance(const struct clc_need *need, enum clc_scalar scalar,
                               struct clc_tolerance *tolerance);

#endif
