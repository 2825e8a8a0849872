/* Connects the stand-in for libOpenCL.so.1 to the real one. */
#include "capture/core/recorder.h"
#include "capture/intercept/dispatch.h"
#include "capture/intercept/search.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>

static cl_icd_dispatch real;
static const void *_Atomic stand_in_address;

static void *open_real(void)
{
    const char *path = recorder_settings()->opencl_library;
    if (!path) {
        void *found = search_library("libOpenCL.so.1", "clGetPlatformIDs", stand_in_address);
        if (!found)
            recorder_say("the app asked for OpenCL, but no libOpenCL.so.1 was found; install a "
                         "loader, or set CLCAPTURE_OPENCL_LIBRARY to its path");
        return found;
    }
    void *library = search_open(path, "clGetPlatformIDs", stand_in_address);
    if (library)
        return library;
    recorder_say("CLCAPTURE_OPENCL_LIBRARY is %s, which is not an OpenCL library that can be "
                 "loaded; using the system's",
                 path);
    return search_library("libOpenCL.so.1", "clGetPlatformIDs", stand_in_address);
}

static void load_real(void)
{
    any_function entries[DISPATCH_ENTRIES] = {0};
    void *library = open_real();
    for (size_t i = 0; library && i < DISPATCH_ENTRIES; i++)
        if (clc_opencl_functions[i + 1].name)
            entries[i] = (any_function)dlsym(library, clc_opencl_functions[i + 1].name);
    dlerror();
    dispatch_complete(&real, entries, DISPATCH_ENTRIES);
}

const cl_icd_dispatch *clcapture_stand_in_table(const void *stand_in, bool *final)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static _Thread_local bool starting;
    /* A driver may call the loader while the loader starts it. */
    *final = !starting;
    if (starting)
        return &real;

    int saved = errno;
    stand_in_address = stand_in;
    pthread_once(&once, load_real);
    /* A loader reads its layers at its first call. If it takes us, the layer records alone. */
    cl_uint count;
    starting = true;
    enum intercept_caller previous = intercept_set_caller(INTERCEPT_INSIDE);
    real.clGetPlatformIDs(0, NULL, &count);
    intercept_set_caller(previous);
    starting = false;
    errno = saved;
    if (layer_active())
        return &real;
    dispatch_set_driver(&real, DISPATCH_ENTRIES);
    return &dispatch_recording;
}
