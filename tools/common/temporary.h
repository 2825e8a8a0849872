/* Temporary files and directories that are removed when a signal ends the process. What SIGKILL
 * leaves, the next command that makes one there removes. A forked child leaves its parent's alone.
 * For the main thread. */
#ifndef CLC_TOOLS_COMMON_TEMPORARY_H
#define CLC_TOOLS_COMMON_TEMPORARY_H

#include "base/status.h"

/* Makes an empty file or directory with a new name in `parent`, or in TMPDIR where that is NULL.
 * Sets errno and returns NULL on failure. */
char *clc_temporary_create(const char *parent, bool directory);
/* Removes whatever still has that name, and frees it. Accepts NULL. */
void clc_temporary_remove(char *path);
/* Removes those in `parent` whose process is gone. */
void clc_temporary_sweep(const char *parent);

#endif
