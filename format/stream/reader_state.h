/* What the parts of the reader share. */
#ifndef CLC_FORMAT_STREAM_READER_STATE_H
#define CLC_FORMAT_STREAM_READER_STATE_H

#include "base/dictionary.h"
#include "format/record/schema.h"
#include "format/store/pack.h"
#include "format/stream/catalog.h"
#include "format/stream/frame.h"
#include "format/stream/layout.h"
#include "format/stream/reader.h"

#include <uthash.h>

/* Finds a record by kind and id, through a cache of unpacked blocks. One thread at a time. */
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

struct clc_reader {
    struct catalog catalog;
    struct lookup lookup;
    struct pack_reader pack;
    struct clc_stream_info info;
    struct clc_process process;
    struct clc_dictionary functions; /* of struct clc_function, by id */
    struct clc_arena arena;
    bool met_unknown_field;
};

/* Turns an entry into a call. `returned` is its return, or NULL to have it looked up. The entry's
 * body may be one that lookup_find() gave. */
CLC_CHECKED clc_status reader_decode_call(struct clc_reader *reader, const struct frame *entry,
                                          const struct frame *returned, uint32_t thread,
                                          struct clc_arena *arena, struct clc_call *call);
CLC_CHECKED clc_status reader_decode(struct clc_reader *reader, const struct clc_schema *schema,
                                     struct clc_bytes body, struct clc_arena *arena, void *record);

/* Inline, so that the static analyser sees that it fails. */
static inline clc_status reader_malformed(struct clc_reader *reader)
{
    clc_status noted = catalog_damaged(&reader->catalog, RECORDS_FILE, "a record is malformed");
    return (clc_status){CLC_DAMAGED, noted.message};
}

#endif
