/* From a build's record to a tree that a compiler here can build. One thread at a time. */
#ifndef CLC_ANALYSIS_SOURCE_LOAD_H
#define CLC_ANALYSIS_SOURCE_LOAD_H

#include "base/source/tree.h"
#include "format/stream/reader.h"

/* What a user changes in a program. All zero changes nothing. */
struct clc_source_edits {
    const char *source, *source_path; /* files beside it take the place of recorded headers */
    struct clc_bytes binary;          /* a CUDA module in place of a source; a NUL follows it */
    const char *options, *extra_options;
    const char *const *defines; /* NAME or NAME=VALUE */
    size_t define_count;
    uint64_t unit; /* the build that takes all but the defines, which are for every unit */
};

/* Loads a build, with `edits` unless that is NULL. Its folders get made-up names, and directives
 * that name a header by an absolute path are made to find the recorded one. */
CLC_CHECKED clc_status clc_tree_load(struct clc_reader *reader, const struct clc_build *build,
                                     const struct clc_source_edits *edits, struct clc_arena *arena,
                                     struct clc_tree *tree);
/* Writes the headers of a loaded tree under `root`, an empty folder. A compiler is to run in its
 * `directory` there, and to search its `folders` and then that directory. */
CLC_CHECKED clc_status clc_tree_write(struct clc_tree *tree, const char *root);
/* The relative path from the working directory to a folder. */
const char *clc_tree_way_to(struct clc_tree *tree, const char *folder);
/* Appends a file's text, so that a compiler's messages name where it came from. */
void clc_tree_labelled(const struct clc_tree_file *file, struct clc_buffer *out);

/* The steps of clc_tree_load(). */
CLC_CHECKED clc_status clc_tree_edit(struct clc_tree *tree, const struct clc_source_edits *edits);
void clc_tree_relocate(struct clc_tree *tree);

#endif
