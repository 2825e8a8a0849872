/* Streams a part of two allocations through a tally, and reads only the chunks that differ.
 * One thread at a time. */
#ifndef CLC_FORMAT_REGION_H
#define CLC_FORMAT_REGION_H

#include "format/compare/pointers.h"
#include "format/compare/tally.h"

struct clc_region_side {
    struct clc_data data;
    const struct clc_live *live; /* if not NULL, it has the bytes, as this allocation */
    uint64_t allocation;
    const struct clc_version *version; /* says what nothing ever wrote; may be NULL */
    uint64_t offset, row_pitch, slice_pitch;
};

/* `slices` times `rows` runs of `row_size` bytes. */
struct clc_region {
    struct clc_region_side sides[2]; /* CLC_EXPECTED and CLC_ACTUAL */
    uint64_t row_size, rows, slices;
    struct clc_pointers *pointers; /* NULL where addresses need no mapping */
};

/* Holds a few chunks of each side. Free it with free(). */
struct clc_region_buffers;
struct clc_region_buffers *clc_region_buffers_create(void);

/* Both sides must be stored, live or in memory. */
CLC_CHECKED clc_status clc_region_compare(struct clc_region_buffers *buffers,
                                          const struct clc_region *region, struct clc_tally *tally);

#endif
