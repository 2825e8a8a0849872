/* Notices that NVIDIA's driver has been loaded, whichever way the app found it. */
#include "capture/preload/cuda.h"
#include "capture/preload/beside.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

struct search {
    unsigned long long loads;
    const char *driver;
};

static _Atomic unsigned long long searched_loads;
static atomic_bool found;

static int find_driver(struct dl_phdr_info *module, size_t size, void *argument)
{
    (void)size;
    struct search *search = argument;
    const char *slash = strrchr(module->dlpi_name, '/');
    search->loads = module->dlpi_adds;
    if (slash && strncmp(slash, "/libcuda.so", strlen("/libcuda.so")) == 0)
        search->driver = module->dlpi_name;
    return search->driver || search->loads == searched_loads;
}

__attribute__((constructor)) static void look_for_driver(void)
{
    struct search search = {0};
    if (found)
        return;
    dl_iterate_phdr(find_driver, &search);
    searched_loads = search.loads;
    if (!search.driver || atomic_exchange(&found, true))
        return;
    int saved = errno;
    void *library = open_beside("libclcapture.so");
    void *function = library ? dlsym(library, "clcapture_cuda_start") : NULL;
    if (function)
        ((__typeof__(clcapture_cuda_start) *)function)(search.driver);
    else
        fprintf(stderr, "clcapture: CUDA is not recorded: %s\n", dlerror());
    errno = saved;
}

/* The C library's start files make every shared library call this, where it exists, once that is
 * relocated and before its constructors run. Hooking dlopen() would change whose RUNPATH counts,
 * and under LD_AUDIT an app with jemalloc does not start. */
void __gmon_start__(void);

void __gmon_start__(void)
{
    look_for_driver();
}
