/* The path of a call of any API, from an entry point to the driver. Any thread may call these. */
#ifndef CLC_CAPTURE_CALLS_CALL_H
#define CLC_CAPTURE_CALLS_CALL_H

#include "capture/core/object.h"
#include "capture/core/thread.h"
#include "include/clcapture/tracer.h"

typedef void (*any_function)(void);

/* A call on its way to the driver, after its entry was recorded. */
struct api_call {
    const struct clc_api_function *function;
    any_function real;
    uint64_t id;
    /* A copy of the app's arguments, which a hook may change before it forwards the call. */
    uint64_t slots[CLC_API_MAX_PARAMETERS];
    uint64_t result;       /* what the app gets back */
    int32_t status;        /* the result, or what went to the error code; 0 is success */
    struct thread *thread; /* that makes it; may be NULL */
};

/* The arguments by name and type: ARGS(call, function)->size. */
#define ARGS(call, name) ((struct name##_args *)(void *)(call)->slots)

/* Records the call, and passes it through the backend's hook to `real`. Returns what the app gets.
 */
uint64_t intercept(const struct backend *backend, const struct clc_api_function *function,
                   any_function real, const uint64_t *slots);
/* For a hook: calls the driver with `slots`, and sets `result` and `status`. */
void call_forward(struct api_call *call);

/* What lasts from a call's entry to its return. */
struct call_frame {
    const struct backend *backend;
    const uint64_t *slots; /* as the app gave them */
    uint64_t written;      /* how much of an output was filled, where the app did not ask */
    uint32_t entered;      /* the rest is the observer's */
    struct clcapture_call shown;
    uint64_t carried[CLCAPTURE_MAX_TRACERS];
};

/* The two halves of intercept(), for an API that reports its calls. The first needs the call's
 * function and the frame's first three members, and the thread must be INTERCEPT_INSIDE. */
void call_enter(struct api_call *call, struct call_frame *frame);
void call_return(const struct api_call *call, struct call_frame *frame);

/* The upper folders register here. Each may be NULL. */
extern struct call_observers {
    void (*_Atomic before)(struct call_frame *frame, const struct api_call *call);
    void (*after)(struct call_frame *frame, const struct api_call *call); /* if `entered` */
    void (*makes)(uint64_t call);    /* it is about to make an object or a command */
    void (*_Atomic next_call)(void); /* called once, and then forgotten */
} call_observers;

/* Returns the previous state, which the caller restores. */
enum intercept_caller intercept_set_caller(enum intercept_caller caller);
/* Whether such a caller's call is to be recorded. If so, the recording has started. */
bool intercept_records(enum intercept_caller caller, enum clc_domain domain);

/* Whether this thread is inside a callback from the driver, where it must not wait for it. */
bool call_in_callback(void);
/* Brackets, with 1 and -1, a callback that the driver makes on a thread of its own. */
void call_count_callback(int step);

/* The slot of the parameter with this name, or NULL: for a hook that serves several functions. */
uint64_t *call_slot(struct api_call *call, const char *name);

static inline void *as_pointer(uint64_t slot)
{
    return (void *)(uintptr_t)slot; /* NOLINT(performance-no-int-to-ptr) */
}

static inline uint64_t as_slot(const void *pointer)
{
    return (uintptr_t)pointer;
}

/* 0 or NULL where the function has no such parameter. */
static inline uint64_t call_number(struct api_call *call, const char *name)
{
    const uint64_t *slot = call_slot(call, name);
    return slot ? *slot : 0;
}

static inline void *call_pointer(struct api_call *call, const char *name)
{
    return as_pointer(call_number(call, name));
}

/* Changes the outcome of a function that returns its status. */
static inline void call_set_status(struct api_call *call, int32_t status)
{
    call->status = status;
    call->result = (uint64_t)(int64_t)status;
}

#endif
