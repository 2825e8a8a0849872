/* The options that say how results are compared, and the comparer that they describe. */
#ifndef CLC_TOOLS_COMMON_COMPARISON_H
#define CLC_TOOLS_COMMON_COMPARISON_H

#include "analysis/compare/compare.h"
#include "tools/common/options.h"

struct clc_comparison_options {
    struct clc_tolerance tolerance;
    const char *rules, *junit; /* paths, or NULL */
};

/* --rtol, --atol, --ulp, --rules and --junit. */
extern const struct clc_option_group clc_comparison_group;

/* Zero-initialise it, and always end it with clc_comparison_close(). */
struct clc_comparison {
    struct clc_rules *rules;
    struct clc_comparer *comparer;
};

CLC_CHECKED clc_status clc_comparison_open(const struct clc_comparison_options *options,
                                           struct clc_comparison *comparison);
/* Prints a warning for each rule that has matched nothing, and for padding that differed. */
void clc_comparison_warn(const struct clc_comparison *comparison);
void clc_comparison_close(struct clc_comparison *comparison);

/* The `parse` of a --max-slowdown option: "1.2", "1.2x" and "20%" all store the double 1.2. */
CLC_CHECKED clc_status clc_parse_slowdown(const struct clc_option *option, const char *text,
                                          void *member);

#endif
