#include "base/dictionary.h"

#include <uthash.h>

struct clc_dictionary_entry {
    UT_hash_handle hh;
    size_t index;
    uint64_t value[];
};

static const struct clc_dictionary_entry *entry_of(const void *value)
{
    return (const void *)((const char *)value - offsetof(struct clc_dictionary_entry, value));
}

void *clc_dictionary_find(const struct clc_dictionary *dictionary, const void *key, size_t key_size)
{
    struct clc_dictionary_entry *entry;
    HASH_FIND(hh, dictionary->table, key, key_size, entry);
    return entry ? entry->value : NULL;
}

static void *insert(struct clc_dictionary *dictionary, const void *key, size_t key_size)
{
    struct clc_dictionary_entry *entry =
        clc_arena_array(&dictionary->arena, 1, sizeof *entry + dictionary->value_size);
    const void *copy = clc_arena_copy(&dictionary->arena, key, key_size);
    if (!entry || !copy || !clc_buffer_room(&dictionary->order, sizeof(void *)))
        return NULL;
    HASH_ADD_KEYPTR(hh, dictionary->table, copy, key_size, entry);
    if (!entry->hh.tbl)
        return NULL;
    void *value = entry->value;
    clc_buffer_append(&dictionary->order, &value, sizeof value);
    entry->index = dictionary->count++;
    return value;
}

void *clc_dictionary_add(struct clc_dictionary *dictionary, const void *key, size_t key_size)
{
    void *value = clc_dictionary_find(dictionary, key, key_size);
    if (!value)
        value = insert(dictionary, key, key_size);
    dictionary->failed |= !value;
    return value;
}

void *clc_dictionary_at(const struct clc_dictionary *dictionary, size_t index)
{
    return ((void **)dictionary->order.data)[index];
}

const void *clc_dictionary_key(const void *value)
{
    return entry_of(value)->hh.key;
}

size_t clc_dictionary_index(const void *value)
{
    return entry_of(value)->index;
}

static int compare_slots(const void *a, const void *b, void *context)
{
    int (**compare)(const void *, const void *) = context;
    const void *first = *(void *const *)a, *second = *(void *const *)b;
    int order = (*compare)(first, second);
    return order ? order : clc_dictionary_index(first) < clc_dictionary_index(second) ? -1 : 1;
}

void clc_dictionary_sort(struct clc_dictionary *dictionary,
                         int (*compare)(const void *, const void *))
{
    if (dictionary->count)
        qsort_r(dictionary->order.data, dictionary->count, sizeof(void *), compare_slots,
                (void *)&compare);
}

void clc_dictionary_free(struct clc_dictionary *dictionary)
{
    HASH_CLEAR(hh, dictionary->table);
    clc_buffer_free(&dictionary->order);
    clc_arena_free(&dictionary->arena);
    *dictionary = (struct clc_dictionary){.value_size = dictionary->value_size};
}
