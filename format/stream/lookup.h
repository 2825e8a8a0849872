/* Finds a record by kind and id, through a cache of unpacked blocks. One thread at a time. */
#ifndef CLC_FORMAT_STREAM_LOOKUP_H
#define CLC_FORMAT_STREAM_LOOKUP_H

#include "format/stream/catalog.h"
#include "format/stream/frame.h"

#include <uthash.h>

struct lookup_block {
    size_t block;
    struct clc_buffer records;
    struct clc_buffer keys[CLC_KIND_LIMIT]; /* each sorted by id */
    size_t weight;
    struct lookup_block *prev, *next; /* the least recently used first */
    UT_hash_handle hh;
};

/* Zero it, and set `catalog`. */
struct lookup {
    struct catalog *catalog;
    struct lookup_block *cache, *by_use;
    size_t weight;
    struct lookup_map *maps[CLC_KIND_LIMIT][2];
};

/* The frame's body lasts until the next lookup. */
CLC_CHECKED clc_status lookup_find(struct lookup *lookup, unsigned kind, uint64_t id,
                                   struct frame *frame, uint32_t *thread);
bool lookup_next_id(struct lookup *lookup, unsigned kind, uint64_t from, uint64_t *id);
void lookup_free(struct lookup *lookup);

#endif
