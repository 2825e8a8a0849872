#include "capture/core/guest.h"

#include "base/monotonic.h"
#include "capture/core/stack.h"

#include <errno.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#ifdef __has_feature
#if __has_feature(address_sanitizer) && !defined(__SANITIZE_ADDRESS__)
#define __SANITIZE_ADDRESS__ 1
#endif
#endif
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

/* PAGE is the smallest page size, so it is safe on any machine. The app may unmap a page at any
 * time, so a probe is only remembered in a hot loop: from the TRUST'th in one tick of the coarse
 * clock until the next tick. */
enum {
    PAGE = 4096,
    REMEMBERED = 16,
    TRUST = 16,
    MANY_PAGES = 8,
    KERNEL_SIGSET_SIZE = 8
};

static _Thread_local struct guest_thread {
    struct probed_page {
        uintptr_t page;
        uint64_t tick;
        unsigned probes;
    } pages[REMEMBERED];
} guest_thread;

/* The kernel reads the new signal mask before it looks at `how`, which is invalid here, so this
 * call changes nothing. It is cheap, needs no descriptor, and every sandbox allows it. */
static bool probe(uintptr_t page)
{
    int saved = errno;
    syscall(SYS_rt_sigprocmask, -1L, page, NULL, (long)KERNEL_SIGSET_SIZE);
    bool readable = errno != EFAULT;
    errno = saved;
    return readable;
}

static bool page_readable(struct guest_thread *thread, uintptr_t page)
{
    uint64_t tick = clc_clock_ns(CLOCK_MONOTONIC_COARSE);
    struct probed_page *known = &thread->pages[page / PAGE % REMEMBERED];
    if (known->page != page || known->tick != tick)
        *known = (struct probed_page){page, tick, 0};
    if (known->probes >= TRUST)
        return true;
    if (!probe(page))
        return false;
    known->probes++;
    return true;
}

/* One call for the whole range. It also fails on old kernels and for device memory. */
static bool populate(uintptr_t first, uintptr_t last)
{
    int saved = errno;
    first &= ~((uintptr_t)getpagesize() - 1);
    bool done = madvise((void *)first, last - first + 1, MADV_POPULATE_READ) == 0;
    errno = saved;
    return done;
}

static bool mapped(const void *data, size_t size)
{
    uintptr_t first = (uintptr_t)data, last = first + size - 1;
    if (first < PAGE || last < first)
        return false;
    if (stack_holds(first, last))
        return true;
    if (size > (size_t)MANY_PAGES * PAGE) {
        /* A wild size fails here, before the pages on the way to its end are touched. */
        if (!probe(last / PAGE * PAGE))
            return false;
        if (populate(first, last))
            return true;
    }
    struct guest_thread *thread = THREAD_OWN(guest_thread);
    for (uintptr_t page = first / PAGE; page <= last / PAGE; page++)
        if (!page_readable(thread, page * PAGE))
            return false;
    return true;
}

__attribute__((noinline)) bool guest_readable(const void *data, size_t size)
{
    if (size == 0)
        return true;
#ifdef __SANITIZE_ADDRESS__
    return mapped(data, size) && !__asan_region_is_poisoned((void *)data, size);
#else
    return mapped(data, size);
#endif
}

size_t guest_stack_above(const struct thread *thread, const void *variable)
{
    uintptr_t at = (uintptr_t)variable;
#ifdef __SANITIZE_ADDRESS__
    at = 0; /* some of those bytes are poisoned */
#endif
    return at > thread->stacks.low && at < thread->stacks.high ? thread->stacks.high - at : 0;
}

bool guest_array_readable(const void *data, size_t count, size_t item_size)
{
    size_t size;
    return !__builtin_mul_overflow(count, item_size, &size) && guest_readable(data, size);
}

bool guest_string_length(const char *text, size_t *length)
{
    for (*length = 0;;) {
        uintptr_t at = (uintptr_t)text + *length;
        size_t rest = PAGE - at % PAGE;
        if (!mapped((const void *)at, rest))
            return false;
        size_t found = strnlen(text + *length, rest);
        *length += found;
        if (found < rest)
            return true;
    }
}
