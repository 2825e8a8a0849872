#include "analysis/share/addresses.h"

#include <string.h>

#define FIRST_ADDRESS (UINT64_C(0x2a5) << 36)
#define SPACING (UINT64_C(1) << 16)

struct placement {
    uint64_t recorded, size, address;
};

/* An array may span mappings that lie side by side, and a tensor map is opaque. */
static bool must_stay(struct clc_reader *reader)
{
    struct clc_arena arena = {0};
    struct clc_function function;
    bool found = false;
    for (uint64_t id = 0; !found && clc_reader_next_id(reader, CLC_RECORD_FUNCTION, id, &id); id++)
        found = !clc_failed(clc_reader_find(reader, CLC_RECORD_FUNCTION, id, &arena, &function)) &&
                (strcmp(function.name, "cuMemMap") == 0 || strstr(function.name, "cuTensorMap"));
    clc_arena_free(&arena);
    return found;
}

clc_status clc_addresses_open(struct clc_addresses *addresses, struct clc_reader *reader)
{
    struct clc_arena arena = {0};
    clc_status status = clc_ok();
    bool stay = must_stay(reader);
    addresses->all.value_size = sizeof(struct placement);
    for (uint64_t id = 1, next = FIRST_ADDRESS;
         id && clc_reader_next_id(reader, CLC_RECORD_ALLOCATION, id, &id); id++) {
        struct clc_allocation found;
        clc_arena_reset(&arena);
        CLC_TRY_CLEANUP(clc_reader_find(reader, CLC_RECORD_ALLOCATION, id, &arena, &found));
        if (found.kind < CLC_ALLOCATION_SVM || !found.address)
            continue;
        struct placement *place = clc_dictionary_add(&addresses->all, &id, sizeof id);
        if (!place)
            CLC_TRY_CLEANUP(clc_no_memory());
        *place = (struct placement){found.address, found.size, stay ? found.address : next};
        next += (found.size / SPACING + 2) * SPACING;
    }
cleanup:
    clc_arena_free(&arena);
    return status;
}

uint64_t clc_address_of(const struct clc_addresses *addresses, uint64_t allocation)
{
    const struct placement *place =
        clc_dictionary_find(&addresses->all, &allocation, sizeof allocation);
    return place ? place->address : 0;
}

void clc_addresses_use(struct clc_addresses *addresses, uint64_t allocation)
{
    struct placement *place = clc_dictionary_find(&addresses->all, &allocation, sizeof allocation);
    if (place && place->size)
        addresses->all.failed |=
            !clc_address_map_add(&addresses->used, place->recorded, place->size, place);
}

static void rewrite(const struct clc_addresses *addresses, uint8_t *bytes, size_t size, size_t step)
{
    for (uint64_t at = 0, word; addresses->used.count && at + sizeof word <= size; at += step) {
        memcpy(&word, bytes + at, sizeof word);
        const struct clc_address_range *range = clc_address_map_pointee(&addresses->used, word);
        if (!range)
            continue;
        word += ((const struct placement *)range->value)->address - range->address;
        memcpy(bytes + at, &word, sizeof word);
        at += sizeof word - step;
    }
}

void clc_addresses_rewrite(void *context, uint8_t *bytes, size_t size)
{
    rewrite(context, bytes, size, sizeof(uint64_t));
}

void clc_addresses_rewrite_value(const struct clc_addresses *addresses, uint8_t *bytes, size_t size)
{
    rewrite(addresses, bytes, size, 1);
}

void clc_addresses_free(struct clc_addresses *addresses)
{
    clc_dictionary_free(&addresses->all);
    clc_address_map_free(&addresses->used);
}
