/* Connects the stand-in for libOpenCL.so.1 to the real one. */
#include "capture/backends/opencl/dispatch.h"
#include "capture/calls/search.h"
#include "capture/core/recorder.h"
#include "capture/core/stack.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdlib.h>

static struct dispatch real;

static void *open_real(void)
{
    const char *path = recorder_settings()->opencl_library;
    void *library = path ? search_open(path, "clGetPlatformIDs") : NULL;
    if (path && !library)
        recorder_say("CLCAPTURE_OPENCL_LIBRARY is %s, which is not an OpenCL library that can be "
                     "loaded; using the system's",
                     path);
    if (!library)
        library =
            search_library("libOpenCL.so.1", "clGetPlatformIDs", getenv("CLCAPTURE_USUAL_OPENCL"));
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
