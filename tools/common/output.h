/* Output files and directories that appear whole or not at all. They are written under a temporary
 * name, which is removed on failure and when SIGINT, SIGTERM or SIGHUP ends the process.
 * A path that guard.h protects is refused.
 * Zero-initialise one, and always end it with clc_output_close(). For the main thread. */
#ifndef CLC_TOOLS_COMMON_OUTPUT_H
#define CLC_TOOLS_COMMON_OUTPUT_H

#include "base/status.h"

#include <stdio.h>

struct clc_output {
    FILE *file;      /* of a file */
    char *temporary; /* of a directory: where to put its contents */
    /* Private. */
    char *path;
    bool directory, merge, capture;
    /* How many members of a directory are not whole. Forked workers write them too. */
    unsigned *unfinished;
};

/* "-" is stdout. That, a device or a pipe is written directly. */
CLC_CHECKED clc_status clc_output_file(struct clc_output *output, const char *path);
/* Where the directory exists, what is written joins its files. */
CLC_CHECKED clc_status clc_output_directory(struct clc_output *output, const char *path);
/* Refuses a path that exists, unless it is an empty directory. */
CLC_CHECKED clc_status clc_output_new_directory(struct clc_output *output, const char *path);
/* For a capture that takes the place of the one at `path`, if there is one. Other files there stay.
 * Each stream is swapped in one step. */
CLC_CHECKED clc_status clc_output_capture(struct clc_output *output, const char *path);
/* Whether committing that directory would change nothing. */
bool clc_output_unchanged(const struct clc_output *output);
/* Starts a file in a directory that is being written. Unless it is committed first, the
 * directory cannot be. */
CLC_CHECKED clc_status clc_output_member(struct clc_output *output,
                                         const struct clc_output *directory, const char *name);

/* Reports any write error, and moves the output into place. */
CLC_CHECKED clc_status clc_output_commit(struct clc_output *output);
/* Removes what was not committed. */
void clc_output_close(struct clc_output *output);

/* Writes a whole file in one step. */
CLC_CHECKED clc_status clc_output_bytes(const char *path, const void *data, size_t size);
/* The same in a directory that is being written, unless that is NULL. */
CLC_CHECKED clc_status clc_output_member_bytes(const struct clc_output *directory, const char *name,
                                               const void *data, size_t size);

#endif
