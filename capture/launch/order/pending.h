/* Commands whose times have yet to be recorded. Each queue keeps their events, and looks at them
 * whenever the app could learn that one has finished: that costs less than a callback for each, and
 * needs no call at exit. Any thread may call these functions. */
#ifndef CLC_CAPTURE_LAUNCH_ORDER_PENDING_H
#define CLC_CAPTURE_LAUNCH_ORDER_PENDING_H

#include "capture/launch/order/order.h"

/* A command that the driver has accepted. */
struct enqueued {
    struct queue *queue;
    struct fence *event; /* retained */
    struct clc_command command;
    struct ticket *ticket;
    uint64_t sweep;               /* from ring_end(), or 0 */
    bool spares_host;             /* it writes no memory that the host can see */
    unsigned seen_running;        /* locked; see trouble.c */
    struct enqueued *prev, *next; /* while it is pending */
};

/* Takes over the event and the ticket, at the end of the call that enqueued it. */
void pending_add(struct api_call *call, const struct enqueued *enqueued);
/* Records a finished command at once. Its kind says which record it is. */
void pending_record(const struct queue *queue, struct fence *event, int status,
                    struct clc_command *command);

/* Records and lets go of the commands that have finished. Their memory is then in the capture. */
void pending_harvest_context(struct context *context);
/* The app is about to wait for all of its commands. */
void pending_prepare_finish(struct queue *queue);
/* The app is releasing the queue: lets go of all, and leaves the unfinished to callbacks,
 * or to the watcher where the backend has none. */
void pending_hand_over(struct queue *queue);
/* The same for every queue, where our fences would keep memory alive. */
void pending_hand_over_context(struct context *context);
/* How many references to the event are ours. */
int pending_holds(struct queue *queue, struct fence *event);

#endif
