/* For LD_PRELOAD: asks of CUDA's driver what capture must ask for each launch and fill, and does
 * nothing else. That is two events for its times, and a word in host memory that names a fault.
 * It serves one context, and one thread at a time. */
#include "base/process/imports.h"
#include "format/api/cuda/driver.h"

#include <dlfcn.h>
#include <stdlib.h>

enum {
    EVENTS = 1024
};

static struct clc_cuda_driver cu;
static CUevent events[EVENTS];
static void *word;
static uint64_t count;

static void begin(CUstream stream)
{
    if (!word && cu.cuMemAllocHost_v2(&word, sizeof count) != CUDA_SUCCESS)
        abort();
    for (size_t i = 0; !count && i < EVENTS; i++)
        cu.cuEventCreate(&events[i], 0);
    cu.cuEventRecord(events[count++ % EVENTS], stream);
}

static CUresult end(CUstream stream, CUresult result)
{
    if (cu.cuEventRecord(events[count++ % EVENTS], stream) != CUDA_SUCCESS ||
        cu.cuStreamWriteValue64_v2(stream, (uintptr_t)word, count, 0) != CUDA_SUCCESS)
        abort();
    return result;
}

static CUresult launch(CUfunction f, unsigned x, unsigned y, unsigned z, unsigned u, unsigned v,
                       unsigned w, unsigned shared, CUstream stream, void **each, void **extra)
{
    begin(stream);
    return end(stream, cu.cuLaunchKernel(f, x, y, z, u, v, w, shared, stream, each, extra));
}

static CUresult launch_ex(const CUlaunchConfig *how, CUfunction f, void **each, void **extra)
{
    begin(how->hStream);
    return end(how->hStream, cu.cuLaunchKernelEx(how, f, each, extra));
}

static CUresult fill(CUdeviceptr target, unsigned char value, size_t size, CUstream stream)
{
    begin(stream);
    return end(stream, cu.cuMemsetD8Async(target, value, size, stream));
}

static clc_export_choice choose;

static CUresult look_up(const char *name, void **found, int version, uint64_t flags,
                        CUdriverProcAddressQueryResult *status)
{
    CUresult result = cu.cuGetProcAddress_v2(name, found, version, flags, status);
    if (result == CUDA_SUCCESS)
        *found = choose(name, *found);
    return result;
}

static void *choose(const char *name, void *real)
{
    (void)name;
    return real == (void *)cu.cuLaunchKernel        ? (void *)launch
           : real == (void *)cu.cuLaunchKernelEx    ? (void *)launch_ex
           : real == (void *)cu.cuMemsetD8Async     ? (void *)fill
           : real == (void *)cu.cuGetProcAddress_v2 ? (void *)look_up
                                                    : real;
}

__attribute__((constructor)) static void start(void)
{
    void *library = dlopen(CLC_CUDA_LIBRARY, RTLD_LAZY);
    if (!library)
        return;
    clc_cuda_bind(library, &cu);
    if (!clc_redirect_exports(library, choose))
        abort();
}

/* A floor that saw no launch would be no floor. */
uint64_t timed_cuda_commands(void);

uint64_t timed_cuda_commands(void)
{
    return count / 2;
}
