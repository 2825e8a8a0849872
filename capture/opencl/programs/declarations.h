/* What a source's text shows that no runtime will tell. Where it cannot be sure, it errs towards
 * more state and more doubt, which costs a replay time but never its truth. Any thread. */
#ifndef CLC_CAPTURE_DECLARATIONS_H
#define CLC_CAPTURE_DECLARATIONS_H

#include "format/source/tree.h"

struct declarations {
    bool variables;     /* it may have some that outlive a launch */
    const char *caveat; /* why another build of it may give other results, or NULL */
    /* Functions and variables, by name: whether that goes for each. It does for all others. */
    struct clc_names *affected, *declared;
};

/* Looks for variables only if asked to. The result lies in the tree's arena. */
void declarations_read(struct clc_tree *tree, bool find_variables, struct declarations *out);
const char *declarations_caveat(const struct declarations *declarations, const char *kernel);

#endif
