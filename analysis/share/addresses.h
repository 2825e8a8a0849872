/* Gives shared memory addresses that are the same in every run. As in a replay, any aligned 64-bit
 * word that lies in an allocation, or just past its end, is taken for a pointer. One thread at a
 * time. */
#ifndef CLC_ANALYSIS_SHARE_ADDRESSES_H
#define CLC_ANALYSIS_SHARE_ADDRESSES_H

#include "base/address_map.h"
#include "base/dictionary.h"
#include "format/stream/reader.h"

/* Zero-initialise it. */
struct clc_addresses {
    struct clc_dictionary all; /* by id; `failed` once memory has run out */
    struct clc_address_map used;
};

/* Places every allocation of the process that has an address. */
CLC_CHECKED clc_status clc_addresses_open(struct clc_addresses *addresses,
                                          struct clc_reader *reader);
/* 0 for an allocation that has none. */
uint64_t clc_address_of(const struct clc_addresses *addresses, uint64_t allocation);
/* From now on, its recorded addresses mean this allocation, and not one that had them before. */
void clc_addresses_use(struct clc_addresses *addresses, uint64_t allocation);
/* Rewrites the pointers into the allocations in use. `context` is the struct. */
void clc_addresses_rewrite(void *context, uint8_t *bytes, size_t size);
/* The same in an argument's value, where a packed struct may have one at any offset. */
void clc_addresses_rewrite_value(const struct clc_addresses *addresses, uint8_t *bytes,
                                 size_t size);
void clc_addresses_free(struct clc_addresses *addresses);

#endif
