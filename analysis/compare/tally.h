/* Compares runs of items in memory, and adds up how they differ. One thread at a time. */
#ifndef CLC_ANALYSIS_COMPARE_TALLY_H
#define CLC_ANALYSIS_COMPARE_TALLY_H

#include "analysis/compare/measure.h"

struct clc_tally {
    const struct clc_type *type;
    const struct clc_policy *policy;
    const struct clc_lanes *groups; /* from clc_rules_divide() */
    size_t group_count;
    int64_t first_index; /* the element index at which item 0 starts */
    uint64_t items;
    struct clc_difference *difference;
    bool tolerated;   /* some element needed a tolerance or a rule */
    uint64_t skipped; /* bytes of padding that differ */
    /* Says whether padding that differs, `at` bytes from item 0, is data after all. May be NULL. */
    bool (*is_data)(void *padding, uint64_t at, const uint8_t *const values[2], size_t size);
    void *padding;
    /* Optional: says which elements count, by their index. */
    bool (*counts)(const void *context, int64_t index);
    const void *counts_context;
    /* Either may be NULL. */
    clc_observer observer;
    clc_element_visitor visit;
    void *context;
};

/* `count` items from number `item`, which lies at `offset` of the expected allocation. */
struct clc_items {
    uint64_t item, offset;
    size_t count;
    const uint8_t *arrays[CLC_ARRAY_COUNT]; /* the firsts may be NULL */
};

/* Give the runs in order. */
void clc_tally_add(struct clc_tally *tally, const struct clc_items *run);

#endif
