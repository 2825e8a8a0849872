/* The macros that a device's compiler defines by itself. The recorded device tells some of them.
 * The others that a source asks about are doubts. */
#ifndef CLC_ANALYSIS_CLANG_PREDEFINED_H
#define CLC_ANALYSIS_CLANG_PREDEFINED_H

#include "analysis/source/load.h"
#include "format/launch.h"

#define CLC_MAX_DOUBTS 32

struct clc_predefined {
    struct clc_buffer known; /* directives that define them as the device did */
    const char *doubts[CLC_MAX_DOUBTS];
    size_t doubt_count; /* may be more than fit */
};

/* Zero-initialise `macros`. */
void clc_predefined_find(const struct clc_tree *tree, const struct clc_device *device,
                         struct clc_arena *arena, struct clc_predefined *macros);
/* Appends the directives of another set of answers to the doubts, counted from 0. False: no more.
 */
bool clc_predefined_vary(const struct clc_predefined *macros, size_t number,
                         struct clc_buffer *out);

#endif
