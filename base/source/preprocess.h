/* Follows a tree's directives as every runtime's preprocessor would. Where a condition rests on a
 * macro that a runtime may define, it follows each branch. One thread at a time, as for the tree.
 */
#ifndef CLC_BASE_SOURCE_PREPROCESS_H
#define CLC_BASE_SOURCE_PREPROCESS_H

#include "base/source/tree.h"

/* Stands for a header that no compiler should reach, so that being wrong about that is loud. */
#define CLC_LEFT_OUT "#error this copy leaves out a header that the recorded build did not open\n"

/* Each buffer may be NULL. */
struct clc_preprocessing {
    const char *extensions; /* the device's, or NULL for any */
    const char *known; /* as -D and -U options: what its compiler surely has and lacks; or NULL */
    struct clc_buffer *flat; /* gets the source, with its headers in place of their directives */
    struct clc_buffer *code; /* gets what may be compiled, with macros expanded in every way */
};

/* Unless `code` is wanted, it sets `opened` in each header that a compiler may open: in all of
 * them, if it fails. It sets `surely_opened` too. */
CLC_CHECKED clc_status clc_tree_preprocess(struct clc_tree *tree, struct clc_preprocessing wanted);

#endif
