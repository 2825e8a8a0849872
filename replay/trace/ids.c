#include "replay/trace/ids.h"

#include <uthash.h>

struct clc_id_entry {
    uint64_t id;
    UT_hash_handle hh;
    uint64_t value[];
};

void *clc_ids_find(struct clc_id_entry *table, uint64_t id)
{
    struct clc_id_entry *entry = NULL;
    HASH_FIND(hh, table, &id, sizeof id, entry);
    return entry ? entry->value : NULL;
}

void *clc_ids_add(struct clc_id_entry **table, uint64_t id, size_t size, struct clc_arena *arena)
{
    void *found = clc_ids_find(*table, id);
    if (found)
        return found;
    struct clc_id_entry *entry = clc_arena_array(arena, 1, sizeof *entry + size);
    if (!entry)
        return NULL;
    entry->id = id;
    HASH_ADD(hh, *table, id, sizeof id, entry);
    return entry->hh.tbl ? entry->value : NULL;
}

void clc_ids_clear(struct clc_id_entry **table)
{
    HASH_CLEAR(hh, *table);
}
