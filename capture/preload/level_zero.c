/* Notices that the app has started Level Zero, which is when a tracer can be given to its loader.
 * It needs none of Level Zero's headers: a result and flags are 32 bits wide. */
#include "capture/level_zero/start.h"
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

static void *open_loader(void)
{
    return dlopen("libze_loader.so.1", RTLD_LAZY | RTLD_NOLOAD);
}

static void *in_loader(const char *name)
{
    void *loader = open_loader();
    return dlsym(loader ? loader : RTLD_NEXT, name);
}

static void start(const uint32_t *flags, bool loader_ready)
{
    void *loader = open_loader(), *library = loader ? open_beside("libclcapture.so") : NULL;
    void *function = library ? dlsym(library, "clcapture_level_zero_start") : NULL;
    if (function)
        ((__typeof__(clcapture_level_zero_start) *)function)(loader, flags, loader_ready);
}

static uint32_t run_init(init_function real, uint32_t flags, bool loader_ready)
{
    bool outermost = !inside_init;
    inside_init = true;
    uint32_t result = real ? real(flags) : UNINITIALIZED;
    if (outermost && result == 0)
        start(&flags, loader_ready);
    inside_init = !outermost;
    return result;
}

uint32_t zeInit(uint32_t flags)
{
    return run_init((init_function)in_loader("zeInit"), flags, true);
}

uint32_t zeInitDrivers(uint32_t *count, void **drivers, void *description)
{
    __typeof__(zeInitDrivers) *real = (__typeof__(real))in_loader("zeInitDrivers");
    uint32_t result = real ? real(count, drivers, description) : UNINITIALIZED;
    if (result == 0)
        start(NULL, true);
    return result;
}

static uint32_t init_from_table(uint32_t flags)
{
    return run_init(table_init, flags, false);
}

/* An app that finds zeInit() with dlsym() goes past ours. But the loader fills its own table
 * through this function, and zeInit() ends by calling the table's first entry. */
uint32_t zeGetGlobalProcAddrTable(uint32_t version, init_function *table)
{
    __typeof__(zeGetGlobalProcAddrTable) *real =
        (__typeof__(real))in_loader("zeGetGlobalProcAddrTable");
    uint32_t result = real ? real(version, table) : UNINITIALIZED;
    if (result == 0 && *table && *table != init_from_table) {
        table_init = *table;
        *table = init_from_table;
    }
    return result;
}
