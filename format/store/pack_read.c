#include "base/file.h"
#include "base/wire.h"
#include "format/store/codec.h"
#include "format/store/hash.h"
#include "format/store/pack.h"

#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static const char *name_file(const char *first, uint64_t number, char name[PATH_MAX])
{
    if (!number)
        return first;
    return snprintf(name, PATH_MAX, PACK_LATER_FILE, first, (unsigned)number) < PATH_MAX ? name
                                                                                         : "";
}

uint64_t pack_later_size(int directory, const char *name)
{
    uint64_t size = 0;
    for (unsigned number = 1; number < PACK_FILES; number++) {
        char later[PATH_MAX];
        struct stat file;
        if (fstatat(directory, name_file(name, number, later), &file, AT_SYMLINK_NOFOLLOW) == 0)
            size += (uint64_t)file.st_size;
    }
    return size;
}

static clc_status damaged(const struct pack_reader *pack, const struct clc_chunk *chunk)
{
    char path[PATH_MAX];
    if (pack->reused)
        return clc_fail(CLC_NOT_FOUND,
                        "the app still runs, and --keep-last has dropped that memory "
                        "by now; end the app, or stop it with 'kill -STOP'");
    return clc_fail(CLC_DAMAGED, "%s is damaged: the chunk at byte %" PRIu64 " fails its check",
                    name_file(pack->path, pack_file_of(chunk->location), path),
                    pack_offset_of(chunk->location));
}

static clc_status read_from(const struct pack_reader *pack, int file, const struct clc_chunk *chunk,
                            size_t size, void *data)
{
    uint8_t head[PACK_ENTRY_HEAD];
    uint64_t offset = pack_offset_of(chunk->location), body = offset + sizeof head;
    if (!size || size > CLC_CHUNK_SIZE || !clc_read_at(file, head, sizeof head, offset))
        return damaged(pack, chunk);
    size_t stored = wire_load32(head) >> 8;
    if (stored > size)
        return damaged(pack, chunk);
    if (head[0] == CODEC_RAW && stored == size)
        return clc_read_at(file, data, size, body) ? clc_ok() : damaged(pack, chunk);
    uint8_t *scratch = malloc(stored + size);
    if (!scratch)
        return clc_no_memory();
    bool whole =
        clc_read_at(file, scratch, stored, body) &&
        codec_unpack(head[0], (struct clc_bytes){scratch, stored}, scratch + stored, data, size);
    free(scratch);
    return whole ? clc_ok() : damaged(pack, chunk);
}

static clc_status read_later_file(const struct pack_reader *pack, const struct clc_chunk *chunk,
                                  size_t size, void *data)
{
    char name[PATH_MAX], path[PATH_MAX];
    uint64_t number = pack_file_of(chunk->location), file_size;
    int file;
    clc_status status = clc_file_open(pack->directory, name_file(pack->name, number, name),
                                      name_file(pack->path, number, path), &file, &file_size);
    if (clc_failed(status)) {
        status.code = status.code == CLC_NOT_FOUND ? CLC_DAMAGED : status.code;
        return status;
    }
    status = read_from(pack, file, chunk, size, data);
    clc_file_close(file);
    return status;
}

static clc_status read_entry(const struct pack_reader *pack, const struct clc_chunk *chunk,
                             size_t size, void *data)
{
    if (!chunk->location)
        return clc_fail(CLC_NOT_FOUND, "only a hash of this memory was saved");
    if (pack_file_of(chunk->location))
        return read_later_file(pack, chunk, size, data);
    if (pack->file < 0)
        return clc_fail(CLC_DAMAGED, "%s is missing or cannot be read", pack->path);
    return read_from(pack, pack->file, chunk, size, data);
}

clc_status pack_get_chunk(const struct pack_reader *pack, const struct clc_chunk *chunk,
                          size_t size, void *data)
{
    CLC_TRY(read_entry(pack, chunk, size, data));
    return clc_hash_equal(clc_hash_bytes(data, size), chunk->hash) ? clc_ok()
                                                                   : damaged(pack, chunk);
}

static clc_status get_node(const struct pack_reader *pack, const struct clc_chunk *node,
                           size_t count, struct clc_chunk *children)
{
    uint8_t bytes[CLC_NODE_FANOUT][PACK_CHILD_SIZE] = {{0}};
    CLC_TRY(read_entry(pack, node, count * PACK_CHILD_SIZE, bytes));
    for (size_t i = 0; i < count; i++) {
        children[i] = (struct clc_chunk){{wire_load64(bytes[i]), wire_load64(bytes[i] + 8)},
                                         wire_load64(bytes[i] + 16)};
        if (!children[i].location)
            return damaged(pack, node);
    }
    return clc_hash_equal(hash_node(children, count), node->hash) ? clc_ok() : damaged(pack, node);
}

/* Lists the chunks from `first` up to `end` of the `total` that lie under `root`. */
static clc_status list_subtree(const struct pack_reader *pack, const struct clc_chunk *root,
                               size_t total, size_t first, size_t end, struct clc_chunk *chunks)
{
    if (total == 1) {
        *chunks = *root;
        return clc_ok();
    }
    struct clc_chunk children[CLC_NODE_FANOUT] = {0};
    size_t stride = pack_root_stride(total);
    CLC_TRY(get_node(pack, root, (total + stride - 1) / stride, children));
    for (size_t at = first; at < end;) {
        size_t base = at / stride * stride;
        size_t under = total - base < stride ? total - base : stride;
        size_t stop = end - base < under ? end - base : under;
        CLC_TRY(list_subtree(pack, &children[at / stride], under, at - base, stop,
                             chunks + (at - first)));
        at = base + stop;
    }
    return clc_ok();
}

clc_status pack_list_chunks(const struct pack_reader *pack, const struct clc_content *content,
                            size_t first, size_t count, struct clc_chunk *chunks)
{
    size_t total = clc_chunk_count(content->size);
    if (first > total || count > total - first)
        return clc_fail(CLC_INVALID, "that range lies outside the saved memory");
    return count ? list_subtree(pack, &content->root, total, first, first + count, chunks)
                 : clc_ok();
}

static clc_status visit_subtrees(const struct pack_reader *pack, const struct clc_chunk roots[2],
                                 size_t first, size_t total, pack_change_visitor visit,
                                 void *context)
{
    if (clc_hash_equal(roots[0].hash, roots[1].hash))
        return clc_ok();
    if (total == 1)
        return visit(first, roots, context);
    struct clc_chunk children[2][CLC_NODE_FANOUT] = {0};
    size_t stride = pack_root_stride(total), count = (total + stride - 1) / stride;
    CLC_TRY(get_node(pack, &roots[0], count, children[0]));
    CLC_TRY(get_node(pack, &roots[1], count, children[1]));
    for (size_t i = 0; i < count; i++)
        CLC_TRY(visit_subtrees(pack, (struct clc_chunk[]){children[0][i], children[1][i]},
                               first + i * stride, i + 1 < count ? stride : total - i * stride,
                               visit, context));
    return clc_ok();
}

clc_status pack_visit_changes(const struct pack_reader *pack, const struct clc_content contents[2],
                              pack_change_visitor visit, void *context)
{
    return visit_subtrees(pack, (struct clc_chunk[]){contents[0].root, contents[1].root}, 0,
                          clc_chunk_count(contents[0].size), visit, context);
}

static clc_status get_piece(const struct pack_reader *pack, const struct clc_chunk *chunk,
                            size_t chunk_size, size_t skip, size_t size, uint8_t *data)
{
    if (size == chunk_size)
        return pack_get_chunk(pack, chunk, size, data);
    uint8_t *whole = malloc(chunk_size);
    if (!whole)
        return clc_no_memory();
    clc_status status = pack_get_chunk(pack, chunk, chunk_size, whole);
    if (!clc_failed(status))
        memcpy(data, whole + skip, size);
    free(whole);
    return status;
}

clc_status pack_get_content(const struct pack_reader *pack, const struct clc_content *content,
                            uint64_t offset, uint64_t size, void *data)
{
    if (offset > content->size || size > content->size - offset)
        return clc_fail(CLC_INVALID, "that range lies outside the saved memory");
    uint64_t end = offset + size;
    for (uint64_t at = offset; at < end;) {
        struct clc_chunk chunks[CLC_NODE_FANOUT] = {0};
        size_t first = at / CLC_CHUNK_SIZE, count = clc_chunk_count(end) - first;
        if (count > CLC_NODE_FANOUT - first % CLC_NODE_FANOUT)
            count = CLC_NODE_FANOUT - first % CLC_NODE_FANOUT;
        CLC_TRY(pack_list_chunks(pack, content, first, count, chunks));
        for (size_t i = 0; i < count; i++) {
            size_t chunk_size = clc_chunk_size(content->size, first + i);
            size_t skip = at % CLC_CHUNK_SIZE;
            size_t piece = end - at < chunk_size - skip ? end - at : chunk_size - skip;
            CLC_TRY(get_piece(pack, &chunks[i], chunk_size, skip, piece,
                              (uint8_t *)data + (at - offset)));
            at += piece;
        }
    }
    return clc_ok();
}
