/* The user events that hold an ordered launch back. Each is opened once: by the launch's owner, or
 * by a thread that gives all launches up at exit. The other functions are for the owner. */
#ifndef CLC_CAPTURE_GATES_H
#define CLC_CAPTURE_GATES_H

#include "capture/opencl/objects/event.h"

enum gate {
    GATE_READS,
    GATE_KERNEL,
    GATE_MARKER,
    GATE_COUNT
};

struct gates {
    cl_event events[GATE_COUNT]; /* NULL where there is none */
    /* Locked. */
    bool opened[GATE_COUNT], given_up;
    struct gates *prev, *next;
};

/* Once all its events are made: from now on they may be given up. */
void gates_list(struct gates *gates);
void gates_open(struct gates *gates, enum gate gate);
/* Leaves opening and releasing that one to the caller. NULL: it is open already. */
cl_event gates_take(struct gates *gates, enum gate gate);
bool gates_given_up(const struct gates *gates);
void gates_release(struct gates *gates);

/* Opens every listed gate, whatever has been saved. */
void gates_give_up_all(void);

#endif
