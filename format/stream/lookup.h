/* Finds a record by kind and id, through a cache of unpacked blocks. One thread at a time. */
#ifndef CLC_FORMAT_STREAM_LOOKUP_H
#define CLC_FORMAT_STREAM_LOOKUP_H

#include "format/stream/catalog.h"
#include "format/stream/frame.h"

enum {
    LOOKUP_CACHE_SIZE = 160
};

struct lookup_block {
    size_t block;
    uint64_t last_use; /* 0: empty */
    struct clc_buffer records;
    struct clc_buffer keys[CLC_KIND_LIMIT]; /* each sorted by id */
    size_t weight;
};

/* Zero it, and set `catalog`. */
struct lookup {
    struct catalog *catalog;
    struct lookup_block *cache;
    size_t cached[LOOKUP_CACHE_SIZE]; /* each entry's block + 1, close together for the search */
    uint64_t clock;
    size_t weight;
};

/* The frame's body lasts until the next lookup. */
CLC_CHECKED clc_status lookup_find(struct lookup *lookup, unsigned kind, uint64_t id,
                                   struct frame *frame, uint32_t *thread);
bool lookup_next_id(struct lookup *lookup, unsigned kind, uint64_t from, uint64_t *id);
void lookup_free(struct lookup *lookup);

#endif
