/* The gates that hold back a command that is saved in the background. Each is opened once: by
 * the command's owner, or by a thread that gives all up at exit. The other functions are for the
 * owner. */
#ifndef CLC_CAPTURE_LAUNCH_ORDER_GATES_H
#define CLC_CAPTURE_LAUNCH_ORDER_GATES_H

#include "capture/launch/order/watcher.h"

enum gate {
    GATE_READS,
    GATE_KERNEL,
    GATE_MARKER,
    GATE_COUNT
};

struct gates {
    struct queue *queue;

    struct fence *events[GATE_COUNT]; /* NULL where there is none */
    struct fence *marker;             /* behind GATE_MARKER */
    struct event *app_event;          /* held; may be NULL */
    atomic_bool given_up;             /* set with the lock */
    /* Locked. */
    bool opened[GATE_COUNT];
    struct gates *prev, *next;
};

/* Returns the gate, or NULL if the driver made none, or the queue can have none. */
struct fence *gates_make(struct gates *gates, enum gate gate);
/* Enqueues a marker behind a command that `call` has enqueued, and behind GATE_MARKER. The app gets
 * its event in place of the command's, so whatever waits for the command waits for us too. */
int gates_hold_end(struct gates *gates, struct fence *command, struct api_call *call);
/* Once all its events are made: from now on they may be given up. */
void gates_list(struct gates *gates);
void gates_open(struct gates *gates, enum gate gate);
/* On the watcher's thread: lets the app learn that the command has ended, and has `end` called. */
void gates_finish(struct gates *gates, struct fence *command, bool ended_well, struct watch *watch,
                  void (*end)(struct watch *watch, int status));

void gates_release(struct gates *gates);

/* A gate that has been claimed with the lock, to be opened without. */
struct opening {
    const struct backend *backend;
    struct fence *gate;
};
/* Opens a list of them, and frees it. */
void gates_open_claimed(struct clc_buffer *openings, bool release);

/* Opens every listed gate, whatever has been saved. */
void gates_give_up_all(void);

#endif
