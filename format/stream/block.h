/* A block: one thread's records, compressed, behind a head that says which ids they have.
 * Any thread may call these functions. */
#ifndef CLC_FORMAT_STREAM_BLOCK_H
#define CLC_FORMAT_STREAM_BLOCK_H

#include "format/record/records.h"

#define BLOCK_MAGIC "CLCB"

enum {
    BLOCK_MAGIC_SIZE = 4,
    BLOCK_MAX_HEAD = 4096,
    BLOCK_MAX_SIZE = 16 << 20, /* of its records, and so of one record */
};

struct block_kind {
    uint64_t count, first_id, last_id;
};

struct block_head {
    uint64_t serial; /* tells a block from the live slot that it was made of */
    uint32_t thread;
    uint32_t head_size, raw_size, stored_size;
    uint64_t checksum; /* of the stored bytes */
    uint64_t first_ns, last_ns;
    uint64_t kinds; /* a bit for each entry of `of` that is filled */
    struct block_kind of[CLC_KIND_LIMIT];
};

/* Fills in what `records` say about themselves. False: they are malformed. */
bool block_describe(struct clc_bytes records, struct block_head *head);
/* Appends a whole block to `out`, and says how long its head is. */
CLC_CHECKED clc_status block_pack(struct clc_bytes records, uint64_t serial, uint32_t thread,
                                  struct clc_buffer *out, size_t *head_size);
/* Reads the head at the front of `in`. False: there is none, or it fails its checksum. */
bool block_take_head(struct clc_bytes *in, struct block_head *head);
bool block_unpack(struct clc_bytes stored, uint64_t checksum, uint8_t *records, size_t raw_size);

#endif
