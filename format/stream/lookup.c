#include "format/stream/lookup.h"

#include "format/stream/layout.h"

#include <stdlib.h>

enum {
    MAX_CACHE_BYTES = 40 << 20
};

struct key {
    uint64_t id, time;
    uint32_t offset, size;
};

static int by_id(const void *left, const void *right)
{
    const struct key *a = left, *b = right;
    return (a->id > b->id) - (a->id < b->id);
}

static void sort_keys(struct clc_buffer *buffer)
{
    struct key *keys = (void *)buffer->data;
    size_t count = buffer->size / sizeof *keys, sorted = 1;
    while (sorted < count && keys[sorted - 1].id <= keys[sorted].id)
        sorted++;
    if (sorted < count)
        qsort(keys, count, sizeof *keys, by_id);
}

static void evict(struct lookup *lookup, struct lookup_block *entry)
{
    lookup->weight -= entry->weight;
    clc_buffer_free(&entry->records);
    for (unsigned kind = 0; kind < CLC_KIND_LIMIT; kind++)
        clc_buffer_free(&entry->keys[kind]);
    entry->weight = entry->last_use = 0;
}

static clc_status fill(struct lookup *lookup, struct lookup_block *entry)
{
    CLC_TRY(catalog_read(lookup->catalog, entry->block, &entry->records));
    struct frame_walk walk = {.rest = clc_buffer_bytes(&entry->records)};
    struct frame frame;
    while (frame_next(&walk, &frame)) {
        struct key key = {frame.id, frame.time, (uint32_t)(frame.body.data - entry->records.data),
                          (uint32_t)frame.body.size};
        if (frame.keyed)
            clc_buffer_append(&entry->keys[frame.kind], &key, sizeof key);
    }
    if (walk.rest.size)
        return catalog_damaged(lookup->catalog, RECORDS_FILE, "a record is malformed");
    size_t weight = entry->records.capacity;
    for (unsigned kind = 0; kind < CLC_KIND_LIMIT; kind++) {
        CLC_TRY(clc_buffer_status(&entry->keys[kind]));
        sort_keys(&entry->keys[kind]);
        weight += entry->keys[kind].capacity;
    }
    entry->weight = weight;
    lookup->weight += weight;
    return clc_ok();
}

/* With `used`, empty entries are passed over. */
static struct lookup_block *least_recent(struct lookup *lookup, bool used)
{
    struct lookup_block *oldest = NULL;
    for (struct lookup_block *at = lookup->cache; at < lookup->cache + LOOKUP_CACHE_SIZE; at++)
        if ((at->last_use || !used) && (!oldest || at->last_use < oldest->last_use))
            oldest = at;
    return oldest;
}

static clc_status load(struct lookup *lookup, size_t block, struct lookup_block **entry)
{
    for (size_t i = 0; i < LOOKUP_CACHE_SIZE; i++) {
        if (lookup->cached[i] == block + 1 && lookup->cache[i].last_use) {
            *entry = &lookup->cache[i];
            (*entry)->last_use = ++lookup->clock;
            return clc_ok();
        }
    }
    if (!lookup->cache && !(lookup->cache = calloc(LOOKUP_CACHE_SIZE, sizeof *lookup->cache)))
        return clc_no_memory();
    while (lookup->weight > MAX_CACHE_BYTES)
        evict(lookup, least_recent(lookup, true));
    *entry = least_recent(lookup, false);
    evict(lookup, *entry);
    (*entry)->block = block;
    lookup->cached[*entry - lookup->cache] = block + 1;
    CLC_TRY(fill(lookup, *entry));
    (*entry)->last_use = ++lookup->clock;
    return clc_ok();
}

/* The first key of this kind whose id is `id` or above, or NULL. */
static const struct key *first_key(const struct lookup_block *entry, unsigned kind, uint64_t id)
{
    const struct key *keys = (const void *)entry->keys[kind].data;
    size_t count = entry->keys[kind].size / sizeof *keys, low = 0, high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (keys[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low < count ? &keys[low] : NULL;
}

/* How many ranges start at or below `id`. */
static size_t ranges_from_below(const struct catalog_range *ranges, size_t count, uint64_t id)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if (ranges[middle].first_id <= id)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

clc_status lookup_find(struct lookup *lookup, unsigned kind, uint64_t id, struct frame *frame,
                       uint32_t *thread)
{
    size_t count;
    const struct catalog_range *ranges = catalog_ranges(lookup->catalog, kind, &count);
    clc_status failure = clc_ok();
    for (size_t i = ranges_from_below(ranges, count, id); i-- > 0 && ranges[i].reach >= id;) {
        if (ranges[i].last_id < id)
            continue;
        struct lookup_block *entry;
        clc_status status = load(lookup, ranges[i].block, &entry);
        if (clc_failed(status)) {
            failure = status;
            continue;
        }
        const struct key *key = first_key(entry, kind, id);
        if (key && key->id == id) {
            *frame = (struct frame){
                kind, key->time, true, id, {entry->records.data + key->offset, key->size}};
            *thread = catalog_block(lookup->catalog, ranges[i].block)->thread;
            return clc_ok();
        }
    }
    CLC_TRY(failure);
    if (lookup->catalog->lost)
        return clc_fail(CLC_DAMAGED, "%s", lookup->catalog->lost);
    return (clc_status){CLC_NOT_FOUND, "no such record"};
}

/* Of a damaged block only the first id is given: finding it then reports the damage once. */
bool lookup_next_id(struct lookup *lookup, unsigned kind, uint64_t from, uint64_t *id)
{
    size_t count;
    const struct catalog_range *ranges = catalog_ranges(lookup->catalog, kind, &count);
    size_t i = ranges_from_below(ranges, count, from);
    uint64_t best = i < count ? ranges[i].first_id : UINT64_MAX;
    while (best != from && i-- > 0 && ranges[i].reach >= from) {
        struct lookup_block *entry;
        if (ranges[i].first_id == from) {
            best = from;
        } else if (ranges[i].last_id >= from &&
                   !clc_failed(load(lookup, ranges[i].block, &entry))) {
            const struct key *key = first_key(entry, kind, from);
            best = key && key->id < best ? key->id : best;
        }
    }
    *id = best;
    return best < INT64_MAX;
}

void lookup_free(struct lookup *lookup)
{
    for (size_t i = 0; lookup->cache && i < LOOKUP_CACHE_SIZE; i++)
        evict(lookup, &lookup->cache[i]);
    free(lookup->cache);
}
