#include "tools/common/installation.h"

#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

clc_status clc_installed_file(const char *name, char path[PATH_MAX])
{
    char self[PATH_MAX];
    if (!realpath("/proc/self/exe", self))
        return clc_fail_errno("cannot find this command's own path in /proc");
    const char *prefix = dirname(dirname(self));
    if (snprintf(path, PATH_MAX, "%s/%s", strcmp(prefix, "/") ? prefix : "", name) >= PATH_MAX ||
        access(path, F_OK) != 0)
        return clc_fail(CLC_NOT_FOUND,
                        "%s is missing; keep bin/ and lib/ side by side, or install again", path);
    return clc_ok();
}
