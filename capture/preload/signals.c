/* Preloaded under --sample. It starts the sampler before main(), and tells it which signals the
 * app takes an interest in, so that the timers never use one of those. It also
 * makes room for their signal on small stacks. */
#include "capture/preload/beside.h"
#include "capture/preload/sampling.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>

/* A signal frame takes up to 12 KiB. */
enum {
    SMALL_STACK = 256 << 10,
    SIGNAL_ROOM = 16 << 10
};

typedef __typeof__(pthread_create) create_function;
typedef int mask_function(int how, const sigset_t *set, sigset_t *old);
typedef sighandler_t signal_function(int number, sighandler_t handler);

static const struct signal_watch *_Atomic watch;

/* Another library's constructor may call in before ours has run. */
#define NEXT(type, name)                                                                           \
    static type *next_##name(void)                                                                 \
    {                                                                                              \
        static type *_Atomic next;                                                                 \
        if (!next)                                                                                 \
            next = (type *)dlsym(RTLD_NEXT, #name);                                                \
        return next;                                                                               \
    }

NEXT(sigaction_function, sigaction)
NEXT(signal_function, signal)
NEXT(signal_function, __sysv_signal)
NEXT(mask_function, sigprocmask)
NEXT(mask_function, pthread_sigmask)
NEXT(create_function, pthread_create)

static void claim(int number)
{
    if (watch)
        watch->claim(number);
}

static int set_mask(mask_function *next, int how, const sigset_t *set, sigset_t *old)
{
    if (!watch || !set || how == SIG_UNBLOCK)
        return next(how, set, old);
    sigset_t blocked = *set;
    watch->block(&blocked);
    return next(how, &blocked, old);
}

int sigaction(int sig, const struct sigaction *act, struct sigaction *oact)
{
    claim(sig);
    return next_sigaction()(sig, act, oact);
}

sighandler_t signal(int sig, sighandler_t handler)
{
    claim(sig);
    return next_signal()(sig, handler);
}

/* What signal() is called in a program compiled as strict ISO C. */
sighandler_t __sysv_signal(int sig, sighandler_t handler)
{
    claim(sig);
    return next___sysv_signal()(sig, handler);
}

int sigprocmask(int how, const sigset_t *set, sigset_t *oset)
{
    return set_mask(next_sigprocmask(), how, set, oset);
}

int pthread_sigmask(int how, const sigset_t *newmask, sigset_t *oldmask)
{
    return set_mask(next_pthread_sigmask(), how, newmask, oldmask);
}

int pthread_create(pthread_t *newthread, const pthread_attr_t *attr, void *(*start_routine)(void *),
                   void *arg)
{
    pthread_attr_t larger;
    void *low;
    size_t size;
    /* A stack that the C library is yet to make has its top at 0. */
    if (attr && pthread_attr_getstack(attr, &low, &size) == 0 && size && size < SMALL_STACK &&
        (uintptr_t)low + size == 0) {
        larger = *attr;
        pthread_attr_setstacksize(&larger, size + SIGNAL_ROOM);
        attr = &larger;
    }
    return next_pthread_create()(newthread, attr, start_routine, arg);
}

__attribute__((constructor)) static void start_sampling(void)
{
    int saved = errno;
    /* These may be called from a signal handler, where dlsym may not. */
    next_signal(), next___sysv_signal(), next_sigprocmask(), next_pthread_sigmask();
    sigaction_function *real_sigaction = next_sigaction();

    sampling_entry *start = (sampling_entry *)capture_entry(SAMPLING_ENTRY);
    if (start)
        watch = start(real_sigaction);
    else
        fprintf(stderr, "clcapture: cannot sample: %s\n", dlerror());
    errno = saved;
}
