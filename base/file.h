/* File access that is safe inside someone else's process and on a stranger's capture.
 * Any thread may call these. `name` is relative to the descriptor `directory`, or AT_FDCWD. */
#ifndef CLC_BASE_FILE_H
#define CLC_BASE_FILE_H

#include "base/buffer.h"

/* Fails with EFBIG where growing a file to `size` would raise SIGXFSZ. */
bool clc_file_may_grow(uint64_t size);
/* Both transfer everything or return false with errno set; an early end of file is ENODATA. */
bool clc_write_at(int file, const void *data, size_t size, uint64_t offset);
bool clc_read_at(int file, void *data, size_t size, uint64_t offset);

/* Opens a regular file for reading. A link, a pipe or a device is CLC_DAMAGED, and a missing file
 * CLC_NOT_FOUND. Messages call the file `shown`. */
CLC_CHECKED clc_status clc_file_open(int directory, const char *name, const char *shown, int *file,
                                     uint64_t *size);
/* Appends such a file to `out`. One larger than `limit` is CLC_UNSUPPORTED, and is not read. */
CLC_CHECKED clc_status clc_file_read(int directory, const char *name, const char *shown,
                                     uint64_t limit, struct clc_buffer *out);
/* Appends what is left of any descriptor, a pipe too, but stops once `out` is past `limit`. */
bool clc_read_rest(int file, size_t limit, struct clc_buffer *out);
/* Whether a folder holds anything but the entry `spared`. False, with errno, if it cannot be read.
 */
bool clc_folder_holds(const char *path, const char *spared, bool *any);
/* Writes a file that appears whole or not at all. */
CLC_CHECKED clc_status clc_file_replace(int directory, const char *name, const void *data,
                                        size_t size);
/* $TMPDIR, or /tmp. */
const char *clc_temporary_root(void);
/* Opens a new file there that has no name, and so is gone once it is closed. */
CLC_CHECKED clc_status clc_file_nameless(int *file);
/* Removes a file, or a folder with all that it holds; false with errno set if any of it stays.
 * Follows no link and enters no other file system. A signal handler may call it. */
bool clc_remove_tree(int directory, const char *name);
/* Accepts -1. */
void clc_file_close(int file);

#endif
