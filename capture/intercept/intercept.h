/* The path of every OpenCL call, from an entry point to the driver. Any thread may call these. */
#ifndef CLC_CAPTURE_INTERCEPT_INTERCEPT_H
#define CLC_CAPTURE_INTERCEPT_INTERCEPT_H

#include "capture/backends/opencl/track.h"

typedef void (*any_function)(void);

/* Records the call and passes it on to `real`. Returns what the app gets. */
uint64_t intercept(const struct clc_api_function *function, any_function real,
                   const uint64_t *slots);

/* Whose code a thread is running. Only the app's calls are recorded. */
enum intercept_caller {
    INTERCEPT_UNKNOWN, /* the app's, unless the thread is one of ours */
    INTERCEPT_APP,     /* a callback of the app's */
    INTERCEPT_INSIDE,  /* ours, a tracer's or the driver's */
};

/* Returns the previous state, which the caller restores. */
enum intercept_caller intercept_set_caller(enum intercept_caller caller);
/* Whether such a caller's call is to be recorded. If so, the recording has started. */
bool intercept_records(enum intercept_caller caller, enum clc_domain domain);

#endif
