#include "base/address_map.h"

#include <search.h>
#include <stdlib.h>

/* Ranges that overlap are equal. No sum is formed, since a capture may hold any numbers. */
static int compare(const void *left, const void *right)
{
    const struct clc_address_range *a = left, *b = right;
    if (a->address < b->address)
        return b->address - a->address < a->size ? 0 : -1;
    return a->address != b->address && a->address - b->address >= b->size;
}

static struct clc_address_range *overlap(const struct clc_address_map *map, uint64_t address,
                                         uint64_t size)
{
    if (address > map->highest || (address < map->lowest && map->lowest - address >= size))
        return NULL;
    void *node = tfind(&(struct clc_address_range){address, size, NULL}, &map->root, compare);
    return node ? *(struct clc_address_range **)node : NULL;
}

bool clc_address_map_add(struct clc_address_map *map, uint64_t address, uint64_t size, void *value)
{
    while (clc_address_map_take(map, address, size))
        continue;
    struct clc_address_range *range = malloc(sizeof *range);
    if (range)
        *range = (struct clc_address_range){address, size, value};
    if (!range || !tsearch(range, &map->root, compare)) {
        free(range);
        return false;
    }
    uint64_t end = size > UINT64_MAX - address ? UINT64_MAX : address + size;
    map->lowest = map->count && map->lowest < address ? map->lowest : address;
    map->highest = map->count && map->highest > end ? map->highest : end;
    map->count++;
    return true;
}

void *clc_address_map_take(struct clc_address_map *map, uint64_t address, uint64_t size)
{
    struct clc_address_range *range = overlap(map, address, size);
    if (!range)
        return NULL;
    void *value = range->value;
    tdelete(range, &map->root, compare);
    free(range);
    map->count--;
    return value;
}

bool clc_address_map_overlaps(const struct clc_address_map *map, uint64_t address, uint64_t size)
{
    return overlap(map, address, size);
}

void *clc_address_map_find(const struct clc_address_map *map, uint64_t address)
{
    const struct clc_address_range *range = overlap(map, address, 1);
    return range ? range->value : NULL;
}

const struct clc_address_range *clc_address_map_pointee(const struct clc_address_map *map,
                                                        uint64_t address)
{
    const struct clc_address_range *range = overlap(map, address, 1);
    return range || !address ? range : overlap(map, address - 1, 1);
}

struct visitor {
    void (*visit)(const struct clc_address_range *range, void *context);
    void *context;
};

static void visit_node(const void *node, VISIT when, void *context)
{
    const struct visitor *visitor = context;
    if (when == postorder || when == leaf)
        visitor->visit(*(const struct clc_address_range *const *)node, visitor->context);
}

void clc_address_map_each(const struct clc_address_map *map,
                          void (*visit)(const struct clc_address_range *range, void *context),
                          void *context)
{
    twalk_r(map->root, visit_node, &(struct visitor){visit, context});
}

void clc_address_map_free(struct clc_address_map *map)
{
    tdestroy(map->root, free);
    *map = (struct clc_address_map){0};
}
