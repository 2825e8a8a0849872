/* Tells whether threads of the app have run, which may have written memory that a kernel shares.
 * Any thread may call this. */
#include "capture/launch/ways.h"

#include "base/monotonic.h"
#include "capture/preload/threads.h"

#include <dlfcn.h>
#include <link.h>

#include <unistd.h>

static const struct started_threads *started;
static pthread_once_t started_once = PTHREAD_ONCE_INIT;

static void find_started(void)
{
    started = dlsym(RTLD_DEFAULT, STARTED_THREADS);
}

/* 1: it has ended. */
static uint64_t cpu_time(pid_t tid)
{
    uint64_t time = clc_clock_ns(recorder_thread_clock(tid));
    return time ? time : 1;
}

struct search {
    uintptr_t start, driver;
    bool after_driver, is_drivers;
};

static bool holds(const struct dl_phdr_info *module, uintptr_t address)
{
    for (size_t i = 0; i < module->dlpi_phnum; i++)
        if (module->dlpi_phdr[i].p_type == PT_LOAD &&
            address - module->dlpi_addr - module->dlpi_phdr[i].p_vaddr <
                module->dlpi_phdr[i].p_memsz)
            return true;
    return false;
}

static int visit(struct dl_phdr_info *module, size_t size, void *argument)
{
    (void)size;
    struct search *search = argument;
    search->after_driver |= holds(module, search->driver);
    search->is_drivers = search->after_driver || holds(module, (uintptr_t)visit);
    return holds(module, search->start);
}

/* A driver's threads start in its own library, or in one that was loaded after it. Ours count
 * as a driver's too. */
static bool is_drivers(const struct device *device, void *(*start)(void *))
{
    struct search search = {(uintptr_t)start, (uintptr_t)device->driver_code, false, false};
    dl_iterate_phdr(visit, &search);
    return search.is_drivers;
}

uint64_t host_threads_progress(const struct device *device, pid_t but)
{
    pthread_once(&started_once, find_started);
    /* Without our preloaded library, any thread may have run. */
    if (!started)
        return recorder_now();
    uint64_t progress = but == getpid() ? 0 : cpu_time(getpid());
    void *(*known)(void *) = NULL;
    bool skips = true;
    for (unsigned i = 0; i < started->count; i++) {
        const struct started_thread *slot = &started->slots[i];
        pid_t tid = slot->tid;
        if (tid <= 0 || tid == but)
            continue;
        if (slot->start != known)
            skips = is_drivers(device, known = slot->start);
        progress += skips ? 0 : cpu_time(tid);
    }
    return progress;
}
