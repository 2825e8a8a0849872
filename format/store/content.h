/* The name of some bytes in the chunk store: one version of an allocation, a binary, an upload.
 * Equal bytes have equal hashes in every capture, so contents compare without being read. */
#ifndef CLC_FORMAT_STORE_CONTENT_H
#define CLC_FORMAT_STORE_CONTENT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Both are part of the format, because a content's hash depends on them. */
#define CLC_CHUNK_SIZE ((size_t)64 << 10)
#define CLC_NODE_FANOUT ((size_t)128)

#define CLC_MAX_CONTENT_SIZE ((uint64_t)1 << 40)

struct clc_hash {
    uint64_t low, high;
};

struct clc_chunk {
    struct clc_hash hash;
    uint64_t location; /* in the pack; 0 when only the hash was kept */
};

/* Chunks are the leaves of a tree whose nodes are stored like chunks. Size 0 means no content. */
struct clc_content {
    uint64_t size;
    struct clc_chunk root;
};

static inline bool clc_hash_equal(struct clc_hash a, struct clc_hash b)
{
    return a.low == b.low && a.high == b.high;
}

static inline bool clc_content_equal(const struct clc_content *a, const struct clc_content *b)
{
    return a->size == b->size && clc_hash_equal(a->root.hash, b->root.hash);
}

static inline bool clc_content_stored(const struct clc_content *content)
{
    return content->root.location != 0;
}

static inline size_t clc_chunk_count(uint64_t size)
{
    return (size_t)(size / CLC_CHUNK_SIZE + (size % CLC_CHUNK_SIZE != 0));
}

/* The size of chunk `index` of a content of `size` bytes: only the last may be short. */
static inline size_t clc_chunk_size(uint64_t size, size_t index)
{
    uint64_t rest = size - (uint64_t)index * CLC_CHUNK_SIZE;
    return rest < CLC_CHUNK_SIZE ? (size_t)rest : CLC_CHUNK_SIZE;
}

/* xxHash3-128, with the widest vector code that this processor has. */
struct clc_hash clc_hash_bytes(const void *data, size_t size);
/* The content that storing these bytes would give, without a location. */
struct clc_content clc_content_of(const void *data, uint64_t size);

#endif
