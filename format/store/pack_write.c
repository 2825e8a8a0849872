#include "base/file.h"
#include "base/wire.h"
#include "format/store/codec.h"
#include "format/store/hash.h"
#include "format/store/pack.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* It is kept, because malloc() would give so much back to the system after each entry. */
struct pack_room {
    uint8_t copy[CLC_CHUNK_SIZE], scratch[CLC_CHUNK_SIZE], entry[PACK_ENTRY_HEAD + CLC_CHUNK_SIZE];
};

struct entry {
    const void *data;
    size_t size;
    bool may_change, hurries;
    const struct clc_chunk *children; /* of a node */
    size_t child_count;
};

static clc_status add_file(struct pack_writer *pack, const char *path)
{
    struct pack_file *file = &pack->files[pack->file_count];
    CLC_TRY(guarded_open(&file->guarded, path, O_RDWR));
    off_t end = lseek(file->guarded.descriptor, 0, SEEK_END);
    if (end < 0)
        return clc_fail_errno("cannot write %s", path);
    file->end = (uint64_t)end;
    pack->size += (uint64_t)end;
    pack->file_count++;
    return clc_ok();
}

clc_status pack_writer_open(struct pack_writer *pack, const char *path)
{
    /* It is held for less time than a thread takes to wake. */
    pack->lock = (pthread_mutex_t)PTHREAD_ADAPTIVE_MUTEX_INITIALIZER_NP;
    pack->writing = (pthread_rwlock_t)PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
    return add_file(pack, path);
}

void pack_spread(struct pack_writer *pack, unsigned count)
{
    for (unsigned number = 1; number < count && number < PACK_FILES; number++) {
        char path[PATH_MAX];
        if (snprintf(path, sizeof path, PACK_LATER_FILE, pack->files[0].guarded.path, number) >=
                PATH_MAX ||
            clc_failed(clc_file_replace(AT_FDCWD, path, PACK_MAGIC, PACK_MAGIC_SIZE)) ||
            clc_failed(add_file(pack, path)))
            return;
    }
}

void pack_writer_close(struct pack_writer *pack)
{
    for (size_t i = 0; i < PACK_FILES; i++) {
        guarded_close(&pack->files[i].guarded);
        free(pack->desks[i].room);
    }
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

static uint64_t extend(struct pack_writer *pack, unsigned number, size_t size)
{
    pack->size += size;
    return pack_location(number, atomic_fetch_add(&pack->files[number].end, size));
}

static clc_status write_at(struct pack_writer *pack, struct clc_bytes bytes, uint64_t location)
{
    return guarded_write(&pack->files[pack_file_of(location)].guarded, bytes.data, bytes.size,
                         pack_offset_of(location));
}

static clc_status write_at_end(struct pack_writer *pack, unsigned number, struct clc_bytes entry,
                               struct clc_chunk *chunk)
{
    uint64_t location = extend(pack, number, entry.size);
    CLC_TRY(write_at(pack, entry, location));
    chunk->location = location;
    pthread_mutex_lock(&pack->lock);
    seen_add(&pack->seen, chunk);
    pthread_mutex_unlock(&pack->lock);
    return clc_ok();
}

/* Another file's gap will do too, so that several files take no more space than one. */
static uint64_t take_space(struct pack_writer *pack, unsigned number, size_t size)
{
    uint64_t location = 0;
    pthread_mutex_lock(&pack->lock);
    for (unsigned i = 0, count = pack->file_count; !location && i < count; i++)
        location = stock_take_gap(&pack->stock, (number + i) % count, size);
    pthread_mutex_unlock(&pack->lock);
    pack->put += size;
    return location ? location : extend(pack, number, size);
}

/* Of two threads that store the same bytes, the later leaves its space to the next sweep. */
static clc_status write_in_gap(struct pack_writer *pack, unsigned number, struct clc_bytes bytes,
                               const struct entry *entry, struct clc_chunk *chunk)
{
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    pthread_rwlock_rdlock(&pack->writing);
    struct clc_chunk placed = {chunk->hash, take_space(pack, number, bytes.size)};
    clc_status status = write_at(pack, bytes, placed.location);
    pthread_mutex_lock(&pack->lock);
    if (!clc_failed(status) && !stock_find(&pack->stock, chunk)) {
        status = stock_add(&pack->stock, &placed, bytes.size, entry->children, entry->child_count);
        chunk->location = clc_failed(status) ? 0 : placed.location;
    }
    pthread_mutex_unlock(&pack->lock);
    pthread_rwlock_unlock(&pack->writing);
    pthread_setcancelstate(cancel_state, NULL);
    return status;
}

uint64_t pack_sweep(struct pack_writer *pack, uint64_t horizon)
{
    uint64_t ends[PACK_FILES] = {0};
    pthread_rwlock_wrlock(&pack->writing);
    for (unsigned i = 0; i < pack->file_count; i++)
        ends[i] = pack->files[i].end;
    pthread_mutex_lock(&pack->lock);
    uint64_t kept = stock_sweep(&pack->stock, horizon, PACK_MAGIC_SIZE, ends);
    pthread_mutex_unlock(&pack->lock);
    pthread_rwlock_unlock(&pack->writing);
    return kept;
}

/* Entries are found only by reference, so one that a crash leaves unwritten harms nothing. */
static clc_status append_in(struct pack_writer *pack, unsigned number, struct pack_room *room,
                            const struct entry *entry, struct clc_chunk *chunk)
{
    const void *data = entry->data;
    if (entry->may_change) {
        data = memcpy(room->copy, data, entry->size);
        chunk->hash = clc_hash_bytes(data, entry->size);
    }
    enum codec codec;
    size_t stored = codec_pack(data, entry->size, entry->hurries, room->scratch,
                               room->entry + PACK_ENTRY_HEAD, &codec);
    wire_store32(room->entry, (uint32_t)stored << 8 | codec);
    struct clc_bytes whole = {room->entry, PACK_ENTRY_HEAD + stored};
    number %= pack->file_count;
    return pack->reuses ? write_in_gap(pack, number, whole, entry, chunk)
                        : write_at_end(pack, number, whole, chunk);
}

static clc_status append(struct pack_writer *pack, const struct entry *entry,
                         struct clc_chunk *chunk)
{
    /* A thread goes back to its last desk, whose room its core still has in cache. */
    static _Thread_local unsigned last;
    struct pack_desk spare = {0}, *desk = &spare;
    for (unsigned next = 0; desk == &spare && next <= PACK_FILES; next++) {
        if (atomic_exchange(&pack->desks[last].is_taken, true))
            last = next % PACK_FILES;
        else
            desk = &pack->desks[last];
    }
    if (!desk->room)
        desk->room = malloc(sizeof *desk->room);
    clc_status status =
        desk->room ? append_in(pack, last, desk->room, entry, chunk) : clc_no_memory();
    desk->is_taken = false;
    free(spare.room);
    return status;
}

clc_status pack_put_chunk(struct pack_writer *pack, const void *data, size_t size,
                          struct clc_chunk *chunk)
{
    return already_stored(pack, chunk)
               ? clc_ok()
               : append(pack, &(struct entry){data, size, .may_change = true}, chunk);
}

clc_status pack_put_steady_chunk(struct pack_writer *pack, const void *data, size_t size,
                                 struct clc_chunk *chunk)
{
    return already_stored(pack, chunk)
               ? clc_ok()
               : append(pack, &(struct entry){data, size, .hurries = true}, chunk);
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
    return append(
        pack,
        &(struct entry){bytes, count * PACK_CHILD_SIZE, .children = children, .child_count = count},
        node);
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
