/* A program's macros, and their expansion within one line. One thread at a time. */
#ifndef CLC_FORMAT_SOURCE_MACROS_H
#define CLC_FORMAT_SOURCE_MACROS_H

#include "format/compare/source/tokens.h"

/* Ordered so that "and" is the smaller of two, and "or" the larger. */
enum clc_truth {
    CLC_NO,
    CLC_MAYBE,
    CLC_YES,
};

/* Set the first two, and zero the rest. */
struct clc_macros {
    struct clc_arena *arena;
    const char *extensions; /* of the device, or NULL */
    struct clc_macro *table;
    size_t work;
    bool failed; /* past a limit, or out of memory */
};

/* `line` starts at the macro's name. */
void clc_macros_define(struct clc_macros *macros, struct clc_tokens line, enum clc_truth certainty);
void clc_macros_undefine(struct clc_macros *macros, struct clc_token name,
                         enum clc_truth certainty);
enum clc_truth clc_macros_defined(struct clc_macros *macros, struct clc_token name);
/* In a `condition`, `defined` and the names that are left become 1, 0 or ?. */
void clc_macros_expand(struct clc_macros *macros, struct clc_tokens line, bool condition,
                       struct clc_buffer *out);
/* Counts one step, so that macros or includes that multiply come to an end. False: too many. */
bool clc_macros_step(struct clc_macros *macros);
void clc_macros_free(struct clc_macros *macros);

#endif
