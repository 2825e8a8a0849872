/* A thread that acts when events complete, so that the driver's threads never do our work. */
#ifndef CLC_CAPTURE_LAUNCH_ORDER_WATCHER_H
#define CLC_CAPTURE_LAUNCH_ORDER_WATCHER_H

#include "capture/launch/order/command.h"

struct watch {
    const struct backend *backend; /* its owner sets this */
    struct fence *event;
    uint64_t not_before_ns; /* for one with no event; may be 0 */
    void (*finished)(struct watch *watch, int status);
    /* The watcher's own. */
    uint64_t number;
    struct watch *prev, *next;
    bool is_due;
    UT_hash_handle hh;
};

/* False: the thread could not be started. Any thread may call both. */
bool watcher_start(void);
/* Calls `finished` once, on the watcher's thread. The watch may be added again from there. */
void watcher_watch(struct watch *watch, struct fence *event,
                   void (*finished)(struct watch *watch, int status));
/* Returns when the watcher has looked at every fence. */
void watcher_catch_up(void);
/* Some drivers run the app's callbacks inside the call that opens a gate, and a callback may block.
 * So another thread takes over from here. On any thread but the watcher's, this does nothing. */
void watcher_stand_aside(void);
/* Calls back once the fence has been passed, or with none soon. False: it will not. */
bool watcher_call_back(const struct backend *backend, struct fence *event, fence_callback *callback,
                       void *argument);
/* The same with no fence, after so long or up to a tenth of a second more. */
bool watcher_call_later(uint64_t delay_ns, fence_callback *callback, void *argument);

#endif
