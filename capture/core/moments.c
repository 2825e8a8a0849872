#include "capture/core/moments.h"

#include <pthread.h>
#include <string.h>

extern char first_byte[] __asm__("__start_clc_per_process") __attribute__((visibility("hidden")));
extern char end_byte[] __asm__("__stop_clc_per_process") __attribute__((visibility("hidden")));

static struct observer *observers[MOMENT_COUNT];

void moments_observe(enum moment moment, struct observer *observer)
{
    observer->next = observers[moment];
    observers[moment] = observer;
}

void moments_announce(enum moment moment)
{
    for (const struct observer *observer = observers[moment]; observer; observer = observer->next)
        observer->notify();
}

static void before_fork(void)
{
    moments_announce(MOMENT_BEFORE_FORK);
}

static void in_parent(void)
{
    moments_announce(MOMENT_IN_PARENT);
}

static void in_child(void)
{
    memset(first_byte, 0, (size_t)end_byte - (size_t)first_byte);
    moments_announce(MOMENT_IN_CHILD);
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(before_fork, in_parent, in_child);
}
