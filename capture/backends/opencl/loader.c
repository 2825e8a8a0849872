/* Connects the stand-in for libOpenCL.so.1 to the real one. */
#include "capture/backends/opencl/dispatch.h"

#include "base/text/words.h"
#include "capture/core/recorder.h"
#include "capture/core/stack.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>

static struct dispatch real;

/* NULL unless it is a loader, and no stand-in. */
static void *open_loader(const char *path)
{
    void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    if (library &&
        (!dlsym(library, "clGetPlatformIDs") || dlsym(library, "clcapture_stand_in_table"))) {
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

/* Looks where the dynamic linker would have looked next. */
static void *find_loader(void)
{
    const char *name = "libOpenCL.so.1", *usual = getenv("CLCAPTURE_USUAL_OPENCL");
    Dl_serinfo *folders = list_folders();
    const Dl_serpath *list = folders ? folders->dls_serpath : NULL;
    /* Behind a preloaded stand-in, the app has the real one already. */
    void *library = open_loader(name);
    for (unsigned i = 0; list && i < folders->dls_cnt && !library; i++) {
        char path[PATH_MAX];
        /* The system's folders open with /lib, and before them it asks its cache, as it did for the
         * launcher. */
        if (usual && clc_starts_with(list[i].dls_name, "/lib"))
            library = open_loader(usual);
        if (!library && snprintf(path, sizeof(path), "%s/%s", list[i].dls_name, name) < PATH_MAX)
            library = open_loader(path);
    }
    free(folders);
    return library || !usual ? library : open_loader(usual);
}

static void *open_real(void)
{
    const char *path = recorder_settings()->opencl_library;
    void *library = path ? open_loader(path) : NULL;
    if (path && !library)
        recorder_say("CLCAPTURE_OPENCL_LIBRARY is %s, which is not an OpenCL library that can be "
                     "loaded; using the system's",
                     path);
    if (!library)
        library = find_loader();
    if (!library)
        recorder_say("the app asked for OpenCL, but no libOpenCL.so.1 was found; install a "
                     "loader, or set CLCAPTURE_OPENCL_LIBRARY to its path");
    return library;
}

static void load_real(void)
{
    any_function entries[CLC_API_TABLE_SIZE] = {0};
    void *library = open_real();
    for (size_t i = 0; library && i < CLC_API_TABLE_SIZE; i++)
        if (clc_opencl_functions[i + 1].name)
            entries[i] = (any_function)dlsym(library, clc_opencl_functions[i + 1].name);
    /* The app's references to what the stand-in lacks must find it there. */
    struct link_map *module;
    if (library && dlinfo(library, RTLD_DI_LINKMAP, (void *)&module) == 0 &&
        unknown_learn(module->l_name))
        dlopen(module->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_GLOBAL);
    dlerror();
    dispatch_complete(&real, entries, CLC_API_TABLE_SIZE);
}

static void start_loader(void *unused)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    (void)unused;
    pthread_once(&once, load_real);
    /* A loader reads its layers at its first call. If it takes us, the layer records alone. */
    cl_uint count;
    enum intercept_caller previous = intercept_set_caller(INTERCEPT_INSIDE);
    ((__typeof__(clGetPlatformIDs) *)real.entries[CLC_API_clGetPlatformIDs - 1])(0, NULL, &count);
    intercept_set_caller(previous);
}

const struct dispatch *clcapture_stand_in_table(bool *final)
{
    static _Thread_local bool starting;
    /* A driver may call the loader while the loader starts it. */
    *final = !starting;
    if (starting)
        return &real;

    int saved = errno;
    starting = true;
    stack_run(start_loader, NULL);
    starting = false;
    errno = saved;
    if (layer_active())
        return &real;
    dispatch_set_driver(&real, CLC_API_TABLE_SIZE);
    return &dispatch_recording;
}
