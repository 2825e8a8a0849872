#include "format/api/cuda/toolkit.h"

#include <dlfcn.h>
#include <glob.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define OLDEST_VERSION 12
/* Under a prefix, as NVIDIA's installer, conda, pip and `pip install --target` lay it out. */
#define PLACES "{lib64,lib,extras/CUPTI/lib64,{lib/python3*/{site,dist}-packages/,}nvidia/*/lib}"

static void *open_under(const char *root, size_t length, const char *way, const char *file)
{
    char pattern[PATH_MAX];
    glob_t found;
    void *library = NULL;
    if (*root != '/' ||
        snprintf(pattern, sizeof pattern, "%.*s/%s" PLACES "/%s", (int)length, root, way, file) >=
            (int)sizeof pattern ||
        glob(pattern, GLOB_BRACE, NULL, &found) != 0)
        return NULL;
    for (size_t i = 0; i < found.gl_pathc && !library; i++)
        library = dlopen(found.gl_pathv[i], RTLD_LAZY | RTLD_LOCAL);
    globfree(&found);
    return library;
}

static void *open_among(const char *roots, const char *way, const char *file)
{
    void *library = NULL;
    for (size_t length; !library && roots && *roots; roots += length + (roots[length] == ':')) {
        length = strcspn(roots, ":");
        library = open_under(roots, length, way, file);
    }
    return library;
}

/* NVRTC and CUPTI later open these by name, which finds pip's copies only if they are loaded. */
static void open_companions(void *library, const char *name)
{
    char folder[PATH_MAX], pattern[PATH_MAX];
    glob_t found;
    if (dlinfo(library, RTLD_DI_ORIGIN, folder) != 0 ||
        snprintf(pattern, sizeof pattern, "%s/%s", folder,
                 strcmp(name, "nvrtc") == 0 ? "libnvrtc-builtins.so.*" : "libnvperf_*.so") >=
            (int)sizeof pattern ||
        glob(pattern, 0, NULL, &found) != 0)
        return;
    for (size_t i = 0; i < found.gl_pathc; i++)
        dlopen(found.gl_pathv[i], RTLD_LAZY | RTLD_LOCAL);
    globfree(&found);
}

void *clc_toolkit_open(const struct clc_cuda_driver *driver, const char *name)
{
    char program[PATH_MAX];
    const char *own_folder = realpath("/proc/self/exe", program) ? dirname(program) : NULL;
    const struct {
        const char *roots, *way;
    } prefixes[] = {
        {getenv("CUDA_HOME"), ""},  {getenv("PATH"), "../"},     {own_folder, "../"},
        {getenv("PYTHONPATH"), ""}, {getenv("HOME"), ".local/"}, {"/usr/local/cuda:/usr/local", ""},
    };
    int newest = 0;
    void *library = NULL;
    driver->cuDriverGetVersion(&newest);
    for (int version = newest / 1000; !library && version >= OLDEST_VERSION; version--) {
        char file[64];
        (void)snprintf(file, sizeof file, "lib%s.so.%d", name, version);
        library = dlopen(file, RTLD_LAZY | RTLD_LOCAL);
        for (size_t i = 0; !library && i < CLC_COUNT(prefixes); i++)
            library = open_among(prefixes[i].roots, prefixes[i].way, file);
    }
    if (library)
        open_companions(library, name);
    return library;
}
