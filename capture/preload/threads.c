/* Notes where each thread starts, which tells the app's threads from a driver's. */
#include "capture/preload/threads.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stddef.h>
#include <sys/syscall.h>
#include <unistd.h>

struct started_threads clcapture_started_threads;

/* A sanitizer may have yet to set this thread up, so it calls nothing that one intercepts. */
static void *run(void *argument)
{
    struct started_thread *slot = argument;
    void *(*start)(void *) = slot->start;
    argument = slot->argument;
    slot->tid = (int)gettid();
    return start(argument);
}

static struct started_thread *claim_slot(void)
{
    static atomic_uint next;
    struct started_threads *threads = &clcapture_started_threads;
    for (unsigned tries = 0; tries < 8; tries++) {
        unsigned index = next++ % STARTED_THREAD_SLOTS;
        struct started_thread *slot = &threads->slots[index];
        int tid = slot->tid;
        if (tid < 0 || (tid && syscall(SYS_tgkill, getpid(), tid, 0) == 0) ||
            !atomic_compare_exchange_strong(&slot->tid, &tid, -1))
            continue;
        for (unsigned count = threads->count; count <= index;)
            atomic_compare_exchange_weak(&threads->count, &count, index + 1);
        return slot;
    }
    return NULL;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
int pthread_create(pthread_t *restrict thread, const pthread_attr_t *restrict attributes,
                   void *(*start)(void *), void *restrict argument)
{
    static __typeof__(pthread_create) *_Atomic real;
    int saved = errno;
    if (!real)
        real = (__typeof__(pthread_create) *)dlsym(RTLD_NEXT, "pthread_create");
    struct started_thread *slot = claim_slot();
    errno = saved;
    if (!slot)
        return real(thread, attributes, start, argument);
    slot->start = start;
    slot->argument = argument;
    int error = real(thread, attributes, run, slot);
    if (error)
        slot->tid = 0;
    return error;
}
