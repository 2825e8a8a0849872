/* The arithmetic of comparison, on runs of scalars of one type. Any thread may call it. */
#ifndef CLC_ANALYSIS_COMPARE_MEASURE_H
#define CLC_ANALYSIS_COMPARE_MEASURE_H

#include "analysis/compare/compare.h"

#define CLC_MEASURE_BLOCK 1024
#define CLC_MEASURE_LANES 4
#define CLC_AGREES (-1.0)

/* The arrays of a block, in the order that clc_measure_block() takes them. */
enum {
    CLC_EXPECTED,
    CLC_ACTUAL,
    CLC_EXPECTED_FIRST, /* what the memory held before anything wrote it */
    CLC_ACTUAL_FIRST,
    CLC_ARRAY_COUNT,
};

/* Scalars lie side by side; those of a packed pixel are widened to 16 bits. Every array is
 * followed by CLC_MEASURE_LANES * 8 zero bytes. */
struct clc_block {
    const struct clc_member *member;
    size_t count;
    /* The firsts may be NULL. A scalar that equals its first on both sides agrees. */
    const uint8_t *arrays[CLC_ARRAY_COUNT];
};

/* Adds to the counts and the largest errors of `difference`, and gives each scalar's absolute error
 * or CLC_AGREES, unless `errors` is NULL or all agree.
 * Returns whether any scalar needed the tolerance. */
bool clc_measure_block(const struct clc_block *block, const struct clc_tolerance *tolerance,
                       struct clc_difference *difference, double *errors);

/* A shortcut for common types that are compared bit for bit. Where bounds show that a block holds
 * no error larger than those of `difference`, it only adds to the counts. False: it did nothing. */
bool clc_count_only(const struct clc_block *block, struct clc_difference *difference);

/* A shortcut for floats. True: every one is well within the tolerance. */
bool clc_all_close(const struct clc_block *block, const struct clc_tolerance *tolerance);

#endif
