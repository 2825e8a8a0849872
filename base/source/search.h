/* Which headers a tree's directives ask for, and where compilers look for them.
 * One thread at a time, as for the tree. */
#ifndef CLC_BASE_SOURCE_SEARCH_H
#define CLC_BASE_SOURCE_SEARCH_H

#include "base/source/tree.h"

struct clc_wanted {
    struct clc_tree_file *from;
    const char *name;
    bool quoted;
    bool next; /* as by #include_next */
};

/* Reads "name" or <name> into `wanted`. False where the text starts with neither. */
bool clc_wanted_parse(struct clc_pool *pool, const char *text, struct clc_wanted *wanted);
/* The files of the tree that it may mean, and how many: runtimes differ on whether the working
 * directory comes before the folders of -I. */
size_t clc_tree_resolve(struct clc_tree *tree, const struct clc_wanted *wanted,
                        struct clc_tree_file *found[2]);

/* Gives `look` every name that #include or __has_include may ask for, whatever the conditions and
 * whichever definition of a macro holds. Files that `look` adds are scanned too. */
void clc_tree_scan(struct clc_tree *tree, void (*look)(void *context, const struct clc_wanted *),
                   void *context);
/* Adds every header that may be asked for, from `other` or, if that is NULL, from the disk. */
void clc_tree_gather(struct clc_tree *tree, struct clc_tree *other);

#endif
