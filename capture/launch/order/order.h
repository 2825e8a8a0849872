/* Keeps commands that may write to a saved launch's memory from running beside it, where the launch
 * cannot simply wait for them. They run one at a time in the order that a trace is replayed in:
 * that of their calls, with those that a user event holds back placed where the app sets it. So a
 * command only ever waits for ones that need nothing more from the app.
 *
 * Any thread may call these functions, without the state lock. All accept a NULL ticket. */
#ifndef CLC_CAPTURE_LAUNCH_ORDER_ORDER_H
#define CLC_CAPTURE_LAUNCH_ORDER_ORDER_H

#include "capture/launch/order/command.h"
#include "capture/memory/allocation.h"

enum role {
    ROLE_COMMAND,
    ROLE_BARRIER, /* without a wait list it follows all earlier commands; later ones follow it */
    ROLE_MARKER,  /* only the first of those */
    ROLE_SAVED_LAUNCH,
};

/* Before the call is forwarded: may add an event of ours to its wait list, which for a saved launch
 * is left to order_gate(). `call` is NULL for a launch that runs already.
 * NULL: the command needs no ticket. End any other with order_leave(). */
struct ticket *order_enter(struct api_call *call, struct queue *queue, enum role role,
                           struct allocation *const *written, size_t count);
void order_gate(struct ticket *ticket, struct api_call *call);
/* Once the call has been forwarded. `end`, which may be NULL, completes with the command. */
void order_enqueued(struct ticket *ticket, struct api_call *call, struct fence *end);
/* With the lock: whether it has a reference to that event. */
bool order_holds_end(const struct ticket *ticket);
/* The command has ended, or was refused, or writes nothing. */
void order_leave(struct ticket *ticket);

/* With the lock. If a user event holds it back behind another command of a queue that is in order,
 * the first gives the link of that command, or NULL. */
struct series_link *order_link_before(const struct ticket *ticket);
void order_set_link(struct ticket *ticket, struct series_link *link);

/* allocation_define(), put off until the command's turn. */
void order_define(struct ticket *ticket, const struct view *view);
/* With the lock: those of a saved launch's allocation at its turn. The ticket keeps the spans. */
struct blanks order_blanks(const struct ticket *ticket, size_t index);

/* Holds back what waits for a user event, and lets it go just before the app sets the event. */
void order_add_user_event(struct event *event);
void order_set_user_event(struct event *event, bool fails);
void order_forget_event(struct event *event);

/* A kernel may hang, or wait for a later command. So once nothing has ended for `patience_ns`, all
 * that wait for other commands go ahead; at exit, `even_held` ones do. */
void order_open_gates(bool even_held, uint64_t patience_ns);

#endif
