/* The live log: a memory-mapped slot for each thread's newest records, which outlive the process
 * because the pages are the file's. Each word that says how much is valid changes in one store. */
#ifndef CLC_FORMAT_STREAM_LIVE_H
#define CLC_FORMAT_STREAM_LIVE_H

#include "base/wire.h"
#include "format/store/hash.h"

#include <stdatomic.h>

/* Inlined, because every record is hashed and most are a few bytes long. */
#define XXH_INLINE_ALL
#include <xxhash.h>

#define LIVE_MAGIC "CLCLIVE1"

/* Offsets in the file. Slots are aligned for the largest page size in use. */
enum {
    LIVE_MAGIC_SIZE = 8,
    LIVE_COMMITTED = 8, /* checked word: how much of the records file is whole */
    LIVE_SLOT_COUNT = 16,
    LIVE_FAILURE_CHECK = 24, /* 0, or the checksum of all that text's space, made odd */
    LIVE_FAILURE = 64,       /* text: why the stream is incomplete */
    LIVE_FAILURE_SIZE = 1024,
    LIVE_HEAD_SIZE = 4096,
    LIVE_FIRST_SLOT = 64 << 10,
    LIVE_SLOT_SIZE = 128 << 10,
};

/* What is committed while the records file is being replaced: all of whichever is there. */
#define LIVE_WHOLE_FILE (((uint64_t)1 << 48) - 1)

/* Offsets in a slot. */
enum {
    SLOT_STATE = 0, /* bytes used | running checksum << 32 */
    SLOT_SERIAL = 8,
    SLOT_THREAD = 16,
    SLOT_RECORDS = 24,
    SLOT_CAPACITY = LIVE_SLOT_SIZE - SLOT_RECORDS,
};

/* Makes visible everything that this thread wrote before it. */
static inline void live_publish(uint8_t *word, uint64_t value)
{
    atomic_store_explicit((_Atomic uint64_t *)(void *)word, htole64(value), memory_order_release);
}

/* A number below 2^48 with a 16-bit check. */
static inline uint64_t live_checked_word(uint64_t value)
{
    uint8_t bytes[8];
    wire_store64(bytes, value);
    return value << 16 | (hash_checksum(bytes, sizeof bytes, 0) & 0xffff);
}

static inline uint64_t live_failure_check(const uint8_t *head)
{
    return hash_checksum(head + LIVE_FAILURE, LIVE_FAILURE_SIZE, 0) | 1;
}

static inline uint32_t live_first_checksum(uint64_t serial, uint32_t thread)
{
    return (uint32_t)serial ^ (uint32_t)(serial >> 32) ^ thread;
}

/* The two ways give the same number. The first has none of the code for long records in it. */
__attribute__((flatten)) static inline uint32_t
live_next_checksum(uint32_t checksum, const uint8_t *record, size_t size)
{
    return (uint32_t)(size <= 16 ? XXH3_64bits_withSeed(record, size, checksum)
                                 : hash_checksum(record, size, checksum));
}

#endif
