#include "format/store/hash.h"

#include "base/wire.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* Keeps a node's hash apart from that of a chunk with the same bytes. */
#define NODE_SEED 1

struct clc_hash clc_hash_bytes(const void *data, size_t size)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f"))
        return hash_bytes_avx512(data, size);
    if (__builtin_cpu_supports("avx2"))
        return hash_bytes_avx2(data, size);
#endif
    XXH128_hash_t hash = XXH3_128bits(data, size);
    return (struct clc_hash){hash.low64, hash.high64};
}

uint64_t hash_checksum(const void *data, size_t size, uint64_t seed)
{
    return XXH3_64bits_withSeed(data, size, seed);
}

struct clc_hash hash_node(const struct clc_chunk *children, size_t count)
{
    uint8_t hashes[CLC_NODE_FANOUT][16];
    for (size_t i = 0; i < count; i++) {
        wire_store64(hashes[i], children[i].hash.low);
        wire_store64(hashes[i] + 8, children[i].hash.high);
    }
    XXH128_hash_t hash = XXH3_128bits_withSeed(hashes, count * sizeof hashes[0], NODE_SEED);
    return (struct clc_hash){hash.low64, hash.high64};
}
