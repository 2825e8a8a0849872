/* Remembers where chunks were stored, in bounded memory. A chunk that it forgets is only stored
 * again. Zero-initialise it; the caller locks. */
#ifndef CLC_FORMAT_STORE_SEEN_H
#define CLC_FORMAT_STORE_SEEN_H

#include "format/store/content.h"

struct seen_chunks {
    struct clc_chunk *slots;
    size_t capacity, count;
};

/* The location, or 0. */
uint64_t seen_find(const struct seen_chunks *seen, struct clc_hash hash);
void seen_add(struct seen_chunks *seen, const struct clc_chunk *chunk);
void seen_free(struct seen_chunks *seen);

#endif
