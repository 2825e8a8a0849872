/* Keeps other threads' writes out of a launch and its snapshots, without ever causing a deadlock.
 *
 * A saved launch takes its context's turn. With a waiting turn it may wait for the device, which is
 * safe only while nothing could make a command wait for the app: see `obstacles`. Otherwise it gets
 * a brief turn, for enqueueing alone. Writers wait for a turn to end where that is safe, and go
 * ahead where it is not; the launch then sees that an allocation's stamp has moved. */
#ifndef CLC_CAPTURE_MEMORY_TURN_H
#define CLC_CAPTURE_MEMORY_TURN_H

#include "capture/memory/context.h"

/* The longest that a call which would not wait without us waits for the device. */
enum {
    PATIENCE_NS = 1000000000
};

/* Returns the turn that it got: TURN_FREE where it may not wait even for a brief one. */
enum turn turn_take(struct context *context, bool wants_to_wait);
void turn_give_back(struct context *context, enum turn turn);

/* Bracket a call that may change the context's memory. */
void turn_begin_write(struct context *context);
void turn_end_write(struct context *context);

/* An incomplete user event, a pipe, shared memory with atomics, or a command on a released queue.
 */
void turn_add_obstacle(struct context *context);
void turn_remove_obstacle(struct context *context);
/* An event callback that has yet to return may want a lock that the app holds while it enqueues. */
void turn_count_callbacks(int step);
/* A command that outlasted our patience may hang, and may keep any other from the device. */
void turn_count_overdue(int step);
bool turn_has_overdue(void);
/* Whether none of these is there now. */
bool turn_is_calm(const struct context *context);

/* False once the app can enqueue commands whose writes we do not know. */
bool turn_sees_all_commands(void);
void turn_lose_sight(void);
/* The app can enqueue commands that wait for what we do not know. */
void turn_lose_sight_of_waits(void);

#endif
