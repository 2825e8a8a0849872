/* Stands in for libcuda.so.1. It exports the described functions, and depends on the real driver,
 * where the dynamic linker finds all others. It holds no state of the capture. */
#include "capture/backends/cuda/entry.h"
#include "capture/preload/beside.h"
#include "generated/cuda.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

/* Were the capture library linked, its thread-local variables would come out of every thread's
 * stack. This function's name also tells the stand-in from a driver. */
uint64_t clcapture_cuda_call(unsigned number, const uint64_t *slots)
{
    static __typeof__(clcapture_cuda_call) *_Atomic next;
    if (!next) {
        int saved = errno;
        void *library = open_beside("clcapture/libclcapture.so");
        void *function = library ? dlsym(library, __func__) : NULL;
        if (!function) {
            fprintf(stderr, "clcapture: this installation is broken: %s\n", dlerror());
            _exit(127); /* as the dynamic linker does */
        }
        next = (__typeof__(clcapture_cuda_call) *)function;
        errno = saved;
    }
    return next(number, slots);
}

#define EXPORTED(name, type, give, parameters, names, ...)                                         \
    __attribute__((visibility("default"))) type name parameters;                                   \
    type name parameters                                                                           \
    {                                                                                              \
        return (type)clcapture_cuda_call(CLC_API_##name, (const uint64_t[]){__VA_ARGS__});         \
    }
#include "generated/cuda_entries.h"
