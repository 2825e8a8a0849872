/* Reads an array once, for its figures and for the items that can stand for it: in each block, the
 * one that someone in search of a wrong value would want to see. One thread at a time. */
#ifndef CLC_TOOLS_COMMON_REPORT_OVERVIEW_H
#define CLC_TOOLS_COMMON_REPORT_OVERVIEW_H

#include "analysis/data/array.h"

#define CLC_OVERVIEW_CELLS 16384

struct clc_overview {
    const struct clc_type *type;
    const float *errors;                       /* as in a struct clc_page_array */
    uint64_t width, block_width, block_height; /* in items */
    uint64_t columns, cells;
    uint64_t nan, infinite;
    double low, high; /* of the finite scalars; infinite where there is none */
    /* For each cell. A last one that holds no item has the pick -1. */
    double picks[CLC_OVERVIEW_CELLS], magnitudes[CLC_OVERVIEW_CELLS];
    float worst_errors[CLC_OVERVIEW_CELLS];
    uint8_t items[];
};

/* NULL: out of memory. Free it with free(). The array must have an item. */
struct clc_overview *clc_overview_create(const struct clc_array *array, const float *errors);
void clc_overview_add(struct clc_overview *overview, const uint8_t *items, uint64_t first,
                      size_t count);

#endif
