/* Reads the files that a user names. Any thread. */
#ifndef CLC_REPLAY_ENGINE_USER_FILE_H
#define CLC_REPLAY_ENGINE_USER_FILE_H

#include "base/arena.h"
#include "base/buffer.h"
#include "base/status.h"

/* Appends a file, which may be a link or a pipe, but stops soon after `limit` bytes. */
CLC_CHECKED clc_status clc_read_user_file(const char *path, uint64_t limit, struct clc_buffer *out);
/* Reads a kernel file as an editor saved it. The arena owns the text. Unless `binary` is NULL,
 * a cubin goes there instead. */
CLC_CHECKED clc_status clc_read_source(const char *path, struct clc_arena *arena, const char **text,
                                       struct clc_bytes *binary);

#endif
