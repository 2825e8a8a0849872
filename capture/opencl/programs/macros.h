/* Enough of the preprocessor to find the file behind `#include NAME` or `#include STR(DIR/a.h)`:
 * plain macros, and those of one parameter. Zero it and set the arena; one thread at a time. */
#ifndef CLC_CAPTURE_MACROS_H
#define CLC_CAPTURE_MACROS_H

#include "format/base/arena.h"

#include <stdbool.h>

struct macros {
    struct clc_arena *arena;
    struct macro *newest;
    unsigned steps; /* left for this expansion */
    bool ambiguous; /* the last expansion met a macro that has had two bodies */
};

/* `text` is a name, then `separator` and the body. It must last as long as the arena. */
void macros_define(struct macros *macros, const char *text, char separator);
const char *macros_expand_include(struct macros *macros, const char *operand);
/* Where the operand is a name that has several definitions, as under #if and #else: each in turn,
 * then NULL. `tried` starts as NULL. */
const char *macros_expand_older(struct macros *macros, const char *operand,
                                const struct macro **tried);

#endif
