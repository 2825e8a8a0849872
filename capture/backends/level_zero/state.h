/* What is known of the app's Level Zero objects. One lock guards all of it, and the callers of
 * these functions hold it. They run inside the loader's tracing callbacks, where our own calls go
 * straight to the driver. The lock is given up for each such call, so across a function that may
 * make one, only the objects that the app's own call names are sure to last. */
#ifndef CLC_CAPTURE_BACKENDS_LEVEL_ZERO_STATE_H
#define CLC_CAPTURE_BACKENDS_LEVEL_ZERO_STATE_H

#include "capture/launch/launch.h"
#include "generated/level_zero.h"

#define ZE_USED_FUNCTIONS(X)                                                                       \
    X(zeDeviceGetProperties)                                                                       \
    X(zeDeviceGetGlobalTimestamps)                                                                 \
    X(zeEventPoolCreate)                                                                           \
    X(zeEventPoolDestroy)                                                                          \
    X(zeEventCreate)                                                                               \
    X(zeEventDestroy)                                                                              \
    X(zeEventHostReset)                                                                            \
    X(zeEventQueryStatus)                                                                          \
    X(zeEventQueryKernelTimestamp)                                                                 \
    X(zeKernelGetProperties)                                                                       \
    X(zeModuleBuildLogGetString)

#define ZE_POINTER(name) __typeof__(name) *name; // NOLINT(bugprone-macro-parentheses)
extern struct ze_loader {
    ZE_USED_FUNCTIONS(ZE_POINTER)
} ze_loader;

extern pthread_mutex_t ze_lock;
extern const struct backend ze_backend;

static inline ze_result_t ze_relock(ze_result_t result)
{
    pthread_mutex_lock(&ze_lock);
    return result;
}

/* Calls the driver without the lock, and gives its result. */
#define ZE_DRIVER(name, ...)                                                                       \
    (pthread_mutex_unlock(&ze_lock), ze_relock(ze_loader.name(__VA_ARGS__)))

/* When a command was handed to the driver, on the host's clock and on the device's. */
struct ze_moment {
    uint64_t host_ns, host_span_ns, ticks;
    bool has_ticks;
};

struct ze_call {
    struct api_call is;
    void *const *places; /* where the loader keeps each argument, so that it can be replaced */
    ze_event_pool_desc_t pool; /* replaces the app's description of a pool */
    struct ze_timer *timer;    /* ours, which replaces the signal event that the app left out */
    struct ze_moment moment;
    bool has_returned;
};

typedef void ze_hook(struct ze_call *call);

#define ZE_ARGS(call, name) ARGS(&(call)->is, name)

static inline void *ze_pointer_in(const struct ze_call *call, int index)
{
    return (void *)(uintptr_t)call->is.slots[index];
}

/* objects.c */

enum ze_kind {
    ZE_KIND_LIST = OBJECT_OWN + (CLC_DOMAIN_LEVEL_ZERO << 8),
    ZE_KIND_KERNEL,
    ZE_KIND_TIMED_POOL,
    ZE_KIND_TIMED_EVENT,
};

struct ze_device {
    struct device device;
    uint64_t tick_mask;
    double ns_per_tick;
};

/* A published object of `size` bytes, or NULL. */
void *ze_object_new(const void *handle, enum ze_kind kind, size_t size, void (*destroy)(void *));

static inline void *ze_object(const void *handle, enum ze_kind kind)
{
    return object_find(handle, (enum object_type)kind);
}

/* One for the process, as all its addresses are. NULL: out of memory. */
struct context *ze_context(void);
/* Writes the device's record on first use. NULL where the driver does not describe it. */
struct ze_device *ze_device_of(ze_device_handle_t handle);

ze_hook ze_memory_add, ze_memory_free;

/* kernels.c */

ze_hook ze_module_created, ze_kernel_created;
/* After a call that sets a kernel's argument, group size or offset, or launches it with its own. */
ze_hook ze_kernel_changed;

/* The launch that the kernel would make now, or NULL. `groups` may be NULL. */
struct launch *ze_kernel_launch(ze_kernel_handle_t handle, const ze_group_count_t *groups,
                                struct queue *queue);

/* timers.c: a timer is an event that gets timestamps, and the command that it is to time. */

ze_hook ze_timers_prepare_pool, ze_timers_pool_created, ze_timers_event_created,
    ze_timers_drop_context;
/* One of ours, whose event it stores, or NULL. */
struct ze_timer *ze_timer_take(ze_context_handle_t context, ze_event_handle_t *signal);
/* It becomes free once its command has finished. Accepts NULL. */
void ze_timer_give_back(struct ze_timer *timer);

/* Before its event is reused, reset or destroyed: takes the times if its command has finished, and
 * otherwise gives up on it. Accepts NULL. */
void ze_timer_settle(struct ze_timer *timer);
/* Hands the engine a command that has been submitted, to be recorded when it has finished. */
void ze_timer_start(struct ze_timer *timer, struct ze_call *call, struct enqueued *enqueued);
struct ze_moment ze_moment_now(const struct ze_device *device);
/* Records the commands that have finished. */
ze_hook ze_timers_collect;

/* commands.c */

ze_hook ze_queue_or_list_created, ze_list_empty, ze_list_before_append, ze_list_after_append;
/* Before the call, frees the commands' events for another run. After it, submits the commands. */
ze_hook ze_queue_execute;

/* track.c */

/* The app uses a function that is not recorded. Needs no lock. */
void ze_note_unknown(const char *name);
ze_hook ze_before, ze_after;

#endif
