#include "format/store/pack.h"

#include <stdlib.h>

/* The largest table takes 24 MiB and knows about 60 GiB of distinct chunks. */
enum {
    WAYS = 16,
    FIRST_CAPACITY = 1 << 10,
    LAST_CAPACITY = 1 << 20
};

static struct clc_chunk *slot(const struct seen_chunks *seen, struct clc_hash hash, size_t way)
{
    return &seen->slots[(hash.low + way) & (seen->capacity - 1)];
}

uint64_t seen_find(const struct seen_chunks *seen, struct clc_hash hash)
{
    for (size_t way = 0; seen->slots && way < WAYS; way++) {
        const struct clc_chunk *chunk = slot(seen, hash, way);
        if (!chunk->location || clc_hash_equal(chunk->hash, hash))
            return chunk->location;
    }
    return 0;
}

static void place(struct seen_chunks *seen, const struct clc_chunk *chunk)
{
    struct clc_chunk *oldest = slot(seen, chunk->hash, 0);
    for (size_t way = 1; way < WAYS && oldest->location; way++)
        if (pack_offset_of(slot(seen, chunk->hash, way)->location) <
            pack_offset_of(oldest->location))
            oldest = slot(seen, chunk->hash, way);
    seen->count += !oldest->location;
    *oldest = *chunk;
}

static void grow(struct seen_chunks *seen)
{
    struct seen_chunks larger = {.capacity = seen->slots ? seen->capacity * 4 : FIRST_CAPACITY};
    larger.slots = calloc(larger.capacity, sizeof *larger.slots);
    if (!larger.slots)
        return;
    for (size_t i = 0; seen->slots && i < seen->capacity; i++)
        if (seen->slots[i].location)
            place(&larger, &seen->slots[i]);
    free(seen->slots);
    *seen = larger;
}

void seen_add(struct seen_chunks *seen, const struct clc_chunk *chunk)
{
    if (seen->count >= seen->capacity / 2 && seen->capacity < LAST_CAPACITY)
        grow(seen);
    if (seen->slots)
        place(seen, chunk);
}

void seen_free(struct seen_chunks *seen)
{
    free(seen->slots);
    *seen = (struct seen_chunks){0};
}
