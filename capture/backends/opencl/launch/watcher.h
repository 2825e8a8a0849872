/* A thread that acts when events complete, so that the driver's threads never do our work. */
#ifndef CLC_CAPTURE_BACKENDS_OPENCL_LAUNCH_WATCHER_H
#define CLC_CAPTURE_BACKENDS_OPENCL_LAUNCH_WATCHER_H

#include "capture/backends/opencl/objects/event.h"

struct watch {
    cl_event event;
    void (*finished)(struct watch *watch, cl_int status);
    /* The watcher's own. */
    uint64_t number;
    struct watch *prev, *next;
    bool is_due;
    UT_hash_handle hh;
};

/* False: the thread could not be started. Any thread may call both. */
bool watcher_start(void);
/* Calls `finished` once, on the watcher's thread. The watch may be added again from there. */
void watcher_watch(struct watch *watch, cl_event event,
                   void (*finished)(struct watch *watch, cl_int status));
/* Some drivers run the app's callbacks inside the call that opens a gate, and a callback may block.
 * So another thread takes over from here. On any thread but the watcher's, this does nothing. */
void watcher_stand_aside(void);
/* For each call of the app. The watcher rests once the process exits, and this wakes it. */
void watcher_notice_call(void);

#endif
