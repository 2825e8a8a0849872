/* How close is close enough: a tolerance, and a YAML file of rules that vary it by launch,
 * argument, member and lane. One thread at a time. Which rules were used is shared with forked
 * workers. */
#ifndef CLC_ANALYSIS_COMPARE_RULES_H
#define CLC_ANALYSIS_COMPARE_RULES_H

#include "analysis/types/element.h"
#include "base/yaml/load.h"
#include "format/launch.h"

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
#define CLC_MAX_LANES 16 /* that a rule can pick */

/* What rules pick memory by. It has a second owner where the other run's kernel is another. */
struct clc_aim {
    struct clc_owner {
        const struct clc_launch_view *view; /* may be NULL */
        const char *kernel, *name;          /* NULL: there is no such owner */
        int argument;                       /* negative for memory that is no argument */
    } owners[2];
    const char *alias; /* a read-back's own name, or NULL */
};

/* An argument of that launch, or else memory called `name`. It lasts as long as the view is loaded.
 */
struct clc_owner clc_owner_of(const struct clc_launch_view *view, int argument, const char *name);

/* What the rules come to for one argument. The rules own what it points to. */
struct clc_policy {
    bool ignore, ignore_unwritten, unordered;
    struct clc_tolerance tolerance;
    const struct clc_type *type; /* NULL: the argument's own */
    struct clc_range range;      /* the elements to compare */
    struct clc_range ignored[CLC_MAX_IGNORED_RANGES];
    size_t ignored_count;
    const struct clc_list_count {
        const struct clc_yaml *node;
        const char *argument;
        uint64_t index;
    } * counter; /* the element that says how many items count, or NULL */
};

/* Some lanes of one member of every item, which are all judged alike. */
struct clc_lanes {
    struct clc_member member;
    uint32_t lane, lanes;
    struct clc_tolerance tolerance;
    bool ignore;
    /* Padding is a 3-vector's fourth lane, or bytes that take the index of the scalar before. */
    bool padding, gap;
};

struct clc_rules;

/* An error names the file and the line. All the other functions accept NULL for no rules. */
CLC_CHECKED clc_status clc_rules_load(const char *path, struct clc_rules **rules);
void clc_rules_free(struct clc_rules *rules);
/* The list of rules as it was written, or NULL. */
const struct clc_yaml *clc_rules_written(const struct clc_rules *rules);

/* Applies every matching rule to `base`, in order, and notes that it matched. */
void clc_rules_policy(struct clc_rules *rules, const struct clc_tolerance *base,
                      const struct clc_aim *target, struct clc_policy *policy);
/* The same for the members and lanes of a type. Fills `groups`, which cover all of an item. */
void clc_rules_divide(struct clc_rules *rules, const struct clc_tolerance *base,
                      const struct clc_aim *target, const struct clc_type *type,
                      struct clc_buffer *groups);

/* The name that a kernel had before it was renamed, or else `name`. */
const char *clc_rules_kernel_name(struct clc_rules *rules, const char *name);
/* Whether a launch may come and go. A brief view is enough. */
bool clc_rules_optional(struct clc_rules *rules, const struct clc_launch_view *view);

/* Steps through a warning for each rule that matched nothing, or may not mean what it seems to.
 * Start `*position` at 0. The text lasts as a status message does; NULL follows the last. */
const char *clc_rules_next_warning(const struct clc_rules *rules, size_t *position);

#endif
