#include "base/source/pool.h"

#define uthash_malloc(size) clc_pool_new(pool, 1, size)
#define uthash_free(memory, size) (void)0
#include <uthash.h>

struct clc_names {
    const void *value;
    UT_hash_handle hh;
};

void *clc_pool_new(struct clc_pool *pool, size_t count, size_t item_size)
{
    void *memory = clc_arena_array(pool->arena, count, item_size);
    pool->failed |= !memory;
    return memory;
}

const char *clc_pool_checked(struct clc_pool *pool, const char *text)
{
    pool->failed |= !text;
    return text ? text : "";
}

const char *clc_pool_copy(struct clc_pool *pool, const char *text, size_t length)
{
    return clc_pool_checked(pool, clc_arena_copy(pool->arena, text, length));
}

const char *clc_pool_take(struct clc_pool *pool, struct clc_buffer *buffer)
{
    const char *text = clc_pool_copy(pool, (const char *)buffer->data, buffer->size);
    pool->failed |= buffer->failed;
    clc_buffer_free(buffer);
    return text;
}

clc_status clc_pool_status(const struct clc_pool *pool)
{
    return pool->failed ? clc_no_memory() : clc_ok();
}

void *clc_name_find(const struct clc_names *table, const char *name, size_t length)
{
    const struct clc_names *entry = NULL;
    HASH_FIND(hh, table, name, length, entry);
    return entry ? (void *)entry->value : NULL;
}

bool clc_name_add(struct clc_pool *pool, struct clc_names **table, const char *name, size_t length,
                  const void *value)
{
    struct clc_names *entry =
        clc_name_find(*table, name, length) ? NULL : clc_pool_new(pool, 1, sizeof *entry);
    if (!entry)
        return false;
    entry->value = value;
    HASH_ADD_KEYPTR(hh, *table, name, length, entry);
    return entry->hh.tbl != NULL;
}
