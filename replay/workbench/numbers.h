/* Memory does not show whether a launch made a NaN or passed one on. Running it without those that
 * it was given does. One thread at a time. */
#ifndef CLC_REPLAY_WORKBENCH_NUMBERS_H
#define CLC_REPLAY_WORKBENCH_NUMBERS_H

#include "analysis/nans/judge.h"
#include "replay/workbench/mirror.h"

/* `judge` has judged the job's run from `before` to `after`. Takes all of one kind out of the
 * first, and out of the second those that depend on them, and judges again. `settled` is false
 * where the launch does not survive that, as when they were integers in disguise. */
CLC_CHECKED clc_status clc_rule_out_spreading(struct clc_job *job, struct clc_judge *judge,
                                              enum clc_special kind, struct clc_mirror *before,
                                              struct clc_mirror *after, uint64_t usual_ns,
                                              bool *settled);

#endif
