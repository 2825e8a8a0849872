/* Streams a part of two allocations through a tally, and reads only the chunks that differ.
 * One thread at a time. */
#ifndef CLC_ANALYSIS_COMPARE_REGION_H
#define CLC_ANALYSIS_COMPARE_REGION_H

#include "analysis/compare/pointers.h"
#include "analysis/compare/tally.h"

struct clc_region_side {
    struct clc_data data;
    const struct clc_version *version; /* says what nothing ever wrote; may be NULL */
    uint64_t offset, row_pitch, slice_pitch;
};

/* `slices` times `rows` runs of `row_size` bytes. */
struct clc_region {
    struct clc_region_side sides[2]; /* CLC_EXPECTED and CLC_ACTUAL */
    uint64_t row_size, rows, slices;
    int64_t start;                 /* where the first byte lies, from where the argument points */
    struct clc_pointers *pointers; /* NULL where addresses need no mapping */
};

/* How many bytes of the first item lie before the region. */
static inline uint64_t clc_region_head(const struct clc_region *region, uint32_t item_size)
{
    return (uint64_t)((region->start % item_size + item_size) % item_size);
}

/* Holds a few chunks of each side. Free it with free(). */
struct clc_region_buffers;
struct clc_region_buffers *clc_region_buffers_create(void);

/* Both sides must be stored, in a source or in memory. Items that the region holds only a part of
 * are filled up with zeros. With `lists`, it appends each side's items there, and tallies nothing.
 */
CLC_CHECKED clc_status clc_region_compare(struct clc_region_buffers *buffers,
                                          const struct clc_region *region, struct clc_tally *tally,
                                          struct clc_buffer lists[2]);

#endif
