/* The list of a stream's blocks, made from its index, or else from the heads in its records file
 * and the slots of its live log. One thread at a time. */
#ifndef CLC_FORMAT_STREAM_CATALOG_H
#define CLC_FORMAT_STREAM_CATALOG_H

#include "base/arena.h"
#include "format/record/long_run.h"
#include "format/record/schema.h"
#include "format/stream/block.h"

#define INDEX_MAGIC "CLCINDX1"

enum {
    INDEX_MAGIC_SIZE = 8,
    CATALOG_MAX_BLOCKS = 1 << 20
};

struct catalog_block {
    uint64_t offset, serial, checksum, first_ns, kinds;
    uint32_t thread, head_size, raw_size, stored_size;
    const uint8_t *live; /* the records themselves, where the file does not have just these */
    bool in_slot;        /* of the live log */
};

/* The ids of one kind in one block. */
struct catalog_range {
    uint64_t first_id, last_id;
    uint64_t reach; /* the largest last_id of this range and those before it */
    size_t block;
};

struct catalog {
    struct clc_arena arena;
    const char *path;
    int directory, records, live;
    struct clc_buffer blocks;                 /* of struct catalog_block */
    struct clc_buffer ranges[CLC_KIND_LIMIT]; /* of struct catalog_range, by first_id */
    uint64_t counts[CLC_KIND_LIMIT];
    uint64_t first_ns, last_ns;
    uint64_t records_size; /* where the whole blocks end */
    uint64_t pack_size;    /* as the index has it, else 0 */
    bool sealed, running;
    bool missed_slot;    /* of a running process, which changed it while it was being read */
    const char *failure; /* from the live log, or NULL */
    const char *damage;  /* the first that was met, or NULL */
    const char *lost;    /* damage that took an unknown set of records, or NULL */
    /* For sealing: keep the live log locked, and collect the heads. */
    bool exclusive;
    struct clc_buffer heads;
    /* For a writer that has a window: is shown every field of the records in it. */
    clc_field_visitor keep;
    void *context;
};

/* Zero it, but for `exclusive` and `keep`. Close it even after a failure. */
CLC_CHECKED clc_status catalog_open(struct catalog *catalog, const char *capture, unsigned number);
void catalog_close(struct catalog *catalog);

static inline size_t catalog_block_count(const struct catalog *catalog)
{
    return catalog->blocks.size / sizeof(struct catalog_block);
}

static inline const struct catalog_block *catalog_block(const struct catalog *catalog, size_t index)
{
    return (const struct catalog_block *)(const void *)catalog->blocks.data + index;
}

static inline const struct catalog_range *catalog_ranges(const struct catalog *catalog,
                                                         unsigned kind, size_t *count)
{
    *count = catalog->ranges[kind].size / sizeof(struct catalog_range);
    return (const void *)catalog->ranges[kind].data;
}

/* Replaces the contents of `records` with those of a block. */
CLC_CHECKED clc_status catalog_read(struct catalog *catalog, size_t index,
                                    struct clc_buffer *records);

/* The path of one of the stream's files, for messages. It lasts as long as the catalog. */
const char *catalog_file(struct catalog *catalog, const char *name);
/* Remembers a failure if it is the first, and returns it as CLC_DAMAGED. */
clc_status catalog_note_damage(struct catalog *catalog, clc_status damage);
clc_status catalog_damaged(struct catalog *catalog, const char *name, const char *what);
/* The same, where nobody can say which records went missing. */
void catalog_note_loss(struct catalog *catalog, clc_status damage);

CLC_CHECKED clc_status catalog_add(struct catalog *catalog, const struct block_head *head,
                                   uint64_t offset, const uint8_t *live);

/* Moves the stream's window up to its last launches, and leaves out what lies outside it. */
CLC_CHECKED clc_status catalog_narrow(struct catalog *catalog);
/* Packs either the slots or the other blocks onto `out`, and collects their heads. */
CLC_CHECKED clc_status catalog_pack(struct catalog *catalog, bool slots, struct clc_buffer *out);
/* Makes those the records file, so that the stream is whole at every moment. Nobody may be
 * appending to it. */
CLC_CHECKED clc_status catalog_replace(struct catalog *catalog, struct clc_bytes blocks);

/* Adds a block to the stream of a process that has ended. The catalog does not list it. */
CLC_CHECKED clc_status catalog_append(struct catalog *catalog, struct clc_bytes records);

/* The slots of a live log that hold records, as struct catalog_block with `live` set. */
struct live_contents {
    struct clc_buffer slots;
    bool whole;         /* its head passed its checks */
    uint64_t committed; /* if so: how much of the records file is whole */
};
CLC_CHECKED clc_status catalog_read_live(struct catalog *catalog, struct live_contents *live);

#endif
