/* Notices that NVIDIA's driver or compiler has been loaded, whichever way the app found it. */
#include "capture/preload/cuda.h"
#include "capture/preload/beside.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

struct search {
    const char *prefix; /* of the file's name */
    unsigned long long loads;
    const char *path;
};

static _Atomic unsigned long long searched_loads;
static atomic_bool started, has_driver, has_compiler;

static int find_library(struct dl_phdr_info *module, size_t size, void *argument)
{
    (void)size;
    struct search *search = argument;
    const char *slash = strrchr(module->dlpi_name, '/');
    search->loads = module->dlpi_adds;
    if (slash && strncmp(slash + 1, search->prefix, strlen(search->prefix)) == 0)
        search->path = module->dlpi_name;
    return search->path || search->loads == searched_loads;
}

/* Returns how many libraries had been loaded, or 0 if it did not look. */
static unsigned long long look_for(const char *prefix, const char *entry, atomic_bool *found)
{
    struct search search = {.prefix = prefix};
    if (!*found)
        dl_iterate_phdr(find_library, &search);
    if (!search.path || atomic_exchange(found, true))
        return search.loads;
    int saved = errno;
    void *function = capture_entry(entry);
    if (function)
        ((__typeof__(clcapture_cuda_start) *)function)(search.path);
    else
        fprintf(stderr, "clcapture: CUDA is not recorded: %s\n", dlerror());
    errno = saved;
    return search.loads;
}

static void look_for_driver(void)
{
    unsigned long long first = look_for("libcuda.so", "clcapture_cuda_start", &has_driver);
    unsigned long long second =
        look_for("libnvrtc.so", "clcapture_cuda_watch_compiler", &has_compiler);
    searched_loads = first ? first : second;
}

__attribute__((constructor)) static void start(void)
{
    started = true;
    look_for_driver();
}

/* A program that was built with -pg may have a __gmon_start__() of its own. */
__attribute__((destructor)) static void tell_of_missed_driver(void)
{
    struct search search = {.prefix = "libcuda.so"};
    if (!has_driver)
        dl_iterate_phdr(find_library, &search);
    void *function = search.path ? capture_entry("clcapture_cuda_start") : NULL;
    if (function)
        ((__typeof__(clcapture_cuda_start) *)function)(NULL);
}

/* The C library's start files make every shared library call this, where it exists, once that is
 * relocated and before its constructors run. Hooking dlopen() would change whose RUNPATH counts,
 * and under LD_AUDIT an app with jemalloc does not start. */
void __gmon_start__(void);

void __gmon_start__(void)
{
    /* A library may start before the C library has the environment, which holds our settings. */
    if (started || environ)
        look_for_driver();
}
