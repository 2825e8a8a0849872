/* Follows a build's #include directives to the files that were recorded for them. Files are
 * numbered as `parent` numbers them: 0 is the program's source. One thread at a time. */
#ifndef CLC_FORMAT_SOURCE_INCLUDES_H
#define CLC_FORMAT_SOURCE_INCLUDES_H

#include "format/stream/reader.h"

/* A file that was reached twice takes its first number, so that `#pragma once` still knows it. */
size_t clc_include_first_number(const struct clc_build *build, size_t number);
/* The file that `name` means in file `from`, else what it means anywhere, else 0. */
size_t clc_include_resolve(const struct clc_build *build, size_t from, const char *name,
                           size_t length);
/* The file that a line of file `from` includes through a macro, where that is certain; else 0. */
size_t clc_include_resolve_macro(const struct clc_build *build, size_t from, const char *line);

/* Appends the build's source with each recorded header in place of its directive. */
CLC_CHECKED clc_status clc_source_flatten(struct clc_reader *reader, const struct clc_build *build,
                                          struct clc_buffer *out);

#endif
