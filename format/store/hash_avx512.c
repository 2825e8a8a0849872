/* The build compiles this file with -mavx512f on x86-64. */
#include "format/store/hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

struct clc_hash hash_bytes_avx512(const void *data, size_t size)
{
    XXH128_hash_t hash = XXH3_128bits(data, size);
    return (struct clc_hash){hash.low64, hash.high64};
}
