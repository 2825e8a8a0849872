#include "capture/stacks/call_paths.h"

#include "capture/core/recorder.h"
#include "capture/stacks/modules.h"
#include "capture/stacks/paths.h"

#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <stdatomic.h>
#include <stdio.h>

typedef int unwinder(void **addresses, int limit);

/* libunwind also defines the _Unwind functions. Linking it could make them replace those that the
 * app's C++ exceptions use; a local dlopen cannot. */
static unwinder *fast_unwinder(void)
{
    static unwinder *_Atomic chosen;
    if (!chosen) {
        /* The C library loads its own unwinder on first use, which must not be under our lock. */
        void *address;
        backtrace(&address, 1);
        void *library = dlopen("libunwind.so.8", RTLD_NOW | RTLD_LOCAL);
        unwinder *found = library ? (unwinder *)dlsym(library, "unw_backtrace") : NULL;
        if (!found)
            dlerror();
        chosen = found ? found : backtrace;
    }
    return chosen;
}

static const struct path *intern_stack(unwinder *fast)
{
    /* libunwind's cache of frame layouts cannot be emptied, and is wrong once code is replaced. */
    unwinder *unwind = modules_lost_code() ? backtrace : fast;
    void *returns[CLC_MAX_PATH_DEPTH];
    uintptr_t addresses[CLC_MAX_PATH_DEPTH];
    int count = unwind(returns, CLC_MAX_PATH_DEPTH);
    for (int i = 0; i < count; i++)
        addresses[i] = (uintptr_t)returns[i] - 1;
    return paths_intern(PATH_OF_CALL, addresses, count > 0 ? (size_t)count : 0);
}

static void record(uint64_t call, const void *return_address, struct call_place *place)
{
    if (!paths_open())
        return;
    unwinder *fast = return_address ? NULL : fast_unwinder();
    paths_lock();
    uintptr_t address = (uintptr_t)return_address - 1;
    const struct path *path = fast ? intern_stack(fast) : paths_intern(PATH_OF_CALL, &address, 1);
    struct clc_caller caller = {call, path ? path->id : 0};
    if (caller.path && place)
        snprintf(place->text, sizeof place->text, "%s", path->place);
    paths_unlock();
    if (caller.path)
        recorder_write(CLC_RECORD_CALLER, &caller);
}

void call_paths_record(uint64_t call)
{
    if (!recorder_settings()->call_paths)
        return;
    int saved = errno;
    record(call, NULL, NULL);
    errno = saved;
}

void call_paths_record_place(uint64_t call, const void *return_address, struct call_place *place)
{
    int saved = errno;
    place->text[0] = '\0';
    if (return_address && !recorder_settings()->call_paths)
        record(call, return_address, place);
    /* Some runtimes give an address inside themselves, which names no line of the app. */
    if (!place->text[0])
        record(call, NULL, place);
    if (!place->text[0])
        snprintf(place->text, sizeof place->text, "%p", return_address);
    errno = saved;
}
