#include "analysis/share/addresses.h"

#include <stdlib.h>
#include <string.h>

#define FIRST_ADDRESS (UINT64_C(0x2a5) << 36)
#define SPACING (UINT64_C(1) << 16)

struct place {
    uint64_t id, recorded, size, address;
};

clc_status clc_addresses_open(struct clc_addresses *addresses, struct clc_reader *reader)
{
    struct clc_arena arena = {0};
    clc_status status = clc_ok();
    for (uint64_t id = 1, next = FIRST_ADDRESS;
         id && clc_reader_next_id(reader, CLC_RECORD_ALLOCATION, id, &id); id++) {
        struct clc_allocation found;
        clc_arena_reset(&arena);
        CLC_TRY_CLEANUP(clc_reader_find(reader, CLC_RECORD_ALLOCATION, id, &arena, &found));
        if (found.kind < CLC_ALLOCATION_SVM || !found.address)
            continue;
        clc_buffer_append(&addresses->all, &(struct place){id, found.address, found.size, next},
                          sizeof(struct place));
        next += (found.size / SPACING + 2) * SPACING;
    }
    /* So that using one cannot fail. */
    clc_buffer_room(&addresses->used, addresses->all.size);
    if (addresses->all.failed || addresses->used.failed)
        status = clc_no_memory();
cleanup:
    clc_arena_free(&arena);
    return status;
}

static int by_id(const void *id, const void *place)
{
    uint64_t a = *(const uint64_t *)id, b = ((const struct place *)place)->id;
    return (a > b) - (a < b);
}

static const struct place *place_of(const struct clc_addresses *addresses, uint64_t id)
{
    size_t count = addresses->all.size / sizeof(struct place);
    return count ? bsearch(&id, addresses->all.data, count, sizeof(struct place), by_id) : NULL;
}

uint64_t clc_address_of(const struct clc_addresses *addresses, uint64_t allocation)
{
    const struct place *place = place_of(addresses, allocation);
    return place ? place->address : 0;
}

/* How many of those in use start at or below an address. */
static size_t count_below(const struct clc_addresses *addresses, uint64_t address)
{
    const struct place *used = (const void *)addresses->used.data;
    size_t low = 0;
    for (size_t high = addresses->used.size / sizeof *used; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (used[middle].recorded <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void clc_addresses_use(struct clc_addresses *addresses, uint64_t allocation)
{
    const struct place *place = place_of(addresses, allocation);
    if (!place || !place->size)
        return;
    struct place *used = (void *)addresses->used.data;
    size_t count = addresses->used.size / sizeof *used;
    size_t end = count_below(addresses, place->recorded + place->size - 1), first = end;
    while (first && used[first - 1].recorded + used[first - 1].size > place->recorded)
        first--;
    if (end != first + 1)
        memmove(used + first + 1, used + end, (count - end) * sizeof *used);
    used[first] = *place;
    addresses->used.size = (count - (end - first) + 1) * sizeof *used;
}

void clc_addresses_rewrite(void *context, uint8_t *bytes, size_t size)
{
    const struct clc_addresses *addresses = context;
    const struct place *used = (const void *)addresses->used.data;
    for (uint64_t at = 0, word; addresses->used.size && at + sizeof word <= size;
         at += sizeof word) {
        memcpy(&word, bytes + at, sizeof word);
        size_t below = count_below(addresses, word);
        if (!below || word - used[below - 1].recorded > used[below - 1].size)
            continue;
        word += used[below - 1].address - used[below - 1].recorded;
        memcpy(bytes + at, &word, sizeof word);
    }
}

void clc_addresses_free(struct clc_addresses *addresses)
{
    clc_buffer_free(&addresses->all);
    clc_buffer_free(&addresses->used);
}
