/* What a source's text shows that no runtime will tell. Where it cannot be sure, it errs towards
 * more state and more doubt, which costs a replay time but never its truth. Any thread. */
#ifndef CLC_BASE_SOURCE_DECLARATIONS_H
#define CLC_BASE_SOURCE_DECLARATIONS_H

#include "base/source/tree.h"

struct clc_declared {
    bool variables;     /* it may have some that outlive a launch */
    const char *caveat; /* why another build of it may give other results, or NULL */
    /* Functions and variables, by name: whether that goes for each. It does for all others. */
    struct clc_names *affected, *declared;
};

/* Looks for variables only if asked to. The result lies in the tree's arena. */
void clc_declared_read(struct clc_tree *tree, bool find_variables, struct clc_declared *out);
const char *clc_declared_caveat(const struct clc_declared *declarations, const char *kernel);

#endif
