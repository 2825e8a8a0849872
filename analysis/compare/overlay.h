/* A launch's memory as it was before the launch, with some bytes put over it: what something else
 * than its kernel would have left. Zero-initialise it, and set the first two members. One thread at
 * a time, as for the reader. */
#ifndef CLC_ANALYSIS_COMPARE_OVERLAY_H
#define CLC_ANALYSIS_COMPARE_OVERLAY_H

#include "analysis/compare/memory_source.h"
#include "format/launch.h"

struct clc_overlay {
    const struct clc_reader *reader;
    const struct clc_launch_view *view;
    struct clc_buffer patches, chunks;
};

/* The bytes must outlast it. Where two patches overlap, a byte is that of the last which changes
 * it, so that arrays may interleave. */
void clc_overlay_add(struct clc_overlay *overlay, uint64_t allocation, uint64_t offset,
                     struct clc_bytes bytes);
struct clc_memory_source clc_overlay_source(struct clc_overlay *overlay);
void clc_overlay_free(struct clc_overlay *overlay);

#endif
