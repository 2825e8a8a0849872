/* What the path of a call keeps for each thread. It is one variable, because a library that was
 * loaded late pays for a function call whenever it looks one up. Only its own thread touches it. */
#ifndef CLC_CAPTURE_CORE_THREAD_H
#define CLC_CAPTURE_CORE_THREAD_H

#include "base/buffer.h"
#include "base/hints.h"

/* Whose code a thread is running. Only the app's calls are recorded. */
enum intercept_caller {
    INTERCEPT_UNKNOWN, /* the app's, unless the thread is one of ours */
    INTERCEPT_APP,     /* a callback of the app's */
    INTERCEPT_INSIDE,  /* ours, a tracer's or the driver's */
};

struct thread {
    /* calls/call.c */
    struct calling {
        enum intercept_caller caller;
        int app_errno;  /* as only the app and the driver have left it */
        unsigned depth; /* of the calls and callbacks that it is inside */
    } calling;
    bool is_own; /* threads.c */
    int *errno_place;
    /* logs.c */
    struct clc_log *log;
    struct clc_buffer values;
    /* stack.c */
    struct stacks {
        uintptr_t low, high; /* of the thread's own */
        bool known;
        char *spare;
        uintptr_t left_at; /* while the spare is in use */
    } stacks;
};

/* The address of a thread-local variable, which the compiler would look up again at each use. */
#define THREAD_OWN(variable)                                                                       \
    __extension__({                                                                                \
        __typeof__(variable) *own_ = &(variable);                                                  \
        __asm__("" : "+r"(own_));                                                                  \
        own_;                                                                                      \
    })

extern _Thread_local struct thread thread_state __attribute__((visibility("hidden")));

static inline struct thread *this_thread(void)
{
    struct thread *thread = THREAD_OWN(thread_state);
    if (RARELY(!thread->errno_place))
        thread->errno_place = &errno;
    return thread;
}

#endif
