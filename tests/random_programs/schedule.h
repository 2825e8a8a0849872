/* Orders commands and the host's own work by events, so that each follows just what it must.
 * For the main thread. */
#ifndef CLC_TESTS_RANDOM_SCHEDULE_H
#define CLC_TESTS_RANDOM_SCHEDULE_H

#include "tests/random_programs/program.h"

#define MAX_WAITS (8 * MAX_OPERATIONS)

/* A command or some host work. All zero is one that has ended. One in a queue that is in order
 * may have no event. */
struct node {
    cl_event event;
    cl_command_queue queue;
    uint64_t chores; /* a bit for each that the main thread must do before this can end */
};

/* The nodes that something has to follow. */
struct waits {
    struct node nodes[MAX_WAITS];
    size_t count;
};

enum blocking {
    NEVER,
    PERHAPS,
    ALWAYS
};

/* The arguments of one enqueue. */
struct command {
    struct node node;
    cl_bool blocking;
    cl_event *event;
    cl_uint count;
    cl_event list[MAX_WAITS];
};
#define EVENTS(command)                                                                            \
    (command)->count, (command)->count ? (command)->list : NULL, (command)->event

/* Seeds the choices of queue, blocking and time. */
extern uint64_t style;

void schedule_open(const struct app *app, bool out_of_order);
/* Adds what an access must follow; and, once it is made, notes it for later ones. */
void follow(struct waits *waits, const struct place *place, bool writes);
void note_access(struct node node, const struct place *place, bool writes);
void follow_node(struct waits *waits, struct node node);

/* Both empty `waits`. The command is to be enqueued at once. */
void begin_command(struct command *command, struct waits *waits, enum blocking blocking);
struct node end_command(const struct command *command);
/* Calls `work` now, later on this thread, or in a callback. */
struct node on_host(struct waits *waits, void (*work)(void *), void *data);
void wait_for(struct waits *waits);

/* Between two operations: perhaps a flush, a barrier, a finish, or a chore. */
void schedule_stir(void);
/* Waits for everything, and releases the events. */
void schedule_finish(void);

#endif
