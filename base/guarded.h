/* A descriptor kept inside an app that may close it, or reuse its number for a file of its own.
 * Any thread may use an open one. */
#ifndef CLC_BASE_GUARDED_H
#define CLC_BASE_GUARDED_H

#include "base/status.h"

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

struct guarded_file {
    char *path; /* absolute; NULL until opened */
    int flags;
    dev_t device;
    ino_t inode;
    atomic_int descriptor;
};

CLC_CHECKED clc_status guarded_open(struct guarded_file *file, const char *path, int flags);
/* A descriptor of the same file, opened again if need be; -1 and errno if that fails. */
int guarded_descriptor(struct guarded_file *file);
/* For a thread that runs beside the app, whose open() expects the lowest free number. It opens
 * nothing, and gives -1 too for a number that the app could soon take over. */
int guarded_descriptor_aside(const struct guarded_file *file);
CLC_CHECKED clc_status guarded_write(struct guarded_file *file, const void *data, size_t size,
                                     uint64_t offset);
/* Opens the file that has taken this one's name. Nobody else may be using it. */
CLC_CHECKED clc_status guarded_follow(struct guarded_file *file);
/* Closes without freeing, so a forked child may call it. Both accept a file never opened. */
void guarded_abandon(struct guarded_file *file);
void guarded_close(struct guarded_file *file);

#endif
