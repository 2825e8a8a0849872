#include "tools/common/installation.h"

#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_there(char path[PATH_MAX], const char *prefix, const char *start, const char *rest)
{
    return snprintf(path, PATH_MAX, "%s/%s%s", prefix, start, rest) < PATH_MAX &&
           access(path, F_OK) == 0;
}

clc_status clc_installed_file(const char *name, char path[PATH_MAX])
{
    char self[PATH_MAX];
    if (!realpath("/proc/self/exe", self))
        return clc_fail_errno("cannot find this command's own path in /proc");
    const char *prefix = dirname(dirname(self));
    prefix = strcmp(prefix, "/") ? prefix : "";
    /* A wheel has libexec/ for lib/, which `pip install --target` would leave out. */
    if (is_there(path, prefix, "", name) ||
        (strncmp(name, "lib/", 4) == 0 && is_there(path, prefix, "libexec/", name + 4)))
        return clc_ok();
    return clc_fail(CLC_NOT_FOUND,
                    "%s/%s is missing; keep bin/ and lib/ side by side, or install again", prefix,
                    name);
}
