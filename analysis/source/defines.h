/* Makes `-D NAME=VALUE` win over the definitions that a program already has. Libraries often write
 * their tuning parameters into the source, where they would override the option.
 * One thread at a time, as for the tree. */
#ifndef CLC_ANALYSIS_SOURCE_DEFINES_H
#define CLC_ANALYSIS_SOURCE_DEFINES_H

#include "base/source/tree.h"

/* Each define is "NAME" or "NAME=VALUE"; of two with one name, the later counts. */
CLC_CHECKED clc_status clc_tree_define(struct clc_tree *tree, const char *const *defines,
                                       size_t count);
/* False where the name is only defined, or only in comments, so that no value of it can matter. */
bool clc_tree_may_use(const struct clc_tree *tree, const char *name);

#endif
