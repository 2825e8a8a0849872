/* Draws an argument as a PNG. Slices and layers are stacked from the top. One thread at a time. */
#ifndef CLC_ANALYSIS_DATA_RENDER_H
#define CLC_ANALYSIS_DATA_RENDER_H

#include "analysis/data/array.h"

/* The values that became the darkest and the brightest colour. */
struct clc_scale {
    double low, high;
};

/* What each stored channel of an image is: r, g, b, a, or L for a level of grey. */
const char *clc_render_channels(const struct clc_array *array);
/* For an image. Values from 0 to 1, and bytes, are shown as they are; others are stretched. */
CLC_CHECKED clc_status clc_render_image(const struct clc_array *array, struct clc_buffer *png,
                                        struct clc_scale *scale);
/* One cell for each item, which is its value or, for a vector or a struct, its Euclidean length.
 * The two sizes are as for clc_heatmap_create(). */
CLC_CHECKED clc_status clc_render_heatmap(const struct clc_array *array, uint64_t row_length,
                                          size_t max_side, struct clc_buffer *png,
                                          struct clc_scale *scale);
/* An image's width, or that of a launch with one work-item for each item; else 0. */
uint64_t clc_render_row_length(const struct clc_array *array, const struct clc_launch *launch);

#endif
