/* Makes a recorded build fit to leave its capture. One thread at a time, as for the reader. */
#ifndef CLC_ANALYSIS_SOURCE_INCLUDES_H
#define CLC_ANALYSIS_SOURCE_INCLUDES_H

#include "analysis/source/load.h"
#include "format/headers.h"

/* Gives the build's source with each header in place of its directive, and the options for that. */
CLC_CHECKED clc_status clc_source_standalone(struct clc_reader *reader,
                                             const struct clc_build *build, struct clc_arena *arena,
                                             const char **source, const char **options);
/* Appends just that source. */
CLC_CHECKED clc_status clc_source_flatten(struct clc_reader *reader, const struct clc_build *build,
                                          struct clc_buffer *out);

/* Applies `edits`, which may be NULL, and takes out the machine's paths, the logs, and the headers
 * that the compiler did not open. Its texts are then `writer`'s. `elsewhere`: it has been built
 * for another device than the recorded one. */
CLC_CHECKED clc_status clc_build_share(struct clc_reader *reader,
                                       const struct clc_source_edits *edits, bool elsewhere,
                                       struct clc_writer *writer, struct clc_arena *arena,
                                       struct clc_build *build);
/* How many headers stay in a copy only because the compiler may have opened them. */
uint64_t clc_headers_in_doubt(struct clc_reader *reader, const struct clc_build *build);
/* Whether it only stands for a header that was taken out. */
bool clc_include_left_out(const struct clc_include *include);

#endif
