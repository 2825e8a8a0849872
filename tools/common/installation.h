/* Finds the project's own files from the running command, so that a tree may be moved. */
#ifndef CLC_TOOLS_COMMON_INSTALLATION_H
#define CLC_TOOLS_COMMON_INSTALLATION_H

#include "base/status.h"

#include <limits.h>

#define CLC_LIBRARY_FOLDER "lib/clcapture"

/* The absolute path of a file such as "bin/clreplay". CLC_NOT_FOUND: it is not there. */
CLC_CHECKED clc_status clc_installed_file(const char *name, char path[PATH_MAX]);

#endif
