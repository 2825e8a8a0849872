/* Hashes a few fields, one after another, to tell things apart. The result is never stored.
 * Any thread. */
#ifndef CLC_ANALYSIS_COMMON_MIX_H
#define CLC_ANALYSIS_COMMON_MIX_H

#include "format/store/content.h"

#include <string.h>

static inline uint64_t clc_mix(uint64_t hash, const void *data, size_t size)
{
    const uint64_t pair[] = {hash, clc_hash_bytes(data, size).low};
    return clc_hash_bytes(pair, sizeof pair).low;
}

static inline uint64_t clc_mix_text(uint64_t hash, const char *text)
{
    return clc_mix(hash, text, strlen(text));
}

/* For a number, an array or a struct without padding. */
#define CLC_MIX(hash, field) clc_mix(hash, &(field), sizeof(field))

#endif
