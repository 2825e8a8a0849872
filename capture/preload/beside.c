#include "capture/preload/beside.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *open_beside(const char *name)
{
    Dl_info self;
    const char *own = dladdr((void *)open_beside, &self) ? self.dli_fname : "";
    const char *slash = strrchr(own, '/');
    char *path;
    if (asprintf(&path, "%.*s%s", slash ? (int)(slash + 1 - own) : 0, own, name) < 0)
        return NULL;
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    free(path);
    return library;
}

void *capture_entry(const char *name)
{
    void *library = open_beside("libclcapture.so");
    return library ? dlsym(library, name) : NULL;
}
