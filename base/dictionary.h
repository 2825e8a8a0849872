/* Numbers distinct keys from 0, and keeps a zeroed value of one size for each.
 * Start with `{.value_size = sizeof(struct total)}`. One thread at a time. */
#ifndef CLC_BASE_DICTIONARY_H
#define CLC_BASE_DICTIONARY_H

#include "base/arena.h"
#include "base/buffer.h"

struct clc_dictionary {
    size_t value_size;
    size_t count;
    bool failed; /* memory ran out at some point */
    /* Private. */
    struct clc_dictionary_entry *table;
    struct clc_buffer order;
    struct clc_arena arena;
};

/* The key's value, which never moves. The key is copied if it is new. NULL: out of memory. */
void *clc_dictionary_add(struct clc_dictionary *dictionary, const void *key, size_t key_size);
/* NULL where the key was never added. */
void *clc_dictionary_find(const struct clc_dictionary *dictionary, const void *key,
                          size_t key_size);
void *clc_dictionary_at(const struct clc_dictionary *dictionary, size_t index);

/* Of a value. A key is followed by a NUL. An index counts keys in the order of their arrival. */
const void *clc_dictionary_key(const void *value);
size_t clc_dictionary_index(const void *value);

/* Changes the order of clc_dictionary_at(). `compare` gets two values; ties keep their order. */
void clc_dictionary_sort(struct clc_dictionary *dictionary,
                         int (*compare)(const void *, const void *));
/* Leaves it empty and usable. */
void clc_dictionary_free(struct clc_dictionary *dictionary);

#endif
