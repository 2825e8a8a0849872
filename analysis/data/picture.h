/* Pixels in memory, and their PNG encoding. A picture owns its pixels; one thread at a time. */
#ifndef CLC_ANALYSIS_DATA_PICTURE_H
#define CLC_ANALYSIS_DATA_PICTURE_H

#include "base/buffer.h"

/* libpng, and so most viewers, refuse a longer side. */
#define CLC_MAX_PICTURE_SIDE ((uint64_t)1000000)

struct clc_color {
    uint8_t red, green, blue, alpha;
};

struct clc_picture {
    size_t width, height;
    struct clc_color *pixels; /* row by row, from the top */
};

/* Every pixel starts transparent. */
CLC_CHECKED clc_status clc_picture_create(uint64_t width, uint64_t height,
                                          struct clc_picture *picture);
void clc_picture_free(struct clc_picture *picture);

/* Appends the bytes of a PNG file. */
CLC_CHECKED clc_status clc_picture_encode(const struct clc_picture *picture,
                                          struct clc_buffer *png);

#endif
