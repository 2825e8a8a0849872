/* Reads a process's calls as what they do to allocations: sub-buffers, images and pointers are
 * resolved, and command buffers unrolled. One thread at a time, as for the reader. */
#ifndef CLC_ANALYSIS_HISTORY_MOVES_H
#define CLC_ANALYSIS_HISTORY_MOVES_H

#include "format/stream/reader.h"

/* `size` bytes of an allocation, in rows of `row_size` and slices of `rows`. The bytes of a box are
 * counted without the gaps between its rows. Allocation 0 is the host's own memory. */
struct clc_box {
    uint64_t allocation, offset, size;
    uint64_t row_size, rows, row_pitch, slice_pitch;
    bool host_visible; /* the app may read it without a call */
};

static inline struct clc_box clc_flat_box(uint64_t allocation, uint64_t offset, uint64_t size)
{
    return (struct clc_box){allocation, offset, size, size, 1, size, size, false};
}

/* Where a byte of the box lies in the allocation. */
uint64_t clc_box_offset(const struct clc_box *box, uint64_t byte);
/* The first byte of the box that lies at `offset` or after it; `size` if there is none. */
uint64_t clc_box_byte(const struct clc_box *box, uint64_t offset);

/* A map is one that keeps the bytes, and an unmap one that ends a mapping for writing. A move of
 * kind "other" may have written anywhere. */
struct clc_move {
    enum clc_command_kind kind;
    uint64_t call;
    uint32_t step; /* orders the moves of one call */
    uint32_t thread;
    const char *function; /* lasts as long as the reader */
    struct clc_box source, target;
    bool writable, write_only;       /* of a map */
    bool staging;                    /* the app may have made the map only to fill it */
    uint64_t host_layout[3];         /* of a read, as in a result */
    struct clc_hash pattern;         /* of a fill that the app may read without a call */
    uint64_t map_call;               /* of an unmap */
    const struct clc_launch *launch; /* of a kernel */
    uint64_t last_wait; /* of a kernel: the last call by which its thread may have seen work end */
};

/* Visits the moves of the calls that succeeded, each thread's in the order of its calls. */
typedef clc_status (*clc_move_visitor)(const struct clc_move *move, void *context);
CLC_CHECKED clc_status clc_moves_walk(struct clc_reader *reader, bool launches,
                                      clc_move_visitor visit, void *context);

/* The same for a caller that walks the records itself, and adds those of CLC_MOVES_KINDS. Launches
 * may be left out. NULL: out of memory. */
#define CLC_MOVES_KINDS                                                                            \
    (CLC_KIND_BIT(CLC_RECORD_ENTRY) | CLC_KIND_BIT(CLC_RECORD_LAUNCH) |                            \
     CLC_KIND_BIT(CLC_RECORD_ALLOCATION) | CLC_KIND_BIT(CLC_RECORD_FREE))
struct clc_moves *clc_moves_open(struct clc_reader *reader, clc_move_visitor visit, void *context);
CLC_CHECKED clc_status clc_moves_add(struct clc_moves *walk, const struct clc_record *record);
void clc_moves_close(struct clc_moves *walk);

/* The bytes that a fill repeats, which may lie in `word`. None, where its call does not tell. */
struct clc_bytes clc_fill_pattern(const struct clc_call *call, uint8_t word[sizeof(uint64_t)]);

bool clc_allocation_host_visible(const struct clc_allocation *allocation);

#endif
