#include "replay/engine/relocation.h"

#include "replay/engine/backend.h"

#include <string.h>

static uint64_t identity_of(uint64_t recorded, uint64_t actual, uint64_t size)
{
    return clc_hash_bytes((uint64_t[]){recorded, actual, size}, 3 * sizeof size).low;
}

clc_status clc_relocation_add(struct clc_relocation *table, uint64_t recorded, uint64_t actual,
                              uint64_t size)
{
    table->moved += recorded != actual;
    table->identity += identity_of(recorded, actual, size);
    bool added = clc_address_map_add(&table->forward, recorded, size, clc_as_pointer(actual)) &&
                 clc_address_map_add(&table->backward, actual, size, clc_as_pointer(recorded));
    return added ? clc_ok() : clc_no_memory();
}

void clc_relocation_remove(struct clc_relocation *table, uint64_t recorded, uint64_t actual,
                           uint64_t size)
{
    table->moved -= recorded != actual;
    table->identity -= identity_of(recorded, actual, size);
    /* A later allocation may have got its recorded addresses. */
    if (clc_address_map_find(&table->forward, recorded) == clc_as_pointer(actual))
        (void)clc_address_map_take(&table->forward, recorded, size);
    (void)clc_address_map_take(&table->backward, actual, size);
}

void clc_relocation_free(struct clc_relocation *table)
{
    clc_address_map_free(&table->forward);
    clc_address_map_free(&table->backward);
}

static size_t translate(const struct clc_address_map *map, uint8_t *data, size_t size)
{
    size_t changed = 0;
    for (size_t at = 0; at + sizeof(uint64_t) <= size; at += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, data + at, sizeof word);
        const struct clc_address_range *range = word >= map->lowest && word - 1 <= map->highest
                                                    ? clc_address_map_pointee(map, word)
                                                    : NULL;
        if (!range || range->value == clc_as_pointer(range->address))
            continue;
        word = word - range->address + (uintptr_t)range->value;
        memcpy(data + at, &word, sizeof word);
        changed++;
    }
    return changed;
}

size_t clc_relocate(const struct clc_relocation *table, void *data, size_t size)
{
    return table->moved ? translate(&table->forward, data, size) : 0;
}

size_t clc_relocate_packed(const struct clc_relocation *table, void *data, size_t size)
{
    size_t changed = 0;
    for (size_t at = 0; table->moved && at + sizeof(uint64_t) <= size;) {
        size_t moved = translate(&table->forward, (uint8_t *)data + at, sizeof(uint64_t));
        changed += moved;
        at += moved ? sizeof(uint64_t) : 1;
    }
    return changed;
}

size_t clc_relocate_back(const struct clc_relocation *table, void *data, size_t size)
{
    return table->moved ? translate(&table->backward, data, size) : 0;
}
