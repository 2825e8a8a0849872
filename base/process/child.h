/* Runs a program to its end, for what it prints. For commands, not for the capture library. */
#ifndef CLC_BASE_PROCESS_CHILD_H
#define CLC_BASE_PROCESS_CHILD_H

#include "base/buffer.h"

/* Appends its stdout and stderr, and returns its status as waitpid() gives it, or -1 with errno.
 * `command[0]` is a path. `prepare`, which may be NULL, runs in the child first. */
int clc_child_output(const char *const *command, void (*prepare)(const void *context),
                     const void *context, struct clc_buffer *output);

#endif
