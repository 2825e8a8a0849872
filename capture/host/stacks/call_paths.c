#include "capture/host/stacks/call_paths.h"

#include "capture/calls/call.h"
#include "capture/host/stacks/modules.h"
#include "capture/host/stacks/paths.h"

#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <stdatomic.h>
#include <stdio.h>

/* A path that is already known takes a small part of this. */
#define NOTICEABLE_NS 100000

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
        /* libunwind takes a lock at the very end of a thread, which crashes ThreadSanitizer. */
        void *library = dlsym(RTLD_DEFAULT, "__tsan_init")
                            ? NULL
                            : dlopen("libunwind.so.8", RTLD_NOW | RTLD_LOCAL);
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

static void locate(const struct call_origin *origin, bool whole_stack, struct call_site *place)
{
    unwinder *fast = whole_stack ? fast_unwinder() : NULL;
    uintptr_t address = (uintptr_t)origin->return_address - 1;
    paths_lock();
    if (origin->line)
        paths_correct_line(address, origin->file, origin->file_size, origin->line);
    const struct path *path = fast ? intern_stack(fast) : paths_intern(PATH_OF_CALL, &address, 1);
    place->path = path ? path->id : 0;
    if (place->path)
        snprintf(place->text, sizeof place->text, "%s", path->place);
    paths_unlock();
}

void call_paths_locate(uint64_t call, const struct call_origin *origin, struct call_site *place)
{
    int saved = errno;
    uint64_t start_ns = recorder_now();
    place->path = 0;
    bool open = paths_open();
    if (open && origin->return_address && !recorder_settings()->call_paths)
        locate(origin, false, place);
    /* Some runtimes give an address inside themselves, which names no line of the app. */
    if (open && !place->path)
        locate(origin, true, place);
    if (!place->path)
        snprintf(place->text, sizeof place->text, "%p", origin->return_address);
    if (recorder_now() - start_ns > NOTICEABLE_NS)
        recorder_overhead(call, start_ns, "resolving a call path");
    errno = saved;
}

void call_paths_record(uint64_t call)
{
    if (!recorder_settings()->call_paths)
        return;
    struct call_site place;
    call_paths_locate(call, &(struct call_origin){0}, &place);
    if (place.path)
        recorder_write(CLC_RECORD_CALLER, &(struct clc_caller){call, place.path});
}

__attribute__((constructor)) static void observe_calls(void)
{
    call_observers.makes = call_paths_record;
}
