/* Evaluates the integer expressions of a tuning space. They are C's, with `and`, `or` and `not`
 * as other spellings, and with min(), max(), ceil_div() and round_up(). Any thread. */
#ifndef CLC_REPLAY_WORKBENCH_TUNE_EXPRESSION_H
#define CLC_REPLAY_WORKBENCH_TUNE_EXPRESSION_H

#include "base/status.h"

#include <stddef.h>
#include <stdint.h>

struct clc_variable {
    const char *name;
    int64_t value;
    uint64_t spread; /* for clc_expression_may_hold(): it may be up to this much more */
};

/* `defined` becomes false where the result rests on a division by zero or an overflow. Of two
 * variables with one name, the first counts. */
CLC_CHECKED clc_status clc_expression_evaluate(const char *text,
                                               const struct clc_variable *variables, size_t count,
                                               int64_t *value, bool *defined);
/* False if it is 0, undefined or malformed whatever values the variables take. True may be wrong.
 */
bool clc_expression_may_hold(const char *text, const struct clc_variable *variables, size_t count);

#endif
