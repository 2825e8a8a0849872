/* An output may hold its results before the launch, as when a benchmark repeats it or a solver has
 * settled in places. A candidate that skips that work would match. Junk in the bytes that the
 * launch overwrites shows it up. This runs the kernel on junk, so call it in a worker. */
#ifndef CLC_WORKBENCH_JUNK_H
#define CLC_WORKBENCH_JUNK_H

#include "replay/core/job.h"

bool clc_junk_suits(const struct clc_launch_view *view, size_t argument);
/* Fills the empty `bytes` with the argument's input, but with junk wherever the launch writes.
 * Fails if that is nowhere. The launch may read those bytes too, so check its outputs from them. */
CLC_CHECKED clc_status clc_junk_make(struct clc_session *session,
                                     const struct clc_launch_view *view, size_t argument,
                                     struct clc_buffer *bytes);

#endif
