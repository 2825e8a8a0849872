/* The sizes of an array, slowest dimension first, as NumPy has them. Any thread. */
#ifndef CLC_ANALYSIS_DATA_SHAPE_H
#define CLC_ANALYSIS_DATA_SHAPE_H

#include "base/buffer.h"

#define CLC_MAX_DIMENSIONS 8

struct clc_shape {
    uint64_t sizes[CLC_MAX_DIMENSIONS];
    size_t count;
};

/* Reads "480,640", "480x640" or "(480, 640)". One size may be -1, and is then given as 0. */
CLC_CHECKED clc_status clc_shape_parse(const char *text, struct clc_shape *shape);
/* UINT64_MAX where the product is too large. */
uint64_t clc_shape_elements(const struct clc_shape *shape);
/* Whether the shape holds exactly this many elements. If so, a size of 0 is filled in. */
bool clc_shape_fit(struct clc_shape *shape, uint64_t elements);
/* Appends it as a Python tuple. */
void clc_shape_format(const struct clc_shape *shape, struct clc_buffer *out);

#endif
