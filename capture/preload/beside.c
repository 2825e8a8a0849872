#include "capture/preload/beside.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

void *open_beside(const char *name)
{
    Dl_info self;
    const char *own = dladdr((void *)open_beside, &self) ? self.dli_fname : "";
    const char *slash = strrchr(own, '/');
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s%s", slash ? (int)(slash + 1 - own) : 0, own, name);
    return dlopen(path, RTLD_NOW | RTLD_LOCAL);
}
