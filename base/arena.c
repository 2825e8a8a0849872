#include "base/arena.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIRST_PAGE_SIZE = 960, /* small enough for malloc's per-thread cache */
    PAGE_SIZE = 4000,
    ALIGNMENT = alignof(max_align_t)
};

struct clc_arena_page {
    struct clc_arena_page *next;
    size_t used, capacity;
    alignas(max_align_t) unsigned char data[];
};

static void *take(struct clc_arena *arena, size_t size)
{
    if (size > SIZE_MAX / 2)
        return NULL;
    size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    struct clc_arena_page *page = arena->pages;
    if (!page || page->capacity - page->used < size) {
        size_t capacity = page ? PAGE_SIZE : FIRST_PAGE_SIZE;
        capacity = size > capacity ? size : capacity;
        page = malloc(sizeof *page + capacity);
        if (!page)
            return NULL;
        page->next = arena->pages;
        page->used = 0;
        page->capacity = capacity;
        arena->pages = page;
    }
    void *memory = page->data + page->used;
    page->used += size;
    arena->total += size;
    return memory;
}

void *clc_arena_array(struct clc_arena *arena, size_t count, size_t item_size)
{
    size_t size;
    if (__builtin_mul_overflow(count, item_size, &size))
        return NULL;
    void *memory = take(arena, size);
    return memory ? memset(memory, 0, size) : NULL;
}

void *clc_arena_copy(struct clc_arena *arena, const void *data, size_t size)
{
    char *copy = size < SIZE_MAX ? take(arena, size + 1) : NULL;
    if (!copy)
        return NULL;
    if (size)
        memcpy(copy, data, size);
    copy[size] = '\0';
    return copy;
}

char *clc_arena_printf(struct clc_arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *text = length < 0 ? NULL : take(arena, (size_t)length + 1);
    if (!text)
        return NULL;
    va_start(arguments, format);
    vsnprintf(text, (size_t)length + 1, format, arguments);
    va_end(arguments);
    return text;
}

void clc_arena_reset(struct clc_arena *arena)
{
    struct clc_arena_page *kept = NULL;
    for (struct clc_arena_page *page = arena->pages, *next; page; page = next) {
        next = page->next;
        if (!kept && page->capacity <= PAGE_SIZE)
            *(kept = page) = (struct clc_arena_page){.capacity = page->capacity};
        else
            free(page);
    }
    arena->pages = kept;
    arena->total = 0;
}

void clc_arena_free(struct clc_arena *arena)
{
    clc_arena_reset(arena);
    free(arena->pages);
    arena->pages = NULL;
}
