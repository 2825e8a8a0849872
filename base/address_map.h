/* Finds what lies at an address, among ranges that do not overlap, in logarithmic time.
 * Zero-initialise it. The caller owns the values, and locks: finding changes nothing. */
#ifndef CLC_BASE_ADDRESS_MAP_H
#define CLC_BASE_ADDRESS_MAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct clc_address_map {
    void *root;
    size_t count;
    uint64_t lowest, highest; /* no range has reached beyond these, so most words miss at once */
};

/* Valid until it leaves the map. A size of 0, here and below, covers one byte. */
struct clc_address_range {
    uint64_t address, size;
    void *value; /* not NULL */
};

/* Drops the ranges that it overlaps; to learn of those, take them first. False: out of memory. */
bool clc_address_map_add(struct clc_address_map *map, uint64_t address, uint64_t size, void *value);
/* Removes one range that overlaps these bytes, and returns its value; else NULL. */
void *clc_address_map_take(struct clc_address_map *map, uint64_t address, uint64_t size);
bool clc_address_map_overlaps(const struct clc_address_map *map, uint64_t address, uint64_t size);
/* The value of the range that holds this byte, or NULL. */
void *clc_address_map_find(const struct clc_address_map *map, uint64_t address);
/* The range that a pointer belongs to: it points into it, or else just past its end. Or NULL. */
const struct clc_address_range *clc_address_map_pointee(const struct clc_address_map *map,
                                                        uint64_t address);
/* In order of address. The visitor must not change the map. */
void clc_address_map_each(const struct clc_address_map *map,
                          void (*visit)(const struct clc_address_range *range, void *context),
                          void *context);
/* Leaves it empty and usable. */
void clc_address_map_free(struct clc_address_map *map);

#endif
