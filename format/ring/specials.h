/* Finds the NaNs and Infs among floating-point numbers of any format. Any thread. */
#ifndef CLC_FORMAT_RING_SPECIALS_H
#define CLC_FORMAT_RING_SPECIALS_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum special {
    SPECIAL_NAN,
    SPECIAL_INF,
    SPECIAL_NONE
};

/* A format, whose numbers have `size` bytes. All 0 for one that has neither. */
struct specials {
    uint32_t size;
    uint64_t magnitude; /* all bits but the sign */
    uint64_t least_nan, inf;
};

/* Of one chunk. A count stops at its limit, and `first` is 0 where there is none. */
union special_counts {
    struct {
        uint16_t count, first;
    } of[SPECIAL_NONE];
    uint64_t word;
};

/* The bits of its Inf tell a format, or those of its NaN where it has no Inf. */
static inline struct specials specials_from(uint64_t inf)
{
    if (!inf)
        return (struct specials){0};
    uint64_t magnitude = UINT64_MAX >> __builtin_clzll(inf);
    return (struct specials){(uint32_t)(65 - __builtin_clzll(inf)) / 8, magnitude,
                             inf + (inf != magnitude), inf};
}

static inline uint64_t specials_bits(const struct specials *specials, const uint8_t *number)
{
    uint64_t bits = 0;
    memcpy(&bits, number, specials->size);
    return bits;
}

static inline enum special specials_kind(const struct specials *specials, uint64_t bits)
{
    bits &= specials->magnitude;
    return bits >= specials->least_nan ? SPECIAL_NAN
           : bits == specials->inf     ? SPECIAL_INF
                                       : SPECIAL_NONE;
}

/* Adding the lowest bit of `inf` to a special magnitude carries into the sign, so whole words can
 * be searched at once. */
static inline bool specials_among(const struct specials *specials, const uint8_t *bytes,
                                  size_t size)
{
    uint64_t each = UINT64_MAX / (specials->magnitude << 1 | 1), found = 0, word, last = 0;
    uint64_t magnitudes = specials->magnitude * each;
    uint64_t carries = (specials->inf & -specials->inf) * each;
    for (size_t at = 0; at + sizeof word <= size; at += sizeof word) {
        memcpy(&word, bytes + at, sizeof word);
        found |= (word & magnitudes) + carries;
    }
    memcpy(&last, bytes + size - size % sizeof last, size % sizeof last);
    return (found | ((last & magnitudes) + carries)) & ~magnitudes;
}

static inline union special_counts specials_count(const struct specials *specials,
                                                  const uint8_t *bytes, size_t size)
{
    union special_counts counts = {.word = 0};
    if (!specials->size || !specials_among(specials, bytes, size))
        return counts;
    for (size_t i = size / specials->size; i-- > 0;) {
        enum special kind =
            specials_kind(specials, specials_bits(specials, bytes + i * specials->size));
        if (kind != SPECIAL_NONE) {
            counts.of[kind].count += counts.of[kind].count < UINT16_MAX;
            counts.of[kind].first = (uint16_t)i;
        }
    }
    return counts;
}

#endif
