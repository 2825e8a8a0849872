/* What a pack holds, where its space is used again. Entries never move: a sweep frees those that
 * nothing needs, and later ones fill the gaps. The caller locks. */
#ifndef CLC_FORMAT_STORE_STOCK_H
#define CLC_FORMAT_STORE_STOCK_H

#include "base/buffer.h"
#include "format/store/content.h"
#include "format/store/location.h"

/* While one is open, no entry that has been stored or found since it began is swept. */
struct clc_lease {
    uint64_t since; /* 0: it is not open */
    struct clc_lease *prev, *next;
};

enum {
    STOCK_SIZE_CLASSES = 18
};

/* Zero-initialise it. */
struct stock {
    struct stock_entry *entries;
    struct clc_lease *leases; /* oldest first */
    uint64_t clock;
    struct stock_gaps {
        struct clc_buffer spans;
        size_t next[STOCK_SIZE_CLASSES]; /* those before it are too small for that class */
    } gaps[PACK_FILES];
};

/* Sets its location, if it is there. */
bool stock_find(struct stock *stock, struct clc_chunk *chunk);
/* The location of a gap in that file that is now taken, or 0. */
uint64_t stock_take_gap(struct stock *stock, unsigned file, size_t size);
/* `size` is what it takes in the pack. A node has children, which must be in stock. */
CLC_CHECKED clc_status stock_add(struct stock *stock, const struct clc_chunk *chunk, size_t size,
                                 const struct clc_chunk *children, size_t child_count);
/* An entry stays, with all under it, while it has had more steps of 1 than of -1. A step of 0 keeps
 * it through the sweep that has begun. */
void stock_hold(struct stock *stock, const struct clc_chunk *root, int step);

void stock_lease(struct stock *stock, struct clc_lease *lease);
void stock_end_lease(struct stock *stock, struct clc_lease *lease);

/* Call the first before looking for what is needed, and give the second what it returns. That one
 * returns how many bytes stay. Each file's entries lie between `start` and its end. */
uint64_t stock_begin_sweep(struct stock *stock);
uint64_t stock_sweep(struct stock *stock, uint64_t horizon, uint64_t start,
                     const uint64_t ends[PACK_FILES]);
void stock_free(struct stock *stock);

#endif
