/* Many small allocations that are freed together. Zero-initialise it; one thread at a time. */
#ifndef CLC_BASE_ARENA_H
#define CLC_BASE_ARENA_H

#include "base/status.h"

#include <stddef.h>

struct clc_arena {
    struct clc_arena_page *pages;
    size_t total; /* bytes handed out */
};

/* Each returns NULL when memory runs out. Arrays are zeroed; copies are followed by a NUL. */
void *clc_arena_array(struct clc_arena *arena, size_t count, size_t item_size);
void *clc_arena_copy(struct clc_arena *arena, const void *data, size_t size);
char *clc_arena_printf(struct clc_arena *arena, const char *format, ...) CLC_PRINTF(2, 3);

/* Forgets every allocation but keeps a page, for the next turn of a loop. */
void clc_arena_reset(struct clc_arena *arena);
void clc_arena_free(struct clc_arena *arena);

#endif
