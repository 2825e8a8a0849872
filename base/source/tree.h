/* A program's source and headers, each in its folder, with the order in which #include searches
 * them. Given these, a compiler finds what it found for the app. One thread at a time. */
#ifndef CLC_BASE_SOURCE_TREE_H
#define CLC_BASE_SOURCE_TREE_H

#include "base/source/pool.h"

enum {
    CLC_MAX_HEADERS = 16384,
    CLC_MAX_HEADER_MIB = 256 /* all together */
};

/* A name by which a file was found, and the folder in which it was. */
struct clc_spelling {
    const char *folder, *name;
    struct clc_spelling *next;
};

/* Paths are absolute, and have no "." or "..". */
struct clc_tree_file {
    const char *path, *text;
    const char *identity; /* shared by the paths of one file; "" for a header given to a call */
    const char *origin;   /* where this process read it from the disk, or NULL */
    struct clc_spelling *spellings;
    struct clc_tree_file *next;
    bool opened, surely_opened; /* see preprocess.h */
};

struct clc_tree {
    struct clc_pool pool;
    struct clc_tree_file source; /* it lies in `directory`, and the headers follow it */
    const char *options;         /* without -I */
    const char *directory;       /* the compiler's working directory */
    const char *root;            /* where a name that is absolute starts */
    const char **folders;        /* those of -I */
    size_t folder_count;
    const char *trouble; /* why headers are missing, or NULL */
    /* Private. */
    struct clc_tree_file *last;
    struct clc_names *paths;
    size_t count, size, name_size;
};

/* Starts a tree that has no headers. It takes its folders from the options. */
void clc_tree_start(struct clc_tree *tree, struct clc_arena *arena, const char *source,
                    const char *options, const char *root, const char *directory);
/* The file that a name means in a folder, or NULL. */
struct clc_tree_file *clc_tree_find(struct clc_tree *tree, const char *folder, const char *name);
/* Notes that a name finds `file` in a folder; a file that is there already stays. Returns the
 * tree's own, or NULL past a limit. */
struct clc_tree_file *clc_tree_add(struct clc_tree *tree, const char *folder, const char *name,
                                   struct clc_tree_file file);
/* Reads a file of this machine. False where there is none. */
bool clc_tree_read(struct clc_tree *tree, const char *path, struct clc_tree_file *file);
/* Joins two paths, and resolves "." and "..". */
const char *clc_path_join(struct clc_pool *pool, const char *folder, const char *name);
/* The folder that a path lies in, as it is spelled. */
const char *clc_path_folder(struct clc_pool *pool, const char *path);

#endif
