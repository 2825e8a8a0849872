/* Translates pointers that are stored in memory, between the addresses that allocations had
 * and the ones they got. Nothing tells a pointer from an integer, so every aligned 64-bit word that
 * lies in an allocation, or just past its end, is taken for one. Zero-initialise the table. */
#ifndef CLC_REPLAY_ENGINE_RELOCATION_H
#define CLC_REPLAY_ENGINE_RELOCATION_H

#include "base/address_map.h"
#include "base/status.h"

struct clc_relocation {
    struct clc_address_map forward, backward; /* a range's value is where it leads */
    size_t moved;                             /* how many are not where they were */
    uint64_t identity;                        /* equal for tables that hold the same */
};

CLC_CHECKED clc_status clc_relocation_add(struct clc_relocation *table, uint64_t recorded,
                                          uint64_t actual, uint64_t size);
/* Takes what was added. */
void clc_relocation_remove(struct clc_relocation *table, uint64_t recorded, uint64_t actual,
                           uint64_t size);
void clc_relocation_free(struct clc_relocation *table);

static inline bool clc_relocation_is_empty(const struct clc_relocation *table)
{
    return table->moved == 0;
}

/* The same as clc_relocate(), for words at any alignment. */
size_t clc_relocate_packed(const struct clc_relocation *table, void *data, size_t size);
/* Both return how many words they changed. */
size_t clc_relocate(const struct clc_relocation *table, void *data, size_t size);
size_t clc_relocate_back(const struct clc_relocation *table, void *data, size_t size);

#endif
