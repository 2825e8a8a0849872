/* Where an entry of the pack lies: the number of a file, and an offset in it. */
#ifndef CLC_FORMAT_STORE_LOCATION_H
#define CLC_FORMAT_STORE_LOCATION_H

#include <stdint.h>

enum {
    /* A file takes one write at a time, so a pack that many threads fill is spread over several. */
    PACK_FILES = 16,
    PACK_OFFSET_BITS = 48
};

static inline uint64_t pack_location(uint64_t file, uint64_t offset)
{
    return file << PACK_OFFSET_BITS | offset;
}

static inline uint64_t pack_file_of(uint64_t location)
{
    return location >> PACK_OFFSET_BITS;
}

static inline uint64_t pack_offset_of(uint64_t location)
{
    return location & ((UINT64_C(1) << PACK_OFFSET_BITS) - 1);
}

#endif
