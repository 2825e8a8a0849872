#include "format/stream/reader_state.h"

#include "base/sort.h"
#include "format/stream/layout.h"

#include <stdlib.h>
#include <string.h>
#include <utlist.h>

enum {
    MAX_CACHE_BYTES = 40 << 20,
    MAP_SIZE = 1 << 16,
    MAX_CANDIDATES = 16
};

/* Threads take ids in turn, so the ranges of their blocks overlap. Where many do, this says which
 * block holds each of a run of ids. */
struct lookup_map {
    uint64_t first;
    bool whole;                /* no block was damaged */
    uint32_t blocks[MAP_SIZE]; /* plus 1 */
};

struct key {
    uint64_t id, time;
    uint32_t offset, size;
};

static void sort_keys(struct clc_buffer *buffer)
{
    struct key *keys = (void *)buffer->data;
    size_t count = buffer->size / sizeof *keys, sorted = 1;
    while (sorted < count && keys[sorted - 1].id <= keys[sorted].id)
        sorted++;
    if (sorted < count)
        qsort(keys, count, sizeof *keys, clc_by_first_number);
}

static void discard(struct lookup_block *entry)
{
    clc_buffer_free(&entry->records);
    for (unsigned kind = 0; kind < CLC_KIND_LIMIT; kind++)
        clc_buffer_free(&entry->keys[kind]);
    free(entry);
}

static void evict_oldest(struct lookup *lookup)
{
    struct lookup_block *entry = lookup->by_use;
    lookup->weight -= entry->weight;
    DL_DELETE(lookup->by_use, entry);
    HASH_DEL(lookup->cache, entry); // NOLINT(clang-analyzer-core.NullDereference): it is in both
    discard(entry);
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
    entry->weight = sizeof *entry + entry->records.capacity;
    for (unsigned kind = 0; kind < CLC_KIND_LIMIT; kind++) {
        CLC_TRY(clc_buffer_status(&entry->keys[kind]));
        sort_keys(&entry->keys[kind]);
        entry->weight += entry->keys[kind].capacity;
    }
    return clc_ok();
}

static clc_status load(struct lookup *lookup, size_t block, struct lookup_block **loaded)
{
    struct lookup_block *entry;
    // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): hashes its key by bytes
    HASH_FIND(hh, lookup->cache, &block, sizeof block, entry);
    if (entry) {
        DL_DELETE(lookup->by_use, entry);
    } else {
        while (lookup->weight > MAX_CACHE_BYTES)
            evict_oldest(lookup);
        if (!(entry = calloc(1, sizeof *entry)))
            return clc_no_memory();
        entry->block = block;
        clc_status status = fill(lookup, entry);
        if (!clc_failed(status))
            HASH_ADD(hh, lookup->cache, block, sizeof block, entry);
        if (!entry->hh.tbl) {
            discard(entry);
            return clc_failed(status) ? status : clc_no_memory();
        }
        lookup->weight += entry->weight;
    }
    DL_APPEND(lookup->by_use, entry);
    *loaded = entry;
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

static void fill_map(struct lookup *lookup, unsigned kind, struct lookup_map *map)
{
    size_t count;
    const struct catalog_range *ranges = catalog_ranges(lookup->catalog, kind, &count);
    size_t i = ranges_from_below(ranges, count, map->first + MAP_SIZE - 1);
    memset(map->blocks, 0, sizeof map->blocks);
    for (map->whole = true; map->whole && i-- > 0 && ranges[i].reach >= map->first;) {
        struct lookup_block *entry;
        if (ranges[i].last_id < map->first ||
            !(map->whole = !clc_failed(load(lookup, ranges[i].block, &entry))))
            continue;
        const struct key *key = first_key(entry, kind, map->first);
        const uint8_t *end = key ? entry->keys[kind].data + entry->keys[kind].size : NULL;
        for (; (const uint8_t *)key != end && key->id - map->first < MAP_SIZE; key++)
            if (!map->blocks[key->id - map->first])
                map->blocks[key->id - map->first] = (uint32_t)ranges[i].block + 1;
    }
}

/* NULL where few of the `below` ranges can hold the id, and a search of those is quicker. */
static const struct lookup_map *map_of(struct lookup *lookup, unsigned kind, uint64_t id,
                                       const struct catalog_range *ranges, size_t below)
{
    struct lookup_map **map = &lookup->maps[kind][id / MAP_SIZE % 2];
    if (!*map || id - (*map)->first >= MAP_SIZE) {
        size_t candidates = 0;
        while (below-- > 0 && ranges[below].reach >= id && candidates <= MAX_CANDIDATES)
            candidates += ranges[below].last_id >= id;
        if (candidates <= MAX_CANDIDATES || (!*map && !(*map = malloc(sizeof **map))))
            return NULL;
        (*map)->first = id - id % MAP_SIZE;
        fill_map(lookup, kind, *map);
    }
    return (*map)->whole ? *map : NULL;
}

static clc_status find_in(struct lookup *lookup, size_t block, unsigned kind, uint64_t id,
                          struct frame *frame, uint32_t *thread)
{
    struct lookup_block *entry;
    CLC_TRY(load(lookup, block, &entry));
    const struct key *key = first_key(entry, kind, id);
    if (!key || key->id != id)
        return (clc_status){CLC_NOT_FOUND, "no such record"};
    *frame =
        (struct frame){kind, key->time, true, id, {entry->records.data + key->offset, key->size}};
    *thread = catalog_block(lookup->catalog, block)->thread;
    return clc_ok();
}

clc_status lookup_find(struct lookup *lookup, unsigned kind, uint64_t id, struct frame *frame,
                       uint32_t *thread)
{
    size_t count;
    const struct catalog_range *ranges = catalog_ranges(lookup->catalog, kind, &count);
    size_t i = ranges_from_below(ranges, count, id);
    const struct lookup_map *map = map_of(lookup, kind, id, ranges, i);
    if (map && map->blocks[id - map->first])
        return find_in(lookup, map->blocks[id - map->first] - 1, kind, id, frame, thread);
    clc_status failure = clc_ok();
    while (!map && i-- > 0 && ranges[i].reach >= id) {
        if (ranges[i].last_id < id)
            continue;
        clc_status status = find_in(lookup, ranges[i].block, kind, id, frame, thread);
        if (!clc_failed(status))
            return status;
        failure = status.code == CLC_NOT_FOUND ? failure : status;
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
    const struct lookup_map *map = map_of(lookup, kind, from, ranges, i);
    for (*id = from; map && *id - map->first < MAP_SIZE; ++*id)
        if (map->blocks[*id - map->first])
            return *id < INT64_MAX;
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
    while (lookup->by_use)
        evict_oldest(lookup);
    for (unsigned kind = 0; kind < CLC_KIND_LIMIT; kind++) {
        free(lookup->maps[kind][0]);
        free(lookup->maps[kind][1]);
    }
}
