/* Strings, and tables by name, in an arena. Running out of memory gives "" or NULL and is
 * remembered, so that a whole pass over a source is checked once. One thread at a time. */
#ifndef CLC_BASE_SOURCE_POOL_H
#define CLC_BASE_SOURCE_POOL_H

#include "base/arena.h"
#include "base/buffer.h"

struct clc_pool {
    struct clc_arena *arena;
    bool failed;
};

void *clc_pool_new(struct clc_pool *pool, size_t count, size_t item_size);
const char *clc_pool_copy(struct clc_pool *pool, const char *text, size_t length);
#define clc_pool_printf(pool, ...)                                                                 \
    clc_pool_checked(pool, clc_arena_printf((pool)->arena, __VA_ARGS__))
/* Takes a string that was made in its arena, or NULL for lack of memory. */
const char *clc_pool_checked(struct clc_pool *pool, const char *text);
/* Copies the buffer's text, and frees the buffer. */
const char *clc_pool_take(struct clc_pool *pool, struct clc_buffer *buffer);
CLC_CHECKED clc_status clc_pool_status(const struct clc_pool *pool);

/* A table is a pointer that starts as NULL. It keeps no copy of a name. */
struct clc_names;
void *clc_name_find(const struct clc_names *table, const char *name, size_t length);
/* False, and no change, where the table has the name already. `value` is not NULL. */
bool clc_name_add(struct clc_pool *pool, struct clc_names **table, const char *name, size_t length,
                  const void *value);

#endif
