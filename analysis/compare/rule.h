/* The rules as rules.c reads them and policy.c applies them. */
#ifndef CLC_ANALYSIS_COMPARE_RULE_H
#define CLC_ANALYSIS_COMPARE_RULE_H

#include "analysis/compare/rules.h"
#include "base/text/selector.h"

/* Those before RTOL say what a rule picks, and the rest what it does. */
enum rule_key {
    KERNEL,
    MARKER,
    ARG,
    MEMBER,
    LANE,
    RTOL,
    ATOL,
    ULP,
    INTEGERS,
    EXACT,
    TYPE,
    LAYOUT,
    RANGE,
    IGNORE,
    IGNORE_UNWRITTEN,
    UNORDERED,
    COUNT,
    RENAMED,
    OPTIONAL,
    KEY_COUNT
};

struct rule {
    const struct clc_yaml *node, *given[KEY_COUNT];
    struct clc_selector **launches; /* for each word of `kernel`; NULL where it is only a name */
    uint32_t lanes;                 /* a bit for each */
    struct clc_tolerance tolerance;
    struct clc_type *type;
    const char *other_type; /* what NumPy means by the type's name, if that is something else */
    struct clc_range range;
    struct clc_list_count counter;
    bool exact, ignore, ignore_unwritten, unordered, optional;
};

struct rule_use {
    bool matched;
    bool divided, picked; /* it met a type; that had its member or lane */
};

struct clc_rules {
    struct clc_arena arena;
    const struct clc_yaml *list;
    struct rule *items;
    struct rule_use *uses;
    size_t count;
};

/* Where a list is allowed, one word stands for a list of one. */
static inline const struct clc_yaml *rule_words(const struct clc_yaml *node, size_t *count)
{
    *count = !node ? 0 : node->kind == CLC_YAML_LIST ? node->count : 1;
    return node && node->kind == CLC_YAML_LIST ? node->items : node;
}

#endif
