/* The little of CUDA's driver API that is used here, so that no toolkit is needed. */
#ifndef DRIVER_H
#define DRIVER_H

#include "data.h"

#include <dlfcn.h>

#define CHECK(call) check((call), #call)

enum {
    LIMIT_STACK,
    LIMIT_PRINTF,
    LIMIT_HEAP
};

enum {
    FUNCTION_DYNAMIC_SHARED_BYTES = 8,
    FUNCTION_SHARED_CARVEOUT = 9,
    FUNCTION_LARGE_CLUSTERS = 14
};

enum {
    LAUNCH_COOPERATIVE = 2,
    LAUNCH_CLUSTER = 4
};

struct launch_attribute {
    unsigned id, padding, value[16];
};

struct launch_shape {
    unsigned grid[3], block[3], shared_bytes;
    void *stream;
    struct launch_attribute *attributes;
    unsigned attribute_count;
};

struct memory_properties {
    int type, handle_types, location_type, device;
    uint64_t unused[2];
};

struct memory_access {
    int location_type, device, rights;
};

#define DRIVER_FUNCTIONS(X)                                                                        \
    X(cuInit, unsigned)                                                                            \
    X(cuGetErrorName, int, const char **)                                                          \
    X(cuDriverGetVersion, int *)                                                                   \
    X(cuDeviceGetCount, int *)                                                                     \
    X(cuDeviceGet, int *, int)                                                                     \
    X(cuDeviceGetName, char *, int, int)                                                           \
    X(cuDevicePrimaryCtxRetain, void **, int)                                                      \
    X(cuCtxSetCurrent, void *)                                                                     \
    X(cuCtxSetLimit, int, size_t)                                                                  \
    X(cuCtxSynchronize, void)                                                                      \
    X(cuMemAddressReserve, uint64_t *, size_t, size_t, uint64_t, uint64_t)                         \
    X(cuMemCreate, uint64_t *, size_t, const struct memory_properties *, uint64_t)                 \
    X(cuMemMap, uint64_t, size_t, size_t, uint64_t, uint64_t)                                      \
    X(cuMemSetAccess, uint64_t, size_t, const struct memory_access *, size_t)                      \
    X(cuMemcpy, uint64_t, uint64_t, size_t)                                                        \
    X(cuModuleLoadData, void **, const void *)                                                     \
    X(cuModuleGetFunction, void **, void *, const char *)                                          \
    X(cuModuleGetGlobal_v2, uint64_t *, size_t *, void *, const char *)                            \
    X(cuFuncSetAttribute, void *, int, int)                                                        \
    X(cuLaunchKernelEx, const struct launch_shape *, void *, void **, void **)

#define DECLARE(name, ...) static int (*name)(__VA_ARGS__);
DRIVER_FUNCTIONS(DECLARE)

static inline void check(int error, const char *what)
{
    const char *name = NULL;
    if (error) {
        cuGetErrorName(error, &name);
        fprintf(stderr, "%s failed with error %d, %s\n", what, error, name ? name : "unknown");
        exit(2);
    }
}

static inline void load_driver(void)
{
    void *library = dlopen("libcuda.so.1", RTLD_LAZY);
    require(library != NULL, "this needs NVIDIA's driver, and libcuda.so.1 cannot be loaded");
#define FIND(name, ...)                                                                            \
    require((*(void **)&name = dlsym(library, #name)) != NULL, "the driver has no " #name);
    DRIVER_FUNCTIONS(FIND)
    CHECK(cuInit(0));
}

#endif
