/* Stands in for libOpenCL.so.1, for loaders that ignore layers. It holds no state of the capture.
 */
#include "capture/backends/opencl/dispatch.h"
#include "capture/preload/beside.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

static const struct dispatch *_Atomic chosen;

/* Were the capture library linked, its thread-local variables would come out of every thread's
 * stack. This function's name also tells a stand-in from a loader. */
const struct dispatch *clcapture_stand_in_table(bool *final)
{
    int saved = errno;
    void *library = open_beside(CAPTURE_LIBRARY);
    void *function = library ? dlsym(library, __func__) : NULL;
    if (!function) {
        fprintf(stderr, "clcapture: this installation is broken: %s\n", dlerror());
        _exit(127); /* as the dynamic linker does */
    }
    errno = saved;
    return ((__typeof__(clcapture_stand_in_table) *)function)(final);
}

static inline any_function entry(unsigned id)
{
    const struct dispatch *table = atomic_load(&chosen);
    if (!table) {
        bool final;
        table = clcapture_stand_in_table(&final);
        if (final)
            atomic_store(&chosen, table);
    }
    return table->entries[id - 1];
}

#define UNEXPORTED(...)
#define EXPORTED(name, type, give, parameters, names, ...)                                         \
    type name parameters;                                                                          \
    type name parameters                                                                           \
    {                                                                                              \
        __typeof__(name) *next = (__typeof__(next))entry(CLC_API_##name);                          \
        give next names;                                                                           \
    }
#include "generated/opencl_entries.h"
