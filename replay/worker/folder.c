/* The temporary folder that a build takes place in. */
#include "replay/worker/worker.h"

#include "base/file.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

static const char *preferred;

void clc_folder_prefer(const char *path)
{
    preferred = path;
}

clc_status clc_folder_create(struct clc_arena *arena, const char **path)
{
    if (preferred && *preferred == '/' && mkdir(preferred, 0700) == 0) {
        *path = preferred;
        return clc_ok();
    }
    const char *parent = clc_temporary_root();
    char resolved[PATH_MAX];
    if (!realpath(parent, resolved))
        return clc_fail_errno("cannot make a temporary folder in %s", parent);
    char *name = clc_arena_printf(arena, "%s/clreplay-XXXXXX", resolved);
    if (!name)
        return clc_no_memory();
    if (!mkdtemp(name))
        return clc_fail_errno("cannot make a temporary folder in %s", parent);
    *path = name;
    return clc_ok();
}
