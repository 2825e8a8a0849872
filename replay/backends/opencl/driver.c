/* A driver that the user names by its file, to be the only one in a process. */
#include "replay/backends/opencl/opencl.h"

#include "replay/engine/user_file.h"

#include <ctype.h>
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* The one line that is not blank. */
static clc_status read_icd(const char *path, struct clc_arena *arena, const char **library)
{
    const char *text;
    CLC_TRY(clc_read_source(path, arena, &text, NULL));
    text += strspn(text, " \t\r\n");
    size_t size = strlen(text);
    while (size && isspace((unsigned char)text[size - 1]))
        size--;
    if (size == 0 || strcspn(text, "\r\n") < size)
        return clc_fail(CLC_INVALID, "%s must hold one line, with the name of a driver's library",
                        path);
    const char *line = clc_arena_printf(arena, "%.*s", (int)size, text);
    if (!line)
        return clc_no_memory();
    *library = line;
    return clc_ok();
}

/* Two builds of one version would take each other's compiled kernels from a cache. */
static clc_status separate_caches(const char *folder)
{
    static const struct {
        const char *folder, *setting, *off;
    } caches[] = {{"POCL_CACHE_DIR", "POCL_KERNEL_CACHE", "0"},
                  {"MESA_SHADER_CACHE_DIR", "MESA_SHADER_CACHE_DISABLE", "true"},
                  {"NEO_CACHE_DIR", "NEO_CACHE_PERSISTENT", "0"},
                  {"CUDA_CACHE_PATH", "CUDA_CACHE_DISABLE", "1"}};
    /* A build changes directory. */
    char path[PATH_MAX];
    if (folder && ((mkdir(folder, 0700) != 0 && errno != EEXIST) || !realpath(folder, path)))
        return clc_fail_errno("cannot make %s", folder);
    for (size_t i = 0; i < CLC_COUNT(caches); i++)
        if (folder ? setenv(caches[i].folder, path, 1)
                   : setenv(caches[i].setting, caches[i].off, 1))
            return clc_no_memory();
    return clc_ok();
}

static clc_status load(const char *file, const char *library)
{
    struct link_map *module;
    void *handle = dlopen(library, RTLD_LAZY | RTLD_LOCAL);
    if (!handle || dlinfo(handle, RTLD_DI_LINKMAP, (void *)&module) != 0)
        return clc_fail(CLC_NOT_FOUND, "cannot load the driver of %s: %s", file, dlerror());
    void *entry = dlsym(handle, "clGetExtensionFunctionAddress");
    if (!entry || entry == dlsym(RTLD_DEFAULT, "clGetExtensionFunctionAddress"))
        return clc_fail(
            CLC_INVALID,
            "%s is not an OpenCL driver; name one of those in /etc/OpenCL/vendors, or its library",
            module->l_name);
    /* ocl-icd takes a library from the first; Khronos's loader finds no folder there, and takes it
     * from the second. */
    if (setenv("OCL_ICD_VENDORS", module->l_name, 1) != 0 ||
        setenv("OCL_ICD_FILENAMES", module->l_name, 1) != 0)
        return clc_no_memory();
    return clc_ok();
}

clc_status clc_opencl_load_driver(const char *file, const char *cache)
{
    static bool loaded;
    if (loaded)
        return clc_ok();
    CLC_TRY(separate_caches(cache));
    struct clc_arena arena = {0};
    const char *library = file;
    clc_status status = clc_ok();
    const char *ending = strrchr(file, '.');
    if (ending && strcasecmp(ending, ".icd") == 0)
        status = read_icd(file, &arena, &library);
    /* A driver finds its other parts from its own path, and a build changes directory. */
    char path[PATH_MAX];
    bool is_path = library == file || strchr(library, '/');
    if (!clc_failed(status))
        status = load(file, is_path && realpath(library, path) ? path : library);
    clc_arena_free(&arena);
    loaded = !clc_failed(status);
    return status;
}
