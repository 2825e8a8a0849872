#include "format/copy_store.h"

#include <string.h>
#include <uthash.h>

/* The store keeps a chunk once by itself, so forgetting costs only time. */
#define MAX_REMEMBERED (1u << 18)

/* A chunk or a whole content. */
struct clc_copied {
    struct key {
        struct clc_hash hash;
        uint64_t size;
    } key;
    uint64_t location;
    UT_hash_handle hh;
};

static bool recall(struct clc_store_copy *copy, struct clc_chunk *chunk, uint64_t size)
{
    struct key key = {chunk->hash, size};
    struct clc_copied *found;
    // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): hashes its key by bytes
    HASH_FIND(hh, copy->copied, &key, sizeof key, found);
    if (found)
        chunk->location = found->location;
    return found != NULL;
}

static void remember(struct clc_store_copy *copy, const struct clc_chunk *chunk, uint64_t size)
{
    if (HASH_COUNT(copy->copied) == MAX_REMEMBERED) {
        HASH_CLEAR(hh, copy->copied);
        clc_arena_reset(&copy->arena);
    }
    struct clc_copied *entry = clc_arena_array(&copy->arena, 1, sizeof *entry);
    if (!entry)
        return;
    entry->key = (struct key){chunk->hash, size};
    entry->location = chunk->location;
    HASH_ADD(hh, copy->copied, key, sizeof entry->key, entry);
}

static clc_status store(struct clc_store_copy *copy, const struct clc_live *live,
                        uint64_t allocation, struct clc_content *content)
{
    if (recall(copy, &content->root, content->size))
        return clc_ok();
    size_t count = clc_chunk_count(content->size);
    struct clc_chunk *chunks = (void *)clc_buffer_room(&copy->names, count * sizeof *chunks);
    uint8_t *bytes = clc_buffer_room(&copy->bytes, CLC_CHUNK_SIZE);
    if (!chunks || !bytes)
        return clc_no_memory();
    if (live) {
        const struct clc_chunk *given;
        CLC_TRY(live->chunks(live->context, allocation, &given));
        memcpy(chunks, given, count * sizeof *chunks);
    } else {
        CLC_TRY(clc_reader_chunks(copy->reader, content, 0, count, chunks));
    }
    for (size_t i = 0; i < count; i++) {
        size_t size = clc_chunk_size(content->size, i);
        if (recall(copy, &chunks[i], size))
            continue;
        CLC_TRY(live ? live->read(live->context, allocation, i * CLC_CHUNK_SIZE, size, bytes)
                     : clc_reader_chunk(copy->reader, &chunks[i], size, bytes));
        CLC_TRY(clc_writer_chunk(copy->writer, bytes, size, &chunks[i]));
        remember(copy, &chunks[i], size);
    }
    CLC_TRY(clc_writer_tree(copy->writer, chunks, content->size, content));
    if (count > 1)
        remember(copy, &content->root, content->size);
    return clc_ok();
}

clc_status clc_copy_content(struct clc_store_copy *copy, struct clc_content *content)
{
    return clc_content_stored(content) ? store(copy, NULL, 0, content) : clc_ok();
}

clc_status clc_copy_live(struct clc_store_copy *copy, const struct clc_live *live,
                         const struct clc_allocation *allocation, struct clc_content *content)
{
    CLC_TRY(clc_live_content(live, allocation->id, allocation->size, content));
    return store(copy, live, allocation->id, content);
}

void clc_store_copy_free(struct clc_store_copy *copy)
{
    HASH_CLEAR(hh, copy->copied);
    clc_arena_free(&copy->arena);
    clc_buffer_free(&copy->names);
    clc_buffer_free(&copy->bytes);
}
