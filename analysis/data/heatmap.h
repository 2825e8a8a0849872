/* Draws an array of numbers of any size in bounded memory: dark blue is the lowest value, yellow
 * the highest, magenta NaN and red infinite. A cell that was given no value stays transparent.
 * One thread at a time. */
#ifndef CLC_ANALYSIS_DATA_HEATMAP_H
#define CLC_ANALYSIS_DATA_HEATMAP_H

#include "analysis/data/picture.h"

struct clc_heatmap;

/* A length for the rows of an array that has none. */
uint64_t clc_near_square(uint64_t count);

/* The array has `count` elements in rows of `row_length`; 0 picks a near square. Where a side would
 * exceed `max_side`, one pixel stands for a block and shows its value of greatest magnitude, so a
 * lone outlier or NaN stays visible. */
CLC_CHECKED clc_status clc_heatmap_create(uint64_t count, uint64_t row_length, size_t max_side,
                                          struct clc_heatmap **map);
void clc_heatmap_free(struct clc_heatmap *map);

/* Elements may come in any order. An index past the end is ignored. */
void clc_heatmap_set(struct clc_heatmap *map, uint64_t index, double value);

/* The values at the two ends of the colour scale. False: there is no finite value. */
bool clc_heatmap_range(const struct clc_heatmap *map, double *low, double *high);
/* Appends the bytes of a PNG file. */
CLC_CHECKED clc_status clc_heatmap_encode(const struct clc_heatmap *map, struct clc_buffer *png);

#endif
