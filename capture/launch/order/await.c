#include "capture/launch/order/await.h"

#include "base/monotonic.h"
#include "capture/memory/turn.h"

#include <sched.h>

/* A GPU's driver may call back late or only when asked, and its own waits spin. On a CPU that would
 * take a core from the kernel. */
enum {
    SPIN_NS = 2000000,
    GPU_POLL_NS = 100000,
    CPU_POLL_NS = 5000000,
    BELLS = 16
};

/* A callback may come after its wait, so it only leaves the wait's number here. */
static PER_PROCESS struct bell {
    pthread_mutex_t lock;
    pthread_cond_t rung;
    uint64_t number;
} bells[BELLS];
static _Atomic uint64_t numbers;

static void ring(struct fence *event, int status, void *number)
{
    (void)event, (void)status;
    struct bell *bell = &bells[as_slot(number) % BELLS];
    pthread_mutex_lock(&bell->lock);
    bell->number = as_slot(number);
    pthread_cond_broadcast(&bell->rung);
    pthread_mutex_unlock(&bell->lock);
}

static bool sleep_until_ended(const struct backend *backend, struct fence *event, uint64_t poll_ns,
                              uint64_t deadline)
{
    uint64_t number = ++numbers;
    struct bell *bell = &bells[number % BELLS];
    if (backend->notify)
        backend->notify(event, ring, as_pointer(number));
    bool ended = false;
    for (uint64_t now = recorder_now(); !ended && now < deadline; now = recorder_now()) {
        struct timespec until = clc_timespec_of(now + poll_ns);
        pthread_mutex_lock(&bell->lock);
        if (bell->number != number)
            pthread_cond_clockwait(&bell->rung, &bell->lock, CLOCK_MONOTONIC, &until);
        ended = bell->number == number;
        pthread_mutex_unlock(&bell->lock);
        ended = ended || backend->status(event) <= FENCE_PASSED;
    }
    return ended;
}

bool await_command(struct queue *queue, struct fence *event)
{
    const struct backend *backend = queue->backend;
    const struct device *device = queue->device;
    uint64_t start = recorder_now();
    queue_flush(queue);
    bool ended = device->runs_in_call || backend->status(event) <= FENCE_PASSED;
    for (; !ended && !device->is_cpu && recorder_now() < start + SPIN_NS; sched_yield())
        ended = backend->status(event) <= FENCE_PASSED;
    if (!ended && !sleep_until_ended(backend, event,
                                     device->is_cpu && backend->notify ? CPU_POLL_NS : GPU_POLL_NS,
                                     start + PATIENCE_NS))
        return false;
    /* A callback may come a moment before the status changes. */
    if (backend->wait)
        backend->wait(event);
    return true;
}
