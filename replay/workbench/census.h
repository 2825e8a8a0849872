/* Counts the NaNs, or the infinities, that a launch left in an argument. Any thread. */
#ifndef CLC_REPLAY_WORKBENCH_CENSUS_H
#define CLC_REPLAY_WORKBENCH_CENSUS_H

#include "analysis/types/element.h"

struct clc_census {
    uint64_t written, kept; /* by whether the launch changed them */
    uint64_t first;         /* the offset of the first written one */
    bool changed;           /* the launch changed any of the argument */
};

struct clc_census clc_census_of(const struct clc_type *type, const uint8_t *before,
                                const uint8_t *after, uint64_t size, bool nan);

#endif
