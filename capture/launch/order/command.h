/* What every enqueue shares: its event, its times, and the wait list. */
#ifndef CLC_CAPTURE_LAUNCH_ORDER_COMMAND_H
#define CLC_CAPTURE_LAUNCH_ORDER_COMMAND_H

#include "capture/memory/context.h"

enum {
    PROFILING_TIMES = 5 /* see a backend's `times` */
};

/* A fence that the app holds, where its API has wait lists. */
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

/* Forwards an enqueue. On success it fills in the command's call, queue and host times, and returns
 * a fence that the caller must release. */
struct fence *command_forward(struct api_call *call, struct queue *queue,
                              struct clc_command *command);

/* False where the driver is sure to refuse the list. */
bool command_wait_list(const struct api_call *call, struct wait_list *list);
/* An event that we do not know, or that another API completes, may wait for anything. */
bool command_waits_are_commands(const struct context *context, struct wait_list waits);

/* Makes the call also wait for `gate`. `room` holds one more than `waits`, until it is forwarded.
 */
void command_add_gate(struct api_call *call, struct wait_list waits, struct fence *gate,
                      struct fence **room);

/* The slot in which the app is given the command's event, or NULL. */
static inline struct fence **command_event(const struct api_call *call)
{
    const struct clc_api_enqueue *enqueue = call->function->enqueue;
    return enqueue && enqueue->event >= 0 ? as_pointer(call->slots[enqueue->event]) : NULL;
}

#endif
