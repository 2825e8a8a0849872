/* Counts the NaNs and Infs of a saved launch's arrays, in what the capture holds of them.
 * Any thread. */
#ifndef CLC_CAPTURE_LAUNCH_CENSUS_H
#define CLC_CAPTURE_LAUNCH_CENSUS_H

#include "capture/launch/arrays.h"

/* A launch whose inputs and outputs are stored. Both have a version for each place in its reach. */
struct outcome {
    const struct launch *launch;
    struct array *arrays;
    size_t array_count;
    struct clc_version *inputs, *outputs;
    bool has_inputs;
};

struct special_census {
    uint64_t written, first, bits; /* the last two are of the first that it wrote */
    bool mixed;                    /* others have other bits */
    uint64_t held;                 /* before it, and no junk */
    uint64_t cleared;              /* those of them that it overwrote with a number */
};

struct census {
    struct special_census of[SPECIAL_NONE];
    bool changed;
};

/* Both add to a census for each array. The first reads only chunks that changed, and counts what
 * was written. It tells `wrote_untyped`, unless that is NULL, of a change outside all arrays. */
CLC_CHECKED clc_status census_take_outputs(const struct outcome *outcome, struct census *censuses,
                                           bool *wrote_untyped);
CLC_CHECKED clc_status census_take_inputs(const struct outcome *outcome, struct census *censuses);

#endif
