/* Two runs may lay their pools out differently. An anchor is a place in one launch's memory, with
 * the place that stands for it in the other's. One thread at a time. */
#ifndef CLC_ANALYSIS_COMPARE_ANCHORS_H
#define CLC_ANALYSIS_COMPARE_ANCHORS_H

#include "analysis/compare/pointers.h"

struct clc_anchor {
    const struct clc_launch_memory *memory[2]; /* NULL where a side has none */
    uint64_t place[2];
    int operand[2];     /* that point there; negative where none does */
    bool read_only;     /* its parameter says so */
    bool fresh;         /* its array holds junk before the launch */
    uint64_t extent[2]; /* of an array that a label vouches for, on both sides; else 0 */
    uint64_t typed;     /* where any other label of its operand ends, from `place`; else 0 */
};

/* Fills `anchors`: one for each operand that either launch has memory for, then for each
 * variable of their module, and each pointer in a table that starts at an anchor. Junk may look
 * like a pointer, so an anchor without an extent proves nothing. */
CLC_CHECKED clc_status clc_anchors_find(const struct clc_side *const sides[2],
                                        struct clc_buffer *anchors);
/* Only those of the operands, which takes no reading. */
void clc_anchors_of_operands(const struct clc_side *const sides[2], struct clc_buffer *anchors);

#endif
