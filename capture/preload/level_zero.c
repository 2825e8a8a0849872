/* Notices that the app has started Level Zero, which is when a tracer can be given to its loader.
 * It needs none of Level Zero's headers: a result and flags are 32 bits wide. */
#include "capture/preload/level_zero.h"
#include "capture/preload/beside.h"

#include <dlfcn.h>
#include <stddef.h>

#define UNINITIALIZED 0x78000001U

typedef uint32_t (*init_function)(uint32_t flags);

uint32_t zeInit(uint32_t flags);
uint32_t zeInitDrivers(uint32_t *count, void **drivers, void *description);
uint32_t zeGetGlobalProcAddrTable(uint32_t version, init_function *table);

static _Thread_local bool inside_init;
static _Atomic init_function table_init;
static void *_Atomic table_loader;

static void *library_at(const void *address)
{
    Dl_info info;
    return dladdr(address, &info) ? dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
}

/* What the caller would have reached without us. Its loader may be a private copy with another
 * name, which only the caller's own dependencies lead to. */
static void *find_real(const char *name, const void *caller)
{
    void *library = library_at(caller);
    void *real = library ? dlsym(library, name) : NULL;
    if (!real || library_at(real) == library_at((void *)find_real))
        real = dlsym(RTLD_NEXT, name);
    if (!real && (library = dlopen("libze_loader.so.1", RTLD_LAZY | RTLD_NOLOAD)))
        real = dlsym(library, name);
    return real;
}

static void start(void *loader, const uint32_t *flags, bool loader_ready)
{
    void *function = loader ? capture_entry("clcapture_level_zero_start") : NULL;
    if (function)
        ((__typeof__(clcapture_level_zero_start) *)function)(loader, flags, loader_ready);
}

static uint32_t run_init(init_function real, uint32_t flags, void *loader, bool loader_ready)
{
    bool outermost = !inside_init;
    inside_init = true;
    uint32_t result = real ? real(flags) : UNINITIALIZED;
    if (outermost && result == 0)
        start(loader, &flags, loader_ready);
    inside_init = !outermost;
    return result;
}

uint32_t zeInit(uint32_t flags)
{
    void *real = find_real("zeInit", __builtin_return_address(0));
    return run_init((init_function)real, flags, library_at(real), true);
}

uint32_t zeInitDrivers(uint32_t *count, void **drivers, void *description)
{
    __typeof__(zeInitDrivers) *real =
        (__typeof__(real))find_real("zeInitDrivers", __builtin_return_address(0));
    uint32_t result = real ? real(count, drivers, description) : UNINITIALIZED;
    if (result == 0)
        start(library_at((void *)real), NULL, true);
    return result;
}

static uint32_t init_from_table(uint32_t flags)
{
    return run_init(table_init, flags, table_loader, false);
}

/* An app that finds zeInit() with dlsym() goes past ours. But the loader fills its own table
 * through this function, and zeInit() ends by calling the table's first entry. */
uint32_t zeGetGlobalProcAddrTable(uint32_t version, init_function *table)
{
    __typeof__(zeGetGlobalProcAddrTable) *real =
        (__typeof__(real))find_real("zeGetGlobalProcAddrTable", __builtin_return_address(0));
    uint32_t result = real ? real(version, table) : UNINITIALIZED;
    void *loader = result == 0 ? library_at((void *)real) : NULL;
    /* Drivers and layers have a function of this name too. Only one loader is followed. */
    if (!loader || !dlsym(loader, "zelTracerCreate") || (table_loader && table_loader != loader))
        return result;
    if (*table && *table != init_from_table) {
        table_loader = loader;
        table_init = *table;
        *table = init_from_table;
    }
    return result;
}
