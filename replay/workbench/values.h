/* Reads what a user gives for an argument, and the files that a user names. One thread at a time.
 */
#ifndef CLC_WORKBENCH_VALUES_H
#define CLC_WORKBENCH_VALUES_H

#include "replay/core/job.h"

/* Reads "ARG=VALUE". VALUE is numbers, `@FILE.npy` or `@FILE`; for local memory, a size. One item's
 * numbers fill a whole buffer. The arena owns the bytes. The error says what would fit. */
CLC_CHECKED clc_status clc_argument_parse(const char *text, struct clc_reader *reader,
                                          const struct clc_launch_view *view,
                                          struct clc_arena *arena,
                                          struct clc_argument_override *override);

/* Appends a file, which may be a link or a pipe, but stops soon after `limit` bytes. */
CLC_CHECKED clc_status clc_read_user_file(const char *path, uint64_t limit, struct clc_buffer *out);
/* Reads a kernel file as an editor saved it. The arena owns the text. */
CLC_CHECKED clc_status clc_read_source(const char *path, struct clc_arena *arena,
                                       const char **text);

#endif
