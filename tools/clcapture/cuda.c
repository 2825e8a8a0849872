#include "tools/clcapture/cuda.h"

#include "base/file.h"
#include "format/api/cuda/driver.h"
#include "format/store/hash.h"
#include "tools/common/installation.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* Where the dynamic linker finds a driver, with links resolved; else "". One from before CUDA 12.4
 * counts as none: it cannot describe a kernel, and lacks much that the stand-in would export. */
static void find_driver(const char *name, char path[PATH_MAX])
{
    struct link_map *module;
    void *library = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
    if (!library || dlsym(library, "clcapture_cuda_call") ||
        !dlsym(library, "cuFuncGetParamInfo") ||
        dlinfo(library, RTLD_DI_LINKMAP, (void *)&module) != 0 || !realpath(module->l_name, path))
        *path = '\0';
    if (library)
        dlclose(library);
}

/* Programs will load code from it, so nobody else may own it or write to it. */
static int open_private(const char *path)
{
    struct stat status;
    (void)mkdir(path, 0700);
    int folder = strpbrk(path, ":;") ? -1 : open(path, O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (fstat(folder, &status) == 0 && status.st_uid == geteuid() && !(status.st_mode & 022))
        return folder;
    clc_file_close(folder);
    return -1;
}

/* A container often has no home that can be written. */
static int open_folder(uint64_t key, char path[PATH_MAX])
{
    const char *const places[][2] = {
        {getenv("XDG_CACHE_HOME"), ""}, {getenv("HOME"), "/.cache"}, {clc_temporary_root(), ""}};
    int folder = -1;
    for (size_t i = 0; i < CLC_COUNT(places) && folder < 0; i++) {
        if (!places[i][0] || *places[i][0] != '/' || strlen(places[i][0]) > PATH_MAX / 2)
            continue;
        int size = sprintf(path, "%s%s", places[i][0], places[i][1]);
        (void)mkdir(path, 0700);
        (void)sprintf(path + size, "/clcapture-cuda-%016" PRIx64, key);
        folder = open_private(path);
    }
    return folder;
}

static bool add_link(int folder, const char *name, const char *target)
{
    return symlinkat(target, folder, name) == 0 || errno == EEXIST;
}

clc_status cuda_stand_in_folder(char folder[PATH_MAX])
{
    char driver[PATH_MAX], unversioned[PATH_MAX], own[PATH_MAX];
    *folder = '\0';
    find_driver(CLC_CUDA_LIBRARY, driver);
    if (!*driver)
        return clc_ok();
    find_driver("libcuda.so", unversioned);
    bool both = strcmp(driver, unversioned) == 0;
    CLC_TRY(clc_installed_file(CLC_LIBRARY_FOLDER, own));
    uint64_t seed = hash_checksum(own, strlen(own), (uint64_t)geteuid() << 1 | both);
    int opened = open_folder(hash_checksum(driver, strlen(driver), seed), folder);
    /* The stand-in comes last, since it cannot be loaded without the others. */
    bool linked = opened >= 0 && add_link(opened, "clcapture", own) &&
                  add_link(opened, CLC_CUDA_REAL_LIBRARY, driver) &&
                  add_link(opened, CLC_CUDA_LIBRARY, "clcapture/libclcapture-cuda.so") &&
                  (!both || add_link(opened, "libcuda.so", CLC_CUDA_LIBRARY));
    clc_file_close(opened);
    return linked
               ? clc_ok()
               : clc_fail(CLC_SYSTEM, "CUDA cannot be recorded without a folder for a few links; "
                                      "set XDG_CACHE_HOME to one that you can write, or leave "
                                      "cuda out of --api");
}
