/* How a build's record names its headers. One thread at a time, as for the tree. */
#ifndef CLC_FORMAT_HEADERS_H
#define CLC_FORMAT_HEADERS_H

#include "base/source/tree.h"
#include "format/stream/writer.h"

/* Saves the headers, and gives the build their records and its folders. */
CLC_CHECKED clc_status clc_tree_store(struct clc_tree *tree, struct clc_writer *writer,
                                      struct clc_build *build);

#endif
