/* The moments in the life of a process that the upper folders act on, and the one way to survive a
 * fork. The core calls nothing above it but what has registered here. */
#ifndef CLC_CAPTURE_CORE_MOMENTS_H
#define CLC_CAPTURE_CORE_MOMENTS_H

/* Marks a static variable that a forked child finds zeroed, as a lock or a condition that nobody
 * holds is too. What it pointed to is left behind. */
#define PER_PROCESS __attribute__((section("clc_per_process")))

enum moment {
    MOMENT_STARTED, /* the stream has been opened, or refused */
    MOMENT_ENDING,  /* at exit, before the stream's last record */
    /* For what a child keeps, and for thread-local state. The child's comes after the zeroing. */
    MOMENT_BEFORE_FORK,
    MOMENT_IN_PARENT,
    MOMENT_IN_CHILD,
    MOMENT_COUNT
};

struct observer {
    void (*notify)(void);
    struct observer *next;
};

/* Observers are told in the order of their ranks, from 1. The core has 1, so the others find it
 * ready; and of two that take locks before a fork, the outer lock has the lower rank. */
#define AT_MOMENT(moment, rank, function)                                                          \
    __attribute__((constructor(200 - (rank)))) static void observe_##moment(void)                  \
    {                                                                                              \
        static struct observer observer = {function, 0};                                           \
        moments_observe(moment, &observer);                                                        \
    }

/* Only while the library is being loaded. */
void moments_observe(enum moment moment, struct observer *observer);
void moments_announce(enum moment moment);

#endif
