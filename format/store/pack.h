/* The pack, which holds chunks and the tree nodes that list them.
 * Any thread may use an open pack. */
#ifndef CLC_FORMAT_STORE_PACK_H
#define CLC_FORMAT_STORE_PACK_H

#include "base/guarded.h"
#include "format/store/stock.h"

#include <pthread.h>

/* Remembers where chunks were stored, in bounded memory. A chunk that it forgets is only stored
 * again. Zero-initialise it; the caller locks. */
struct seen_chunks {
    struct clc_chunk *slots;
    size_t capacity, count;
};

/* The location, or 0. */
uint64_t seen_find(const struct seen_chunks *seen, struct clc_hash hash);
void seen_add(struct seen_chunks *seen, const struct clc_chunk *chunk);
void seen_free(struct seen_chunks *seen);

#define PACK_MAGIC "CLCPACK1"

enum {
    PACK_MAGIC_SIZE = 8,
    PACK_ENTRY_HEAD = 4, /* stored size << 8 | codec */
    PACK_CHILD_SIZE = 24,
    PACK_SPREAD_VERSION = 2, /* of the format, for a pack of several files */
};

/* Makes the name of a later file from that of the first, and its number. */
#define PACK_LATER_FILE "%s-%u"

struct pack_writer {
    struct pack_file {
        struct guarded_file guarded;
        _Atomic uint64_t end;
    } files[PACK_FILES];
    atomic_uint file_count;
    /* A thread takes one while it stores an entry, and writes to the file of the same number. */
    struct pack_desk {
        atomic_bool is_taken;
        struct pack_room *room;
    } desks[PACK_FILES];
    _Atomic uint64_t size; /* of all files */
    bool reuses;           /* its space: `stock` then takes the place of `seen` */
    _Atomic uint64_t put;  /* how many bytes it has then written in all */
    /* Shared while space is taken and not yet in stock, which no sweep may meet. Before `lock`. */
    pthread_rwlock_t writing;
    pthread_mutex_t lock; /* for these two */
    struct seen_chunks seen;
    struct stock stock;
};

/* Appends to a first file that exists and holds the magic. Closing accepts a zeroed writer. */
CLC_CHECKED clc_status pack_writer_open(struct pack_writer *pack, const char *path);
void pack_writer_close(struct pack_writer *pack);
/* Adds files up to `count`, as far as they can be made. Call it at most once. */
void pack_spread(struct pack_writer *pack, unsigned count);
/* Where it reuses space: stock_sweep() of all its files. */
uint64_t pack_sweep(struct pack_writer *pack, uint64_t horizon);
/* `chunk->hash` is given. The first is for bytes that another thread may have changed since.
 * The second is quicker, and compresses a little less. */
CLC_CHECKED clc_status pack_put_chunk(struct pack_writer *pack, const void *data, size_t size,
                                      struct clc_chunk *chunk);
CLC_CHECKED clc_status pack_put_steady_chunk(struct pack_writer *pack, const void *data,
                                             size_t size, struct clc_chunk *chunk);
/* Of `chunks`, or where that is NULL of `data`. With a NULL pack, it only computes hashes. */
CLC_CHECKED clc_status pack_put_content(struct pack_writer *pack, const struct clc_chunk *chunks,
                                        const void *data, uint64_t size,
                                        struct clc_content *content);

/* Later files are opened for each read, since a capture may have hundreds of packs. */
struct pack_reader {
    int file;         /* the first; -1: every read of it fails */
    int directory;    /* which `name` counts from */
    const char *name; /* of the first file */
    const char *path; /* the same, for messages */
    bool reused;      /* its writer is filling the space of what it has dropped */
};

/* How many bytes the later files have. */
uint64_t pack_later_size(int directory, const char *name);

CLC_CHECKED clc_status pack_get_chunk(const struct pack_reader *pack, const struct clc_chunk *chunk,
                                      size_t size, void *data);
CLC_CHECKED clc_status pack_list_chunks(const struct pack_reader *pack,
                                        const struct clc_content *content, size_t first,
                                        size_t count, struct clc_chunk *chunks);
CLC_CHECKED clc_status pack_get_content(const struct pack_reader *pack,
                                        const struct clc_content *content, uint64_t offset,
                                        uint64_t size, void *data);

/* Calls `visit` for each chunk that differs between two contents of one size, in order. */
typedef clc_status (*pack_change_visitor)(size_t index, const struct clc_chunk chunks[2],
                                          void *context);
CLC_CHECKED clc_status pack_visit_changes(const struct pack_reader *pack,
                                          const struct clc_content contents[2],
                                          pack_change_visitor visit, void *context);

/* How many chunks lie under each child of a node that has `count` chunks under it. */
static inline size_t pack_root_stride(size_t count)
{
    size_t stride = 1;
    while (stride * CLC_NODE_FANOUT < count)
        stride *= CLC_NODE_FANOUT;
    return stride;
}

#endif
