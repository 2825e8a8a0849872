/* Draws where an argument differs: agreeing elements are clear, and the colour of the others shows
 * the size of their error. */
#ifndef CLC_TOOLS_CLDIFF_PICTURE_H
#define CLC_TOOLS_CLDIFF_PICTURE_H

#include "analysis/diff/finding.h"

/* Appends a PNG file, or nothing where there are no elements to show. It compares them again. */
CLC_CHECKED clc_status draw_difference(const struct finding *finding,
                                       const struct clc_difference *difference, size_t max_side,
                                       struct clc_buffer *png);

#endif
