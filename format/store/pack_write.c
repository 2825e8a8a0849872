#include "base/wire.h"
#include "format/store/codec.h"
#include "format/store/hash.h"
#include "format/store/pack.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

clc_status pack_writer_open(struct pack_writer *pack, const char *path)
{
    pthread_mutex_init(&pack->lock, NULL);
    atomic_init(&pack->size, PACK_MAGIC_SIZE);
    return guarded_open(&pack->file, path, O_RDWR);
}

void pack_writer_close(struct pack_writer *pack)
{
    guarded_close(&pack->file);
    seen_free(&pack->seen);
    stock_free(&pack->stock);
}

static bool already_stored(struct pack_writer *pack, struct clc_chunk *chunk)
{
    pthread_mutex_lock(&pack->lock);
    if (pack->reuses)
        stock_find(&pack->stock, chunk);
    else
        chunk->location = seen_find(&pack->seen, chunk->hash);
    pthread_mutex_unlock(&pack->lock);
    return chunk->location != 0;
}

static clc_status write_at_end(struct pack_writer *pack, struct clc_bytes entry,
                               struct clc_chunk *chunk)
{
    uint64_t location = atomic_fetch_add(&pack->size, entry.size);
    CLC_TRY(guarded_write(&pack->file, entry.data, entry.size, location));
    chunk->location = location;
    pthread_mutex_lock(&pack->lock);
    seen_add(&pack->seen, chunk);
    pthread_mutex_unlock(&pack->lock);
    return clc_ok();
}

/* It writes under the lock, so that a sweep meets no space that is taken and not yet in stock. */
static clc_status write_in_gap(struct pack_writer *pack, struct clc_bytes entry,
                               const struct clc_chunk *children, size_t count,
                               struct clc_chunk *chunk)
{
    clc_status status = clc_ok();
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    pthread_mutex_lock(&pack->lock);
    if (stock_find(&pack->stock, chunk))
        goto cleanup;
    struct clc_chunk placed = {chunk->hash, stock_take_gap(&pack->stock, entry.size)};
    if (!placed.location)
        placed.location = atomic_fetch_add(&pack->size, entry.size);
    pack->put += entry.size;
    CLC_TRY_CLEANUP(guarded_write(&pack->file, entry.data, entry.size, placed.location));
    CLC_TRY_CLEANUP(stock_add(&pack->stock, &placed, entry.size, children, count));
    *chunk = placed;
cleanup:
    pthread_mutex_unlock(&pack->lock);
    pthread_setcancelstate(cancel_state, NULL);
    return status;
}

/* Entries are found only by reference, so one that a crash leaves unwritten harms nothing. */
static clc_status append(struct pack_writer *pack, const void *data, size_t size,
                         const struct clc_chunk *children, size_t count, struct clc_chunk *chunk)
{
    uint8_t *entry = malloc(PACK_ENTRY_HEAD + size);
    uint8_t *scratch = malloc(size);
    clc_status status = clc_no_memory();
    if (entry && scratch) {
        enum codec codec;
        size_t stored = codec_pack(data, size, scratch, entry + PACK_ENTRY_HEAD, &codec);
        wire_store32(entry, (uint32_t)stored << 8 | codec);
        struct clc_bytes whole = {entry, PACK_ENTRY_HEAD + stored};
        status = pack->reuses ? write_in_gap(pack, whole, children, count, chunk)
                              : write_at_end(pack, whole, chunk);
    }
    free(scratch);
    free(entry);
    return status;
}

clc_status pack_put_chunk(struct pack_writer *pack, const void *data, size_t size,
                          struct clc_chunk *chunk)
{
    if (already_stored(pack, chunk))
        return clc_ok();
    /* Another thread may be writing to the app's memory. What is stored must have its own hash. */
    void *copy = malloc(size);
    if (!copy)
        return clc_no_memory();
    chunk->hash = clc_hash_bytes(memcpy(copy, data, size), size);
    clc_status status = append(pack, copy, size, NULL, 0, chunk);
    free(copy);
    return status;
}

static clc_status put_node(struct pack_writer *pack, const struct clc_chunk *children, size_t count,
                           struct clc_chunk *node)
{
    *node = (struct clc_chunk){hash_node(children, count), 0};
    if (!pack || already_stored(pack, node))
        return clc_ok();
    uint8_t bytes[CLC_NODE_FANOUT][PACK_CHILD_SIZE];
    for (size_t i = 0; i < count; i++) {
        wire_store64(bytes[i], children[i].hash.low);
        wire_store64(bytes[i] + 8, children[i].hash.high);
        wire_store64(bytes[i] + 16, children[i].location);
    }
    return append(pack, bytes, count * PACK_CHILD_SIZE, children, count, node);
}

/* The leaves of a tree are given either by name or as bytes. */
struct leaves {
    struct pack_writer *pack;
    const struct clc_chunk *chunks;
    const uint8_t *data;
    uint64_t size;
};

static clc_status put_leaf(const struct leaves *leaves, size_t index, struct clc_chunk *chunk)
{
    if (leaves->chunks) {
        *chunk = (struct clc_chunk){leaves->chunks[index].hash,
                                    leaves->pack ? leaves->chunks[index].location : 0};
        return clc_ok();
    }
    const uint8_t *data = leaves->data + index * CLC_CHUNK_SIZE;
    size_t size = clc_chunk_size(leaves->size, index);
    *chunk = (struct clc_chunk){clc_hash_bytes(data, size), 0};
    return leaves->pack ? pack_put_chunk(leaves->pack, data, size, chunk) : clc_ok();
}

static clc_status put_subtree(const struct leaves *leaves, size_t first, size_t count,
                              struct clc_chunk *root)
{
    if (count == 1)
        return put_leaf(leaves, first, root);
    struct clc_chunk children[CLC_NODE_FANOUT];
    size_t stride = pack_root_stride(count), child_count = 0;
    for (size_t done = 0; done < count; done += stride)
        CLC_TRY(put_subtree(leaves, first + done, count - done < stride ? count - done : stride,
                            &children[child_count++]));
    return put_node(leaves->pack, children, child_count, root);
}

clc_status pack_put_content(struct pack_writer *pack, const struct clc_chunk *chunks,
                            const void *data, uint64_t size, struct clc_content *content)
{
    *content = (struct clc_content){0};
    if (size > CLC_MAX_CONTENT_SIZE)
        return clc_fail(CLC_UNSUPPORTED, "a capture holds no allocation above 1 TiB");
    struct clc_chunk root = {0};
    if (size)
        CLC_TRY(put_subtree(&(struct leaves){pack, chunks, data, size}, 0, clc_chunk_count(size),
                            &root));
    *content = (struct clc_content){size, root};
    return clc_ok();
}

struct clc_content clc_content_of(const void *data, uint64_t size)
{
    struct clc_content content;
    clc_ignore(pack_put_content(NULL, NULL, data, size, &content));
    return content;
}
