#include "capture/calls/search.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *search_open(const char *path, const char *symbol)
{
    void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    if (library && (!dlsym(library, symbol) || dlsym(library, "clcapture_stand_in_table"))) {
        dlclose(library);
        library = NULL;
    }
    dlerror();
    return library;
}

/* The program's run paths, LD_LIBRARY_PATH and the system's folders. The caller frees the list. */
static Dl_serinfo *list_folders(void)
{
    Dl_serinfo size, *folders = NULL;
    void *program = dlopen(NULL, RTLD_LAZY);
    if (program && dlinfo(program, RTLD_DI_SERINFOSIZE, &size) == 0 &&
        (folders = malloc(size.dls_size))) {
        folders->dls_size = size.dls_size;
        folders->dls_cnt = size.dls_cnt;
        if (dlinfo(program, RTLD_DI_SERINFO, folders) != 0)
            folders->dls_cnt = 0;
    }
    return folders;
}

void *search_library(const char *name, const char *symbol, const char *usual)
{
    Dl_serinfo *folders = list_folders();
    const Dl_serpath *list = folders ? folders->dls_serpath : NULL;
    /* Behind a preloaded stand-in, the app has the real one already. */
    void *library = search_open(name, symbol);
    for (unsigned i = 0; list && i < folders->dls_cnt && !library; i++) {
        char path[PATH_MAX];
        /* The system's folders open with /lib, and the linker asks its cache before them. */
        if (usual && strncmp(list[i].dls_name, "/lib", strlen("/lib")) == 0)
            library = search_open(usual, symbol);
        if (!library && snprintf(path, sizeof(path), "%s/%s", list[i].dls_name, name) < PATH_MAX)
            library = search_open(path, symbol);
    }
    free(folders);
    return library;
}
