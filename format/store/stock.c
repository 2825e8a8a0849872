#define HASH_FUNCTION(key, length, hash) ((hash) = (unsigned)((const struct clc_hash *)(key))->low)

#include "format/store/stock.h"

#include "base/spans.h"

#include <stdlib.h>
#include <uthash.h>
#include <utlist.h>

struct stock_entry {
    struct clc_chunk chunk;
    uint64_t touched;
    int64_t holds;
    uint32_t size;
    uint16_t child_count;
    bool needed;
    UT_hash_handle hh;
    struct stock_entry *children[];
};

static struct stock_entry *touch(struct stock *stock, const struct clc_hash *hash)
{
    struct stock_entry *entry;
    HASH_FIND(hh, stock->entries, hash, sizeof *hash, entry);
    if (entry)
        entry->touched = stock->clock;
    return entry;
}

static struct stock_entry *touch_at(struct stock *stock, const struct clc_chunk *chunk)
{
    struct stock_entry *entry = touch(stock, &chunk->hash);
    return entry && entry->chunk.location == chunk->location ? entry : NULL;
}

bool stock_find(struct stock *stock, struct clc_chunk *chunk)
{
    const struct stock_entry *entry = touch(stock, &chunk->hash);
    chunk->location = entry ? entry->chunk.location : 0;
    return entry;
}

uint64_t stock_take_gap(struct stock *stock, unsigned file, size_t size)
{
    struct clc_span *gaps = clc_spans(&stock->gaps[file].spans);
    size_t count = clc_span_count(&stock->gaps[file].spans);
    size_t *next = &stock->gaps[file].next[64 - __builtin_clzll(size)];
    while (*next < count && gaps[*next].size < size)
        ++*next;
    if (*next == count)
        return 0;
    gaps[*next].size -= size;
    gaps[*next].offset += size;
    return gaps[*next].offset - size;
}

clc_status stock_add(struct stock *stock, const struct clc_chunk *chunk, size_t size,
                     const struct clc_chunk *children, size_t child_count)
{
    struct stock_entry *entry = calloc(1, sizeof *entry + child_count * sizeof(void *));
    if (!entry)
        return clc_no_memory();
    entry->chunk = *chunk;
    entry->touched = stock->clock;
    entry->size = (uint32_t)size;
    while (entry->child_count < child_count &&
           (entry->children[entry->child_count] = touch_at(stock, &children[entry->child_count])))
        entry->child_count++;
    if (entry->child_count < child_count) {
        free(entry);
        return clc_fail(CLC_DAMAGED, "--keep-last dropped memory that was still needed");
    }
    HASH_ADD(hh, stock->entries, chunk.hash, sizeof chunk->hash, entry);
    if (entry->hh.tbl)
        return clc_ok();
    free(entry);
    return clc_no_memory();
}

void stock_hold(struct stock *stock, const struct clc_chunk *root, int step)
{
    struct stock_entry *entry = root->location ? touch_at(stock, root) : NULL;
    if (entry)
        entry->holds += step;
}

void stock_lease(struct stock *stock, struct clc_lease *lease)
{
    lease->since = ++stock->clock;
    DL_APPEND(stock->leases, lease);
}

void stock_end_lease(struct stock *stock, struct clc_lease *lease)
{
    DL_DELETE(stock->leases, lease);
    lease->since = 0;
}

uint64_t stock_begin_sweep(struct stock *stock)
{
    stock->clock++;
    return stock->leases ? stock->leases->since : stock->clock;
}

static void need(struct stock_entry *entry)
{
    for (size_t i = 0; !entry->needed && i < entry->child_count; i++)
        need(entry->children[i]);
    entry->needed = true;
}

static int by_location(const struct stock_entry *a, const struct stock_entry *b)
{
    return (a->chunk.location > b->chunk.location) - (a->chunk.location < b->chunk.location);
}

/* One that there is no memory to list is found again by the next sweep. */
static void add_gap(struct stock *stock, uint64_t start, uint64_t end)
{
    if (start < end)
        clc_buffer_append(&stock->gaps[pack_file_of(start)].spans,
                          &(struct clc_span){start, end - start}, sizeof(struct clc_span));
}

uint64_t stock_sweep(struct stock *stock, uint64_t horizon, uint64_t start,
                     const uint64_t ends[PACK_FILES])
{
    struct stock_entry *entry, *next;
    HASH_SORT(stock->entries, by_location);
    HASH_ITER (hh, stock->entries, entry, next)
        if (entry->holds > 0 || entry->touched >= horizon)
            need(entry);
    uint64_t kept = 0, starts[PACK_FILES];
    for (unsigned file = 0; file < PACK_FILES; file++) {
        clc_buffer_clear(&stock->gaps[file].spans);
        memset(stock->gaps[file].next, 0, sizeof stock->gaps[file].next);
        starts[file] = pack_location(file, start);
    }
    HASH_ITER (hh, stock->entries, entry, next) {
        if (!entry->needed) {
            HASH_DEL(stock->entries, entry); // NOLINT(clang-analyzer-*): it is in the table
            free(entry);
            continue;
        }
        uint64_t *after_last = &starts[pack_file_of(entry->chunk.location)];
        add_gap(stock, *after_last, entry->chunk.location);
        *after_last = entry->chunk.location + entry->size;
        kept += entry->size;
        entry->needed = false;
    }
    for (unsigned file = 0; file < PACK_FILES; file++)
        add_gap(stock, starts[file], pack_location(file, ends[file]));
    return kept;
}

void stock_free(struct stock *stock)
{
    struct stock_entry *entry = stock->entries, *next;
    HASH_CLEAR(hh, stock->entries);
    for (; entry; entry = next) {
        next = entry->hh.next;
        free(entry);
    }
    for (unsigned file = 0; file < PACK_FILES; file++)
        clc_buffer_free(&stock->gaps[file].spans);
}
