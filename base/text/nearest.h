/* Finds the name that a mistyped word was meant to be. Start with `{.typed = word}`, offer every
 * name, and read `best`, which is one of the offered pointers, or NULL where none is close. */
#ifndef CLC_BASE_TEXT_NEAREST_H
#define CLC_BASE_TEXT_NEAREST_H

#include <stdbool.h>

struct clc_nearest {
    const char *typed, *best;
    unsigned distance;
};

/* True if this name is the best so far. */
bool clc_nearest_offer(struct clc_nearest *nearest, const char *name);

#endif
