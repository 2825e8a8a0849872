/* A command that is saved behind the app's back, and the gates that hold it and the app back
 * meanwhile. Each gate is opened once: by the command's owner, or by a thread that gives all up at
 * exit. The other functions are for the owner. */
#ifndef CLC_CAPTURE_LAUNCH_ORDER_BACKGROUND_H
#define CLC_CAPTURE_LAUNCH_ORDER_BACKGROUND_H

#include "capture/launch/order/order.h"
#include "capture/launch/order/watcher.h"
#include "capture/memory/reading.h"
#include <stdint.h>

enum gate {
    GATE_READS,
    GATE_KERNEL,
    GATE_MARKER,
    GATE_COUNT
};

/* The first member of its owner's struct. */
struct background {
    struct watch watch;                             /* first, so that a watch is its owner too */
    struct chain chain;                             /* its reads; the queue is held */
    struct fence *command;                          /* released at the end; may be NULL */
    void (*release)(struct background *background); /* frees what the owner's struct owns */
    struct fence *gates[GATE_COUNT];                /* NULL where there is none */
    struct fence *marker;                           /* behind GATE_MARKER */
    struct event *app_event;                        /* held; may be NULL */
    atomic_bool given_up;                           /* set with the lock */
    /* Locked. */
    bool opened[GATE_COUNT];
    struct background *prev, *next;
};

/* A zeroed struct of `size` bytes, with GATE_MARKER. NULL: the queue can have no gate, or no
 * memory. */
void *background_new(size_t size, struct queue *queue, void (*release)(struct background *));
/* The chain's next command waits for GATE_READS, if the driver makes that. */
void background_hold_reads(struct background *background);
/* Enqueues a marker behind the command that `call` has enqueued, and behind GATE_MARKER. The app
 * gets its event in place of the command's, so whatever waits for the command waits for us too.
 * From now on its gates may be given up. */
void background_hold_end(struct background *background, struct ticket *ticket,
                         struct api_call *call);
void background_open(struct background *background, enum gate gate);

/* On the watcher's thread: lets the app learn that the command has ended, and then ends it. */
void background_finish(struct background *background, bool ended_well);
/* Frees it, as a watch or at once. */
void background_end(struct watch *watch, int status);

/* What must be kept of one that has only GATE_MARKER, while nothing watches it. */
struct shelved {
    struct queue *queue;
    struct clc_buffer fences;
    struct fence *last, *command, *gate, *marker;
    struct event *app_event;
    int error;
    bool given_up; /* locked, like the rest */
    struct shelved *prev, *next;
};

/* Frees the struct, and nothing that it owns. */
void background_shelve(struct background *background, struct shelved *shelved);
/* Fills in a zeroed one, with the `release` of `like`. */
void background_unshelve(struct background *background, struct shelved *shelved,
                         const struct background *like);
/* In place of that: lets its commands run, and keeps their fences for good. */
void background_open_shelved(struct shelved *shelved);

/* Opens every gate of all, whatever has been saved. */
void background_give_up_all(void);

struct claim {
    uint64_t size;
    void (*granted)(void *owner); /* called once, without the state lock */
    void *owner;
    /* The budget's own. */
    uint64_t era;
    struct claim *prev, *next;
};

/* Others wait for this claim's end, so ask only for a launch that waits for nothing else. */
void budget_ask(struct claim *claim);
void budget_give_back(const struct claim *claim);
/* To be called now and then. A driver may make a launch wait for more than its wait list, and so
 * for the app. Claims that have kept others waiting for seconds therefore stop counting. */
void budget_forgive_stalled(uint64_t patience_ns);

#endif
