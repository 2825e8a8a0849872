/* What the user asked of cldiff. */
#ifndef CLC_TOOLS_CLDIFF_OPTIONS_H
#define CLC_TOOLS_CLDIFF_OPTIONS_H

#include "tools/common/comparison.h"
#include "tools/common/selection.h"

struct options {
    struct clc_selection selection;
    struct clc_comparison_options comparison;
    bool json, all, results, times_only;
    const char *png, *html, *suggest_rules;
    double max_slowdown;           /* 0: times are not compared */
    struct clc_comparison *opened; /* what `comparison` describes; set before any report opens */
};

#endif
