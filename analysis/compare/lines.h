/* Compares what kernels printed. Work-items print in no fixed order, so the order of lines does not
 * count. Any thread may call this. */
#ifndef CLC_ANALYSIS_COMPARE_LINES_H
#define CLC_ANALYSIS_COMPARE_LINES_H

#include "base/buffer.h"

/* For each text, how many of its lines the other lacks, and the first of those in sorted order. */
struct clc_line_difference {
    size_t count[2];
    struct clc_bytes first[2]; /* points into the text, and has no newline */
};

CLC_CHECKED clc_status clc_compare_lines(const struct clc_bytes texts[2],
                                         struct clc_line_difference *difference);
/* Appends the lines in order. A last one without a newline stays last. */
CLC_CHECKED clc_status clc_sort_lines(struct clc_bytes text, struct clc_buffer *out);

#endif
