/* Finds the combinations of a space that its constraints allow, without visiting the others. One
 * thread at a time. */
#ifndef CLC_REPLAY_WORKBENCH_TUNE_COMBINE_H
#define CLC_REPLAY_WORKBENCH_TUNE_COMBINE_H

#include "replay/workbench/tune/point.h"

/* How often the constraints may be evaluated. */
#define CLC_MAX_COMBINING_STEPS 10000000

/* Moves the point to each in turn, and calls `visit`. `picks` index the axes' choices. */
CLC_CHECKED clc_status clc_combine(struct clc_point *point,
                                   clc_status (*visit)(void *context, const uint32_t *picks),
                                   void *context);

#endif
