/* How close is close enough: a tolerance, and a YAML file of rules that vary it by kernel and
 * argument. One thread at a time. */
#ifndef CLC_FORMAT_RULES_H
#define CLC_FORMAT_RULES_H

#include "format/compare/element.h"

/* All zero means bit for bit. Once `numeric`, two elements agree if
 * |actual - expected| <= atol + rtol * |expected|, or if they are at most `ulp` apart; then any NaN
 * equals any NaN, -0 equals +0, and an infinity equals only itself. */
struct clc_tolerance {
    bool numeric;
    bool integers; /* it applies to integers too */
    double rtol, atol;
    uint64_t ulp;
};

/* Element indices, both included. */
struct clc_range {
    int64_t first, last;
};

#define CLC_MAX_IGNORED_RANGES 64

/* What the rules come to for one argument. */
struct clc_policy {
    bool ignore;
    struct clc_tolerance tolerance;
    const struct clc_type *type; /* NULL: the argument's own. The rules own it. */
    struct clc_range range;      /* the elements to compare */
    struct clc_range ignored[CLC_MAX_IGNORED_RANGES];
    size_t ignored_count;
};

struct clc_rules;

/* An error names the file and the line. */
CLC_CHECKED clc_status clc_rules_load(const char *path, struct clc_rules **rules);
void clc_rules_free(struct clc_rules *rules);

/* Applies every matching rule to `base`, in order, and notes that it matched. `rules` may be NULL.
 * `index` is negative for memory that is no argument. */
void clc_rules_apply(struct clc_rules *rules, const struct clc_tolerance *base, const char *kernel,
                     int index, const char *name, struct clc_policy *policy);
/* Steps through a warning for each rule that has matched nothing. Start `*position` at 0. The text
 * lasts as a status message does; NULL follows the last. */
const char *clc_rules_next_unused(const struct clc_rules *rules, size_t *position);

#endif
