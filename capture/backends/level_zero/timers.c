/* Device times, read from the app's signal events or from ours. */
#include "capture/backends/level_zero/state.h"

#include "capture/core/guest.h"

#include <stdlib.h>
#include <utlist.h>

enum {
    BLOCK_SIZE = 64
};

struct ze_timer {
    struct object object; /* only of an event of the app's */

    ze_event_handle_t event;
    struct block *block; /* NULL for an event of the app's */
    struct fence *run;   /* of the command that it is timing, or NULL */
    bool given_back;
    bool claimed; /* a thread is in the driver with this event, and no other may stop the timer */
    /* An event that the app resets on the device shows its previous times until then. */
    uint64_t previous_start;
};

/* One run of a command. It has the times, so that its timer can be used again. */
struct fence {
    struct ze_timer *timer; /* NULL once `status` is final */
    const struct ze_device *device;
    struct ze_moment moment;
    int status;
    uint64_t times[4];
};

/* One pool of our events. Its context is NULL once that is destroyed. */
struct block {
    ze_context_handle_t context;
    ze_event_pool_handle_t pool;
    uint64_t taken;
    struct ze_timer timers[BLOCK_SIZE];
    struct block *next;
};

static PER_PROCESS struct block *blocks;

static PER_PROCESS pthread_cond_t unclaimed;

/* A pool that is shared with other processes or has extensions is left as the app asked for it. */
void ze_timers_prepare_pool(struct ze_call *call)
{
    const ze_event_pool_desc_t *asked = ZE_ARGS(call, zeEventPoolCreate)->desc;
    call->pool = (ze_event_pool_desc_t){0};
    if (!guest_readable(asked, sizeof(*asked)))
        return;
    call->pool = *asked;
    if (asked->pNext || asked->flags != ZE_EVENT_POOL_FLAG_HOST_VISIBLE)
        return;
    call->pool.flags |= ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP;
    *(const ze_event_pool_desc_t **)call->places[1] = &call->pool;
}

void ze_timers_pool_created(struct ze_call *call)
{
    const uint32_t needed = ZE_EVENT_POOL_FLAG_HOST_VISIBLE | ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP;
    if ((call->pool.flags & needed) == needed)
        ze_object_new(*ZE_ARGS(call, zeEventPoolCreate)->phEventPool, ZE_KIND_TIMED_POOL,
                      sizeof(struct object), NULL);
}

void ze_timers_event_created(struct ze_call *call)
{
    const struct zeEventCreate_args *arguments = ZE_ARGS(call, zeEventCreate);
    if (!ze_object(arguments->hEventPool, ZE_KIND_TIMED_POOL))
        return;
    struct ze_timer *timer =
        ze_object_new(*arguments->phEvent, ZE_KIND_TIMED_EVENT, sizeof(*timer), NULL);
    if (timer)
        timer->event = *arguments->phEvent;
}

static struct block *block_with_room(ze_context_handle_t context)
{
    static const ze_event_pool_desc_t pool = {.stype = ZE_STRUCTURE_TYPE_EVENT_POOL_DESC,
                                              .flags = ZE_EVENT_POOL_FLAG_HOST_VISIBLE |
                                                       ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP,
                                              .count = BLOCK_SIZE};
    struct block *block;
    LL_FOREACH (blocks, block)
        if (block->context == context && block->taken != UINT64_MAX)
            return block;
    block = calloc(1, sizeof(*block));
    if (!block || ZE_DRIVER(zeEventPoolCreate, context, &pool, 0, NULL, &block->pool)) {
        free(block);
        return NULL;
    }
    block->context = context;
    LL_PREPEND(blocks, block);
    return block;
}

struct ze_timer *ze_timer_take(ze_context_handle_t context, ze_event_handle_t *signal)
{
    struct block *block = block_with_room(context);
    if (!block)
        return NULL;
    const ze_event_desc_t event = {.stype = ZE_STRUCTURE_TYPE_EVENT_DESC,
                                   .index = (uint32_t)__builtin_ctzll(~block->taken),
                                   .signal = ZE_EVENT_SCOPE_FLAG_HOST};
    struct ze_timer *timer = &block->timers[event.index];
    timer->block = block;
    timer->given_back = false;
    block->taken |= (uint64_t)1 << event.index;
    if (timer->event || !ZE_DRIVER(zeEventCreate, block->pool, &event, &timer->event)) {
        *signal = timer->event;
        return timer;
    }
    timer->event = NULL;
    ze_timer_give_back(timer);
    return NULL;
}

static void free_if_unused(struct ze_timer *timer)
{
    if (timer->block && timer->given_back && !timer->run)
        timer->block->taken &= ~((uint64_t)1 << (timer - timer->block->timers));
}

void ze_timer_give_back(struct ze_timer *timer)
{
    if (!timer)
        return;
    timer->given_back = true;
    free_if_unused(timer);
}

static void claim(struct ze_timer *timer)
{
    while (timer->claimed)
        pthread_cond_wait(&unclaimed, &ze_lock);
    timer->claimed = true;
}

/* Ends a claim, and unless `status` is positive the timing too. */
static void unclaim(struct ze_timer *timer, int status)
{
    if (timer->run && status <= FENCE_PASSED) {
        if (timer->block && timer->event)
            ZE_DRIVER(zeEventHostReset, timer->event);
        timer->run->status = status;
        timer->run->timer = NULL;
        timer->run = NULL;
        free_if_unused(timer);
    }
    timer->claimed = false;
    pthread_cond_broadcast(&unclaimed);
}

struct ze_moment ze_moment_now(const struct ze_device *device)
{
    struct ze_moment moment = {.host_ns = recorder_now()};
    uint64_t host;
    moment.has_ticks = ZE_DRIVER(zeDeviceGetGlobalTimestamps, device->device.object.handle, &host,
                                 &moment.ticks) == ZE_RESULT_SUCCESS;
    moment.host_span_ns = recorder_now() - moment.host_ns;
    return moment;
}

/* A kernel's timestamps have fewer bits than the device's clock, so they count from the moment. */
static void set_times(struct fence *run, const ze_kernel_timestamp_data_t *ticks)
{
    const struct ze_device *device = run->device;
    uint64_t queued = run->moment.has_ticks ? run->moment.ticks : ticks->kernelStart;
    uint64_t wait = (ticks->kernelStart - queued) & device->tick_mask;
    uint64_t took = (ticks->kernelEnd - ticks->kernelStart) & device->tick_mask;
    run->times[0] = run->times[1] = (uint64_t)((double)queued * device->ns_per_tick);
    run->times[2] = run->times[0] + (uint64_t)((double)wait * device->ns_per_tick);
    run->times[3] = run->times[2] + (uint64_t)((double)took * device->ns_per_tick);
}

/* For a claimed timer. */
static bool has_finished(struct ze_timer *timer)
{
    ze_kernel_timestamp_result_t times;
    if (!timer->run || ZE_DRIVER(zeEventQueryStatus, timer->event))
        return false;
    if (ZE_DRIVER(zeEventQueryKernelTimestamp, timer->event, &times) == ZE_RESULT_SUCCESS) {
        if (!timer->block && timer->previous_start == times.global.kernelStart)
            return false;
        timer->previous_start = times.global.kernelStart;
        set_times(timer->run, &times.global);
    }
    return true;
}

void ze_timer_settle(struct ze_timer *timer)
{
    if (!timer || !timer->run)
        return;
    claim(timer);
    unclaim(timer, has_finished(timer) ? FENCE_PASSED : FENCE_LOST);
}

/* The engine calls these three, without our lock. */
static int status_of(struct fence *run)
{
    pthread_mutex_lock(&ze_lock);
    while (run->timer && run->timer->claimed)
        pthread_cond_wait(&unclaimed, &ze_lock);
    if (run->timer) {
        claim(run->timer);
        unclaim(run->timer, has_finished(run->timer) ? FENCE_PASSED : run->status);
    }
    int status = run->status;
    pthread_mutex_unlock(&ze_lock);
    return status;
}

static size_t times_of(struct fence *run, uint64_t *times, size_t count)
{
    memcpy(times, run->times, sizeof run->times);
    return count;
}

static void release(struct fence *run)
{
    if (!run->timer)
        free(run);
}

const struct backend ze_backend = {
    .domain = CLC_DOMAIN_LEVEL_ZERO, .status = status_of, .release = release, .times = times_of};

void ze_timer_start(struct ze_timer *timer, struct ze_call *call, struct enqueued *enqueued)
{
    struct fence *run = enqueued->event = timer->event ? track_alloc(1, sizeof *run) : NULL;
    if (!run)
        return;
    *run = (struct fence){timer, (struct ze_device *)enqueued->queue->device, call->moment,
                          .status = 1};
    claim(timer);
    if (timer->run)
        *timer->run = (struct fence){.status = FENCE_LOST};
    timer->run = run;
    unclaim(timer, run->status);
    enqueued->command.host_ns = call->moment.host_ns;
    enqueued->command.host_span_ns = call->moment.host_span_ns;
    pthread_mutex_unlock(&ze_lock);
    pending_add(&call->is, enqueued);
    pthread_mutex_lock(&ze_lock);
}

void ze_timers_collect(struct ze_call *call)
{
    (void)call;
    struct context *context = ze_context();
    pthread_mutex_unlock(&ze_lock);
    if (context)
        pending_harvest_context(context);
    pthread_mutex_lock(&ze_lock);
}

static void drop_block(struct block *block)
{
    block->context = NULL;
    for (struct ze_timer *timer = block->timers; timer < block->timers + BLOCK_SIZE; timer++) {
        claim(timer);
        if (timer->event)
            ZE_DRIVER(zeEventDestroy, timer->event);
        timer->event = NULL;
        unclaim(timer, FENCE_LOST);
    }
    ZE_DRIVER(zeEventPoolDestroy, block->pool);
    /* A command list that outlives its context still points into the block. */
    if (block->taken)
        return;
    LL_DELETE(blocks, block);
    free(block);
}

void ze_timers_drop_context(struct ze_call *call)
{
    ze_context_handle_t context = ze_pointer_in(call, 0);
    ze_timers_collect(call);
    while (context) {
        struct block *block;
        LL_SEARCH_SCALAR(blocks, block, context, context);
        if (!block)
            break;
        drop_block(block);
    }
    object_remove(context);
}
