/* The time that records are stamped with: CLOCK_MONOTONIC, to within some tens of nanoseconds, at a
 * fraction of its cost. It may step back by as much. Any thread may call this. */
#ifndef CLC_CAPTURE_CORE_CLOCK_H
#define CLC_CAPTURE_CORE_CLOCK_H

#include <stdint.h>

uint64_t clock_stamp(void);

#endif
