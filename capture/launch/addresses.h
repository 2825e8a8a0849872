/* Finds addresses that a replay cannot give back, in what a launch reads and writes: those of the
 * host's own memory, and those of buffers. Any thread may call these. */
#ifndef CLC_CAPTURE_LAUNCH_ADDRESSES_H
#define CLC_CAPTURE_LAUNCH_ADDRESSES_H

#include "capture/launch/launch.h"

/* Whether its kernel could keep addresses in this one of its allocations. */
bool addresses_may_be_in(const struct launch *launch, const struct allocation *allocation);

/* Both give `record` a reason where the kernel is all but sure to follow one, and else a caveat.
 * The first returns whether it found any. */
bool addresses_check_memory(const struct launch *launch, const struct allocation *allocation,
                            const void *bytes, bool is_input, struct clc_snapshot *record);
void addresses_check_values(const struct launch *launch, struct clc_snapshot *record);

#endif
