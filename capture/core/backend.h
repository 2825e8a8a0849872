/* What the engine asks of an API. It names no vendor's type: a backend's handles are its own.
 * Any thread may call a backend, without the state lock. */
#ifndef CLC_CAPTURE_CORE_BACKEND_H
#define CLC_CAPTURE_CORE_BACKEND_H

#include "format/api/description.h"

struct allocation;
struct api_call;
struct chain;
struct context;
struct device;
struct digester;
struct launch;
struct queue;
struct sweep;
struct sweeper;
struct view;

/* A point in a queue's work, which the backend makes and counts the references to. */
struct fence;

struct wait_list {
    uint32_t count;
    struct fence *const *fences;
};

/* A status is 0 for success and negative for a failure. A fence's is positive until it is passed.
 */
enum {
    FENCE_PASSED = 0,
    FENCE_LOST = INT32_MIN, /* nothing will tell whether its command ends, so that gets no record */
    STATUS_REFUSED = -6     /* what the engine says of work that it could not ask for */
};

/* The hand-written side of a function that changes tracked state. It forwards the call once. */
typedef void hook(struct api_call *call);
typedef void fence_callback(struct fence *fence, int status, void *argument);

/* Entries marked "may" can be NULL. A backend whose launches are only listed needs none. */
struct backend {
    enum clc_domain domain;

    /* Calls. `makes` is set for a function that makes an object or a command. Asked once for each.
     */
    hook *(*hook_of)(const struct clc_api_function *function, bool *makes);
    bool counts_references; /* its hooks publish every object; else any handle that a call gives is
                               one */
    const char *(*status_name)(int status);

    /* Describe a launch. The first may add what is safe to read once the driver has accepted the
     * call. The second may save the kernel's code, before a launch that is saved. */
    void (*describe)(struct launch *launch, struct api_call *call);
    void (*save_code)(struct launch *launch, uint64_t call);
    /* May: asks the driver what only a launch that is saved must know, and may give it a reason. */
    void (*examine)(struct launch *launch);
    bool allows_any_pointer; /* a kernel needs to declare none that is stored in device memory */

    /* Order work. `submit` forwards an enqueue, and returns a fence that ends with it and has its
     * times, or NULL if the driver refused. A marker follows the wait list and, in a queue that is
     * in order or if `after_all`, every earlier command. */
    struct fence *(*submit)(struct api_call *call, struct queue *queue);
    int (*mark)(struct queue *queue, struct wait_list waits, bool after_all, struct fence **fence);
    void (*flush)(struct queue *queue); /* may */
    int (*finish)(struct queue *queue);
    /* May: has the driver write out what kernels have printed. The queue is idle, and this thread
     * enqueues to it. */
    void (*flush_printed)(struct queue *queue);
    int (*status)(struct fence *fence);
    void (*wait)(struct fence *fence); /* may: for one that has been passed, or is about to be */
    bool (*notify)(struct fence *fence, fence_callback *callback, void *argument); /* may */
    void (*retain)(struct fence *fence);
    void (*release)(struct fence *fence);
    /* May: a gate is a fence that the host opens, for the wait list of a call. Without gates, a
     * launch is saved only if its enqueue can wait for it. */
    struct fence *(*gate_new)(struct context *context);
    void (*gate_open)(struct fence *gate);
    uint32_t (*command_type)(
        struct fence *fence); /* for a marker that takes its place; 0: unknown */

    /* Read memory. Each adds commands to the chain, and need not wait for them. `read` packs the
     * view's rows into `to`, which may be `whole_pages` of its own. */
    void (*read)(struct chain *chain, const struct view *view, void *to, bool whole_pages);
    void *(*map)(struct chain *chain, const struct allocation *buffer); /* may */
    void (*unmap)(struct chain *chain, const struct allocation *buffer, void *data);

    /* May: digest it there; see changes.h. `digest` returns when `count` digests are staged. */
    struct digester *(*digester_new)(const struct queue *queue);
    int (*digest)(struct digester *digester, struct queue *queue,
                  const struct allocation *allocation, uint64_t first, size_t count);
    void (*digester_free)(struct digester *digester);

    /* May: sweep it into a ring of `size` bytes; see ring.h. `sweep` enqueues the kernel of sweep.h
     * on these allocations, of which only the last can be an image. `hold` may be NULL: it makes
     * the queue wait until a word of the ring is at least `value`, counting round. */
    struct sweeper *(*sweeper_new)(struct queue *queue, size_t size);
    bool (*can_sweep)(const struct queue *queue, const struct allocation *allocation);
    int (*sweep)(struct sweeper *sweeper, struct queue *queue, const struct sweep *sweep,
                 struct allocation *const *parts);
    int (*hold)(struct sweeper *sweeper, struct queue *queue, const void *word, uint32_t value);
    void (*sweeper_settle)(struct sweeper *sweeper); /* may: at exit, once all have been drained */
    void (*sweeper_free)(struct sweeper *sweeper);

    /* Tell device times, of a fence from `submit` that has been passed: when its command was
     * queued, submitted, started, ended and complete, in nanoseconds. Returns how many of `count`
     * it gave. */
    size_t (*times)(struct fence *fence, uint64_t *times, size_t count);

    /* May, the first two together: tell which command faulted or hangs. `is_running` says whether
     * the device has begun the command of a fence from `submit` and not ended it, also after a
     * fault. It only reads memory, and like `retain` may be called with the state lock.
     * `name_fault` is NULL for a status that is no fault of a kernel's. `after_error` follows each
     * call that fails. */
    bool (*is_running)(const struct fence *fence);
    const char *(*name_fault)(int status);
    void (*after_error)(const struct api_call *call);
};

/* Accepts NULL. */
static inline void gate_open_and_release(const struct backend *backend, struct fence *gate)
{
    if (gate) {
        backend->gate_open(gate);
        backend->release(gate);
    }
}

#endif
