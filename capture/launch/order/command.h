/* What every enqueue shares: its event, its times, and the wait list. */
#ifndef CLC_CAPTURE_LAUNCH_ORDER_COMMAND_H
#define CLC_CAPTURE_LAUNCH_ORDER_COMMAND_H

#include "capture/launch/order/event.h"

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
