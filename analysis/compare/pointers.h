/* Two runs get different addresses. This pairs the allocations of two launches, and says whether
 * two stored pointers lead to the same place. One thread at a time. */
#ifndef CLC_ANALYSIS_COMPARE_POINTERS_H
#define CLC_ANALYSIS_COMPARE_POINTERS_H

#include "analysis/compare/compare.h"

/* Every allocation with an address that a process ever had, read when it is first needed. */
struct clc_address_book {
    struct clc_reader *reader;
    bool read;
    struct clc_buffer entries;
};

/* Zero-initialise it. */
struct clc_pointers {
    struct clc_buffer pairs;     /* struct clc_memory_pair, in order of expected allocation */
    struct clc_buffer addresses; /* of the pairs that have one, in order of expected address */
    struct clc_address_book books[2];
    bool anywhere; /* until the next pairing, look for pointers although no pair has an address */
};

struct clc_memory_pair {
    const struct clc_launch_memory *expected, *actual; /* `actual` is NULL where none fits */
    bool indirect;                                     /* no argument names it */
};

/* The operand of `actual` that stands for this one of `expected`: by name, else by index. */
const struct clc_argument *clc_partner_argument(const struct clc_launch_view *expected,
                                                size_t index, const struct clc_launch_view *actual);

/* The pairs last until the next call, and no longer than the views. */
CLC_CHECKED clc_status clc_pointers_pair(struct clc_pointers *pointers,
                                         const struct clc_side *expected,
                                         const struct clc_side *actual);
/* Gives `actual` the expected bytes wherever both hold pointers to the same place. Pointers lie at
 * multiples of 8. */
void clc_pointers_align(struct clc_pointers *pointers, const uint8_t *expected, uint8_t *actual,
                        size_t size);
void clc_pointers_free(struct clc_pointers *pointers);

#endif
