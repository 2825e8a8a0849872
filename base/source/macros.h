/* Expands macros where it may be unknown which definition holds, as after `#ifdef __NVPTX__`.
 * Zero it and set the pool. It keeps the texts that it is given. One thread at a time. */
#ifndef CLC_BASE_SOURCE_MACROS_H
#define CLC_BASE_SOURCE_MACROS_H

#include "base/source/pool.h"

/* In this order, "and" is the lesser of two, "or" the greater, and "not" is CLC_YES less one. */
enum clc_truth {
    CLC_NO,
    CLC_MAYBE,
    CLC_YES
};

struct clc_macro {
    enum clc_truth defined; /* with CLC_MAYBE, any of its definitions may hold, or none */
    bool is_guard;          /* for the caller to use */
    /* Private. */
    struct clc_definition *definitions;
    size_t count;
    bool busy;
};

struct clc_macros {
    struct clc_pool *pool;
    bool exhausted; /* an expansion was too deep or too long, and was cut short */
    /* Private. */
    struct clc_names *table;
    size_t work;
};

/* NULL where it was never defined or undefined. */
struct clc_macro *clc_macro_find(const struct clc_macros *macros, const char *name);
/* `text` is what follows #define, or with CLC_NO what follows #undef. May return NULL. */
struct clc_macro *clc_macro_set(struct clc_macros *macros, const char *text,
                                enum clc_truth defined);
/* Defines those of the -D options. */
void clc_macros_take_options(struct clc_macros *macros, const char *options,
                             enum clc_truth defined);

/* Appends the text, expanded. An unsure macro stays, or with `every` gives all its expansions. */
void clc_macros_apply(struct clc_macros *macros, const char *text, bool every,
                      struct clc_buffer *out);
/* Gives `take` each expansion that the text may have. */
void clc_macros_apply_each(struct clc_macros *macros, const char *text,
                           void (*take)(void *context, const char *expansion), void *context);

/* Evaluates the condition of an #if, of which some parts may be unknown. Any thread. */

/* `text` has its macros expanded; `defined` says whether a name that is left in it is a macro.
 * What cannot be understood is CLC_MAYBE. */
enum clc_truth clc_condition(const char *text, enum clc_truth (*defined)(void *, const char *name),
                             void *context);

/* What can be known of a runtime's own macros without asking it. Any thread. */

/* For the word that starts `name`. `extensions` are the device's, or NULL for any device. */
enum clc_truth clc_is_predefined(const char *name, const char *options, const char *extensions);

#endif
