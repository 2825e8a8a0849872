/* The fences that the app holds, where its API has wait lists. Any thread may call these functions.
 */
#ifndef CLC_CAPTURE_LAUNCH_ORDER_EVENT_H
#define CLC_CAPTURE_LAUNCH_ORDER_EVENT_H

#include "capture/memory/context.h"

enum {
    PROFILING_TIMES = 5 /* see a backend's `times` */
};

struct event {
    struct object object;
    struct context *context;
    struct queue *queue;     /* NULL where no command is behind it */
    atomic_bool is_obstacle; /* a user event that is not complete */
    struct ticket *ticket;   /* where a user event held it back; see order.h */
    /* Where the handle is a marker of ours, which stands for a command and its snapshot: */
    uint32_t stands_for; /* the command's type */
    atomic_bool started, timed;
    uint64_t times[PROFILING_TIMES];
    struct fence *opening; /* or, in place of `times`: the command began when this one ended */
};

/* Unpublished. `queue` is NULL for an event that no command is behind. NULL: out of memory. */
struct event *event_new(struct context *context, struct queue *queue, void *handle);

#endif
