/* Devices, contexts and queues, as the engine sees them. A backend's own struct may begin with one.
 */
#ifndef CLC_CAPTURE_MEMORY_CONTEXT_H
#define CLC_CAPTURE_MEMORY_CONTEXT_H

#include "base/address_map.h"
#include "capture/calls/call.h"

/* It lasts as long as the process. */
struct device {
    struct object object;
    bool is_cpu, shares_host_memory;
    bool runs_in_call; /* it runs a command inside the call that lets it go: a gate hangs it */
    const void
        *driver_code; /* an address in its driver's library, or NULL: printing is not heard */
};

enum turn {
    TURN_FREE,
    TURN_BRIEF,
    TURN_WAITING
};

/* So that a call costs no more for the queues that are idle. */
enum queue_list {
    QUEUES_OPEN,    /* the app has not released them */
    QUEUES_BUSY,    /* they may have unfinished commands */
    QUEUES_PENDING, /* see pending.h */
    QUEUE_LISTS
};

/* Queues that can share memory, and one space of addresses. */
struct context {
    struct object object;
    const struct backend *backend;
    atomic_bool has_pointers;  /* it has ever had an allocation with an address */
    atomic_uint open_events;   /* user events that the app has yet to set */
    atomic_uint failed_events; /* and those that it has set to an error */
    atomic_uint running;       /* kernels that are not known to have ended */
    atomic_uint unfinished;    /* the same for all commands that may write host memory */
    _Atomic uint64_t strays;   /* launches that may have written behind any pointer */
    atomic_bool is_tangled;    /* commands have had to run out of order since it was last idle */
    atomic_bool is_watched;    /* see trouble.h */
    atomic_bool has_rings;     /* or has had */
    _Atomic uint64_t sweeper; /* the id of the one queue that has had sweeps; else 0, or all ones */
    atomic_uint small_launches; /* that were saved without one */
    /* Locked. */
    struct context *prev, *next; /* among all */
    struct queue_link *queues[QUEUE_LISTS];
    struct clc_address_map pointers;   /* of struct allocation, held */
    struct allocation *pointees[1024]; /* of those, the last that was found in each 2 MiB, hashed */
    struct clc_span freed[16];         /* the addresses of the latest to go, in a ring */
    size_t freed_count;

    enum turn turn; /* see turn.h */
    pthread_cond_t turn_is_free;
    unsigned writers;   /* calls in progress that may change its memory */
    unsigned obstacles; /* things that a wait for its commands could deadlock on */
    struct digester *digesters;
    struct ring *rings;
    size_t admitted; /* see order.c */
};

struct queue {
    struct object object;
    const struct backend *backend;
    struct context *context; /* held */
    struct device *device;
    const void *home; /* queues with the same can share a kernel of ours; at first, its device */
    bool in_order;
    bool on_device;             /* only kernels enqueue to it */
    atomic_bool busy;           /* it is among QUEUES_BUSY */
    atomic_bool unswept;        /* some of its unfinished commands may not be launches in a ring */
    atomic_bool harvest_is_due; /* see pending.c */
    atomic_bool closed;         /* the app has released it */
    /* Locked. */
    struct queue_link {
        struct queue_link *prev, *next; /* `prev` is NULL while it is not in the list */
        struct queue *queue;
    } links[QUEUE_LISTS];

    struct enqueued *pending; /* see pending.h */
    size_t pending_count, looked_count;
    bool harvesting;
    struct ticket *held, *held_barrier; /* see order.c */
    bool may_be_held;
};

/* Both are object_new(), so `handle` may be NULL for one that is never published. The queue is in
 * order, and its record is the caller's to write. `destroy` must call queue_destroy(). */
struct context *context_new(size_t size, const struct backend *backend, void *handle);
struct queue *queue_new(size_t size, struct context *context, struct device *device, void *handle,
                        void (*destroy)(void *));
void queue_destroy(void *queue);

/* With the lock. Every context of the process, linked by `next`. */
struct context *context_first(void);
/* With the lock. A closed queue joins no list. */
void queue_list(struct queue *queue, enum queue_list list, bool listed);
/* It is busy from a command until just before a wait for them all. Returns what it was. */
bool queue_set_busy(struct queue *queue, bool busy);
/* The app is about to release it. */
void queue_close(struct queue *queue);

/* The lock is not held during a visit. */
void context_visit_queues(struct context *context, enum queue_list list,
                          void (*visit)(struct queue *, void *), void *argument);
/* Something of ours waits for a command, which must not lie in its queue until the app flushes. */
void context_flush(struct context *context);
void queue_flush(struct queue *queue);

static inline int queue_finish(struct queue *queue)
{
    return queue->backend->finish(queue);
}

static inline bool queue_has_gates(const struct queue *queue)
{
    return queue->backend->gate_new && !queue->device->runs_in_call;
}

#endif
