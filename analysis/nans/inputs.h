/* What a launch was given at the place of one of its elements. One thread at a time. */
#ifndef CLC_ANALYSIS_NANS_INPUTS_H
#define CLC_ANALYSIS_NANS_INPUTS_H

#include "analysis/clang/types.h"
#include "analysis/data/elements.h"

/* It lasts until the visitor returns. */
struct clc_input {
    const struct clc_elements *elements; /* of a value too, which has no memory */
    uint64_t offset;                     /* of the item, in its allocation */
    const uint8_t *item;
};

typedef clc_status (*clc_input_visitor)(const struct clc_input *input, void *context);

/* Visits the arguments of known type: each value, and the item of each array that lines up with the
 * one at `offset` of `output`. An array that the launch changed counts only if no other does. */
CLC_CHECKED clc_status clc_inputs_at(struct clc_types *types, struct clc_reader *reader,
                                     const struct clc_elements *output, uint64_t offset,
                                     clc_input_visitor visit, void *context);

#endif
