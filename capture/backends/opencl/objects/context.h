/* Contexts and command queues. */
#ifndef CLC_CAPTURE_BACKENDS_OPENCL_OBJECTS_CONTEXT_H
#define CLC_CAPTURE_BACKENDS_OPENCL_OBJECTS_CONTEXT_H

#include "capture/backends/opencl/objects/device.h"

enum turn {
    TURN_FREE,
    TURN_BRIEF,
    TURN_WAITING
};

struct context {
    struct object object;
    atomic_bool has_pointers;     /* it has ever had SVM or USM */
    atomic_bool has_device_queue; /* it has ever had one */
    atomic_uint open_events;      /* user events that the app has yet to set */
    atomic_uint failed_events;    /* and those that it has set to an error */
    atomic_uint running;          /* kernels that are not known to have ended */
    atomic_uint unfinished;       /* the same for all commands that may write host memory */
    /* Locked. */
    struct queue *queues;
    struct clc_buffer pointers; /* its SVM and USM allocations, by address */
    struct clc_span freed[16];  /* the addresses of the latest to go, in a ring */
    size_t freed_count;
    enum turn turn;     /* see turn.h */
    unsigned writers;   /* calls in progress that may change its memory */
    unsigned obstacles; /* things that a wait for its commands could deadlock on */
    struct device_diff *diffs;
    size_t admitted; /* see order.c */
    bool is_tangled;
};

struct queue {
    struct object object;
    struct context *context;
    struct device *device;
    cl_command_queue_properties properties; /* as the app sees them */
    bool hides_profiling;                   /* it profiles, although the app did not ask */
    struct clc_buffer property_list;        /* as the app gave it */
    atomic_bool is_default;                 /* the default device-side queue */
    atomic_bool busy;                       /* it may have unfinished commands */
    /* Locked. */
    struct queue *prev, *next;
    bool closed;             /* the app has released it */
    struct pending *pending; /* see pending.h */
    size_t pending_count;
    bool harvesting;
    struct place *held, *held_barrier; /* see order.c */
    bool may_be_held;
};

/* Both adopt a handle that the driver has accepted but that was made before capture began, as in
 * the parent of a forked child. NULL: out of memory. */
struct context *context_of(cl_context handle);
struct queue *queue_of(cl_command_queue handle);

/* Once the app has released the context and all its queues, lets go of what keeps it alive. */
void context_wind_down(struct context *context);
/* Visits the queues that the app still holds. The lock is not held during a visit. */
void context_visit_queues(struct context *context, void (*visit)(struct queue *, void *),
                          void *argument);
/* Something of ours waits for a command, which must not lie in its queue until the app flushes. */
void context_flush(struct context *context);
/* The id of the device's default device-side queue, or 0. */
uint64_t context_default_queue(struct context *context, const struct device *device);

static inline bool queue_in_order(const struct queue *queue)
{
    return !(queue->properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
}

#endif
