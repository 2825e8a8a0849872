/* Draws an argument as a PNG. Slices and layers are stacked from the top. One thread at a time. */
#ifndef CLC_FORMAT_RENDER_H
#define CLC_FORMAT_RENDER_H

#include "format/data/array.h"

/* The values that became the darkest and the brightest colour. */
struct clc_scale {
    double low, high;
};

/* For an image. Values from 0 to 1, and bytes, are shown as they are; others are stretched. */
CLC_CHECKED clc_status clc_render_image(const struct clc_array *array, struct clc_buffer *png,
                                        struct clc_scale *scale);
/* One cell for each item, which is its value or, for a vector or a struct, its Euclidean length.
 * A `row_length` of 0 picks a near square. */
CLC_CHECKED clc_status clc_render_heatmap(const struct clc_array *array, uint64_t row_length,
                                          struct clc_buffer *png, struct clc_scale *scale);

#endif
