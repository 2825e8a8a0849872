/* The arithmetic of comparison, on runs of scalars of one type. Any thread may call it. */
#ifndef CLC_FORMAT_MEASURE_H
#define CLC_FORMAT_MEASURE_H

#include "format/compare/compare.h"

#define CLC_MEASURE_BLOCK 1024
#define CLC_MEASURE_LANES 4
#define CLC_AGREES (-1.0)

/* The arrays of a block, in the order that clc_measure() takes them. */
enum {
    CLC_EXPECTED,
    CLC_ACTUAL,
    CLC_EXPECTED_FIRST, /* what the memory held before anything wrote it */
    CLC_ACTUAL_FIRST,
    CLC_ARRAY_COUNT,
};

/* Scalars lie side by side; those of a packed pixel are widened to 16 bits. Every array can be read
 * up to the next multiple of CLC_MEASURE_LANES, and holds zeros there. */
struct clc_block {
    const struct clc_member *member;
    size_t count;
    /* The firsts may be NULL. A scalar that equals its first on both sides agrees. */
    const uint8_t *arrays[CLC_ARRAY_COUNT];
};

/* Adds to the counts and the largest errors of `difference`, and gives each scalar's absolute error
 * or CLC_AGREES. Returns whether any scalar needed the tolerance. */
bool clc_measure(const struct clc_block *block, const struct clc_tolerance *tolerance,
                 struct clc_difference *difference, double *errors);

#endif
