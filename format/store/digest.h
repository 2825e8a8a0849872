/* A chunk's digest, which a device can compute as fast as it reads memory. Any thread.
 *
 * It is two sums, over the chunk's words, of a bijective mix of the word, its place and a key. So a
 * change to one word always shows, and any other change, a swap too, must make two unrelated 64-bit
 * sums cancel. Sums need no order, which lets neighbouring threads read neighbouring words. */
#ifndef CLC_FORMAT_STORE_DIGEST_H
#define CLC_FORMAT_STORE_DIGEST_H

#include "base/wire.h"
#include "format/store/content.h"

#include <string.h>

struct clc_digest_key {
    uint64_t base[2];
    uint64_t step[2]; /* odd; or the second is 0, and so is the second sum */
};

/* That of the digests in a capture. One sum is quicker than a GPU's memory, and two are not. */
#define CLC_FORMAT_KEY ((struct clc_digest_key){{0x243f6a8885a308d3}, {0xa4093822299f31d1}})

static inline uint64_t clc_digest_mix(uint64_t x)
{
    x = (x ^ x >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    x = (x ^ x >> 27) * UINT64_C(0x94d049bb133111eb);
    return x ^ x >> 31;
}

/* Words are little-endian, and zeros fill the last. */
static inline struct clc_hash clc_digest_chunk(const void *data, size_t size,
                                               const struct clc_digest_key *key)
{
    struct clc_hash sum = {0};
    for (size_t place = 0; place * 8 < size; place++) {
        uint8_t last[8] = {0};
        const uint8_t *at = (const uint8_t *)data + place * 8;
        uint64_t word = wire_load64(size - place * 8 < 8 ? memcpy(last, at, size % 8) : at);
        sum.low += clc_digest_mix(word ^ (key->base[0] + key->step[0] * place));
        if (key->step[1])
            sum.high +=
                clc_digest_mix((word << 32 | word >> 32) ^ (key->base[1] + key->step[1] * place));
    }
    return sum;
}

#endif
