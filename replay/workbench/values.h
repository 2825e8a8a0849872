/* Reads what a user gives for an argument. One thread at a time. */
#ifndef CLC_REPLAY_WORKBENCH_VALUES_H
#define CLC_REPLAY_WORKBENCH_VALUES_H

#include "replay/engine/job.h"

/* Reads "ARG=VALUE". VALUE is numbers, `@FILE.npy` or `@FILE`; for local memory, a size. One item's
 * numbers fill a whole buffer. The arena owns the bytes. The error says what would fit. */
CLC_CHECKED clc_status clc_argument_parse(const char *text, struct clc_reader *reader,
                                          const struct clc_launch_view *view,
                                          struct clc_arena *arena,
                                          struct clc_argument_override *override);

#endif
