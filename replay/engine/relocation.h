/* Translates pointers that are stored in memory, between the addresses that SVM allocations had
 * and the ones they got. Nothing tells a pointer from an integer, so every aligned 64-bit word that
 * lies in an allocation, or just past its end, is taken for one. Zero-initialise the table. */
#ifndef CLC_REPLAY_ENGINE_RELOCATION_H
#define CLC_REPLAY_ENGINE_RELOCATION_H

#include "base/buffer.h"

struct clc_relocation {
    struct clc_buffer forward, backward;
    bool sorted;
};

CLC_CHECKED clc_status clc_relocation_add(struct clc_relocation *table, uint64_t recorded,
                                          uint64_t actual, uint64_t size);
void clc_relocation_free(struct clc_relocation *table);

static inline bool clc_relocation_is_empty(const struct clc_relocation *table)
{
    return table->forward.size == 0;
}

/* Both return how many words they changed. */
size_t clc_relocate(struct clc_relocation *table, void *data, size_t size);
size_t clc_relocate_back(struct clc_relocation *table, void *data, size_t size);

#endif
