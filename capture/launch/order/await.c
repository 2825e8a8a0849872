#include "capture/launch/order/await.h"

#include "base/monotonic.h"
#include "capture/memory/turn.h"

#include <sched.h>
#include <utlist.h>

/* A GPU's driver may call back late or only when asked, and its own waits spin. On a CPU that would
 * take a core from the kernel. */
enum {
    SPIN_NS = 2000000,
    GPU_POLL_NS = 100000,
    CPU_POLL_NS = 5000000
};

struct sleeper {
    struct sleeper *next;
    uint64_t number; /* for the callback, which may come after the wait */
    bool ended;
    pthread_cond_t wake;
};

static PER_PROCESS pthread_mutex_t lock;
static PER_PROCESS struct sleeper *sleepers;
static uint64_t numbers;

static void wake(struct fence *event, int status, void *number)
{
    (void)event, (void)status;
    struct sleeper *sleeper;
    pthread_mutex_lock(&lock);
    LL_SEARCH_SCALAR(sleepers, sleeper, number, as_slot(number));
    if (sleeper) {
        sleeper->ended = true;
        pthread_cond_signal(&sleeper->wake);
    }
    pthread_mutex_unlock(&lock);
}

static bool sleep_until_ended(const struct backend *backend, struct fence *event, uint64_t poll_ns,
                              uint64_t deadline)
{
    struct sleeper sleeper = {.wake = PTHREAD_COND_INITIALIZER};
    pthread_mutex_lock(&lock);
    sleeper.number = ++numbers;
    LL_PREPEND(sleepers, &sleeper);
    pthread_mutex_unlock(&lock);
    if (backend->notify)
        backend->notify(event, wake, as_pointer(sleeper.number));
    bool ended = false;
    for (uint64_t now = recorder_now(); !ended && now < deadline; now = recorder_now()) {
        struct timespec until = clc_timespec_of(now + poll_ns);
        pthread_mutex_lock(&lock);
        if (!sleeper.ended)
            pthread_cond_clockwait(&sleeper.wake, &lock, CLOCK_MONOTONIC, &until);
        ended = sleeper.ended;
        pthread_mutex_unlock(&lock);
        ended = ended || backend->status(event) <= FENCE_PASSED;
    }
    pthread_mutex_lock(&lock);
    LL_DELETE(sleepers, &sleeper);
    pthread_mutex_unlock(&lock);
    pthread_cond_destroy(&sleeper.wake);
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
