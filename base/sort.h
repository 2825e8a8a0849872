/* Sorts items that lie side by side in a buffer. Any thread. */
#ifndef CLC_BASE_SORT_H
#define CLC_BASE_SORT_H

#include "base/buffer.h"

#include <stdlib.h>

/* For qsort() and bsearch(), of structs whose first member is a uint64_t. */
static inline int clc_by_first_number(const void *left, const void *right)
{
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

/* Returns how many items there are. */
static inline size_t clc_sort(struct clc_buffer *items, size_t item_size,
                              int (*compare)(const void *, const void *))
{
    if (items->size)
        qsort(items->data, items->size / item_size, item_size, compare);
    return items->size / item_size;
}

#endif
