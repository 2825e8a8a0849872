/* Device times, read from the app's signal events or from ours. */
#include "capture/level_zero/state.h"

#include "capture/intercept/guest.h"

#include <stdlib.h>
#include <utlist.h>

enum {
    BLOCK_SIZE = 64
};

struct ze_timer {
    ze_event_handle_t event;
    struct block *block; /* NULL for an event of the app's */
    bool pending, signalled, given_back;
    /* An event that the app resets on the device shows its previous times until then. */
    uint64_t previous_start;
    const struct ze_device *device;
    enum clc_kind kind;
    struct clc_command command;
    struct ze_moment moment;
    struct ze_timer *prev, *next; /* among the pending ones */
};

/* One pool of our events. Its context is NULL once that is destroyed. */
struct block {
    ze_context_handle_t context;
    ze_event_pool_handle_t pool;
    uint64_t taken;
    struct ze_timer timers[BLOCK_SIZE];
    struct block *next;
};

static struct block *blocks;
static struct ze_timer *pending;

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

void ze_timers_pool_created(const struct ze_call *call)
{
    const uint32_t needed = ZE_EVENT_POOL_FLAG_HOST_VISIBLE | ZE_EVENT_POOL_FLAG_KERNEL_TIMESTAMP;
    if ((call->pool.flags & needed) == needed)
        ze_object_attach(*ZE_ARGS(call, zeEventPoolCreate)->phEventPool, ZE_KIND_TIMED_POOL, 1);
}

void ze_timers_event_created(const struct ze_call *call)
{
    const struct zeEventCreate_args *arguments = ZE_ARGS(call, zeEventCreate);
    if (!ze_object_state(arguments->hEventPool, ZE_KIND_TIMED_POOL))
        return;
    struct ze_timer *timer =
        ze_object_attach(*arguments->phEvent, ZE_KIND_TIMED_EVENT, sizeof(*timer));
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
    if (!block || ze_loader.zeEventPoolCreate(context, &pool, 0, NULL, &block->pool)) {
        free(block);
        return NULL;
    }
    block->context = context;
    LL_PREPEND(blocks, block);
    return block;
}

struct ze_timer *ze_timer_take(ze_context_handle_t context)
{
    struct block *block = block_with_room(context);
    if (!block)
        return NULL;
    const ze_event_desc_t event = {.stype = ZE_STRUCTURE_TYPE_EVENT_DESC,
                                   .index = (uint32_t)__builtin_ctzll(~block->taken),
                                   .signal = ZE_EVENT_SCOPE_FLAG_HOST};
    struct ze_timer *timer = &block->timers[event.index];
    if (!timer->event && ze_loader.zeEventCreate(block->pool, &event, &timer->event)) {
        timer->event = NULL;
        return NULL;
    }
    timer->block = block;
    timer->given_back = false;
    block->taken |= (uint64_t)1 << event.index;
    return timer;
}

ze_event_handle_t ze_timer_event(const struct ze_timer *timer)
{
    return timer->event;
}

static void stop(struct ze_timer *timer)
{
    if (timer->pending)
        DL_DELETE(pending, timer);
    timer->pending = false;
    if (timer->block && timer->signalled && timer->event)
        ze_loader.zeEventHostReset(timer->event);
    timer->signalled = false;
    if (timer->block && timer->given_back)
        timer->block->taken &= ~((uint64_t)1 << (timer - timer->block->timers));
}

void ze_timer_give_back(struct ze_timer *timer)
{
    if (!timer)
        return;
    timer->given_back = true;
    if (!timer->pending)
        stop(timer);
}

struct ze_moment ze_moment_now(const struct ze_device *device)
{
    struct ze_moment moment = {.host_ns = recorder_now()};
    uint64_t host;
    moment.has_ticks = ze_loader.zeDeviceGetGlobalTimestamps(device->handle, &host,
                                                             &moment.ticks) == ZE_RESULT_SUCCESS;
    moment.host_span_ns = recorder_now() - moment.host_ns;
    return moment;
}

void ze_timer_start(struct ze_timer *timer, const struct ze_device *device, enum clc_kind kind,
                    const struct clc_command *command, const struct ze_moment *moment)
{
    if (!timer->event)
        return;
    if (!timer->pending)
        DL_APPEND(pending, timer);
    timer->pending = timer->signalled = true;
    timer->device = device;
    timer->kind = kind;
    timer->command = *command;
    timer->moment = *moment;
}

/* A kernel's timestamps have fewer bits than the device's clock, so they count from the moment. */
static void set_times(struct ze_timer *timer, const ze_kernel_timestamp_data_t *ticks)
{
    const struct ze_device *device = timer->device;
    struct clc_command *command = &timer->command;
    uint64_t queued = timer->moment.has_ticks ? timer->moment.ticks : ticks->kernelStart;
    uint64_t wait = (ticks->kernelStart - queued) & device->tick_mask;
    uint64_t run = (ticks->kernelEnd - ticks->kernelStart) & device->tick_mask;
    command->timed = device->ns_per_tick > 0;
    command->queued_ns = command->submit_ns = (uint64_t)((double)queued * device->ns_per_tick);
    command->start_ns = command->queued_ns + (uint64_t)((double)wait * device->ns_per_tick);
    command->end_ns = command->start_ns + (uint64_t)((double)run * device->ns_per_tick);
}

static bool finish(struct ze_timer *timer)
{
    ze_kernel_timestamp_result_t times;
    if (ze_loader.zeEventQueryStatus(timer->event) != ZE_RESULT_SUCCESS)
        return false;
    if (ze_loader.zeEventQueryKernelTimestamp(timer->event, &times) == ZE_RESULT_SUCCESS) {
        if (!timer->block && timer->previous_start == times.global.kernelStart)
            return false;
        timer->previous_start = times.global.kernelStart;
        set_times(timer, &times.global);
    }
    timer->command.host_ns = timer->moment.host_ns;
    timer->command.host_span_ns = timer->moment.host_span_ns;
    recorder_write(timer->kind, &timer->command);
    stop(timer);
    return true;
}

void ze_timer_settle(struct ze_timer *timer)
{
    if (timer && timer->pending && !finish(timer))
        stop(timer);
}

void ze_timers_collect(bool all)
{
    struct ze_timer *timer, *next;
    DL_FOREACH_SAFE (pending, timer, next)
        if (!finish(timer) && !all)
            return;
}

void ze_timers_drop_context(ze_context_handle_t context)
{
    struct block *block, *next;
    ze_timers_collect(true);
    LL_FOREACH_SAFE (blocks, block, next) {
        if (!context || block->context != context)
            continue;
        for (struct ze_timer *timer = block->timers; timer < block->timers + BLOCK_SIZE; timer++) {
            if (timer->event)
                ze_loader.zeEventDestroy(timer->event);
            timer->event = NULL;
            stop(timer);
        }
        ze_loader.zeEventPoolDestroy(block->pool);
        block->context = NULL;
        /* A command list that outlives its context still points into the block. */
        if (block->taken)
            continue;
        LL_DELETE(blocks, block);
        free(block);
    }
}
