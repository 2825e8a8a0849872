/* The threads that the process has started, for the capture library, which finds this by name. */
#ifndef CLC_CAPTURE_PRELOAD_THREADS_H
#define CLC_CAPTURE_PRELOAD_THREADS_H

#include <stdatomic.h>

enum {
    STARTED_THREAD_SLOTS = 1024
};

/* A slot is used again once its thread has ended. */
struct started_threads {
    atomic_uint count; /* of the slots that were ever used */
    struct started_thread {
        atomic_int tid; /* 0: the slot is free; -1: its thread has yet to run */
        void *(*_Atomic start)(void *);
        void *argument;
    } slots[STARTED_THREAD_SLOTS];
};

#define STARTED_THREADS "clcapture_started_threads"

#endif
