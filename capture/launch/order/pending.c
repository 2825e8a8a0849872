#include "capture/launch/order/pending.h"

#include "capture/launch/order/trouble.h"
#include "capture/launch/order/watcher.h"
#include "capture/memory/ring.h"
#include "capture/memory/turn.h"

#include <stdlib.h>
#include <utlist.h>

/* An app that never waits is harvested every so many commands, which bounds the list. */
enum {
    HARVEST_INTERVAL = 64,
    MAX_LOOKED_AT = 256,
    MAX_LEFT_TO_WATCHER = 1 << 16,
    /* An app that enqueues so many commands in so long does little else. */
    BURST_SIZE = 100,
    BURST_NS = 5000000,
    MAX_SPARE = 1024
};

/* Locked. */
static PER_PROCESS struct enqueued *spares;
static PER_PROCESS size_t spare_count;

void pending_record(const struct queue *queue, struct fence *event, int status,
                    struct clc_command *command)
{
    uint64_t times[4];
    command->status = status;
    command->timed = status == FENCE_PASSED && queue->backend->times(event, times, 4) == 4 &&
                     times[2] && times[3] >= times[2];
    if (command->timed) {
        command->queued_ns = times[0];
        command->submit_ns = times[1];
        command->start_ns = times[2];
        command->end_ns = times[3];
    }
    if (status < 0)
        trouble_note_failure(queue->backend, event, command);
    recorder_command(command);
}

static void count(const struct enqueued *enqueued, int step)
{
    struct context *context = enqueued->queue->context;
    enum clc_command_kind kind = enqueued->command.kind;
    if (kind == CLC_COMMAND_KERNEL || kind == CLC_COMMAND_OTHER)
        context->running += (unsigned)step;
    if (!enqueued->spares_host)
        context->unfinished += (unsigned)step;
}

static void finish(struct enqueued *pending, int status)
{
    if (status != FENCE_LOST)
        pending_record(pending->queue, pending->event, status, &pending->command);
    ring_note_end(pending->queue, pending->sweep, status);
    count(pending, -1);
    order_leave(pending->ticket);
}

static struct enqueued *take_list(struct queue *queue)
{
    state_lock();
    while (queue->harvesting && !call_in_callback())
        state_wait();
    struct enqueued *list = queue->harvesting ? NULL : queue->pending;
    if (list) {
        queue->pending = NULL;
        queue->harvesting = true;
    }
    state_unlock();
    return list;
}

/* `spent` has the structs of the finished, unless others own them. */
static void put_back(struct queue *queue, struct enqueued *list, struct enqueued *spent,
                     size_t finished)
{
    struct enqueued *next;
    state_lock();
    if (spent && spare_count + finished <= MAX_SPARE) {
        DL_CONCAT(spent, spares);
        spares = spent;
        spare_count += finished;
        spent = NULL;
    }
    DL_CONCAT(list, queue->pending);
    queue->pending = list;
    queue->pending_count -= finished;
    queue->harvesting = false;
    queue_list(queue, QUEUES_PENDING, list != NULL);
    state_changed();
    state_unlock();
    DL_FOREACH_SAFE (spent, list, next)
        free(list);
}

static void harvest_up_to(struct queue *queue, size_t most)
{
    struct enqueued *list = take_list(queue), *pending, *next, *spent = NULL;
    if (!list)
        return;
    size_t finished = 0, passed = 0;
    DL_FOREACH_SAFE (list, pending, next) {
        if (finished == most)
            break;
        int status = queue->backend->status(pending->event);
        if (status <= FENCE_PASSED) {
            DL_DELETE(list, pending);
            finish(pending, status);
            queue->backend->release(pending->event);
            DL_PREPEND(spent, pending);
            finished++;
        } else if (queue->in_order || ++passed == MAX_LOOKED_AT) {
            break;
        }
    }
    put_back(queue, list, spent, finished);
}

static void harvest(struct queue *queue, void *unused)
{
    (void)unused;
    harvest_up_to(queue, SIZE_MAX);
}

void pending_harvest_context(struct context *context)
{
    context_visit_queues(context, QUEUES_PENDING, harvest, NULL);
    ring_settle(context);
}

static void harvest_aside(struct fence *none, int status, void *argument)
{
    (void)none, (void)status;
    struct queue *queue = argument;
    queue->harvest_is_due = false;
    harvest(queue, NULL);
    object_drop(queue);
}

/* NVIDIA's OpenCL takes half as long to tell a command's times as to enqueue it, and locks the
 * app out meanwhile. Once the queue is idle it takes a sixth of that. */
static void harvest_after_burst(struct fence *none, int status, void *argument)
{
    struct queue *queue = argument;
    state_lock();
    bool goes_on = queue->pending_count >= queue->looked_count + BURST_SIZE;
    queue->looked_count = queue->pending_count;
    state_unlock();
    if (!goes_on || !watcher_call_later(BURST_NS, harvest_after_burst, queue))
        harvest_aside(none, status, queue);
}

/* Asking is cheap where the device writes its progress to the host's memory. */
static bool leave_to_watcher(struct queue *queue, size_t count)
{
    if (queue->backend->is_running)
        return watcher_call_back(queue->backend, NULL, harvest_aside, queue);
    state_lock();
    queue->looked_count = count;
    state_unlock();
    return watcher_call_later(BURST_NS, harvest_after_burst, queue);
}

/* On a CPU, another thread would take a core from the kernels. */
static void harvest_soon(struct queue *queue, size_t count)
{
    if (queue->device->is_cpu || !queue->backend->submit)
        harvest(queue, NULL);
    else if (count > MAX_LEFT_TO_WATCHER)
        harvest_up_to(queue, (size_t)2 * HARVEST_INTERVAL);
    else if (!atomic_exchange(&queue->harvest_is_due, true) &&
             !leave_to_watcher(object_hold(queue), count))
        harvest_aside(NULL, FENCE_PASSED, queue);
}

/* With the lock. */
static struct enqueued *take_spare(void)
{
    struct enqueued *spare = spares;
    if (!spare)
        return malloc(sizeof *spare);
    DL_DELETE(spares, spare);
    spare_count--;
    return spare;
}

void pending_add(struct api_call *call, const struct enqueued *enqueued)
{
    struct queue *queue = enqueued->queue;
    order_enqueued(enqueued->ticket, call, enqueued->event);
    if (queue->backend->is_running)
        trouble_watch(queue->context);
    state_lock();
    struct enqueued *pending = take_spare();
    if (!pending) {
        state_unlock();
        recorder_fail(clc_no_memory());
        order_leave(enqueued->ticket);
        queue->backend->release(enqueued->event);
        return;
    }
    *pending = *enqueued;
    count(enqueued, 1);
    DL_APPEND(queue->pending, pending);
    queue_list(queue, QUEUES_PENDING, true);
    size_t count = ++queue->pending_count;
    bool due = count % HARVEST_INTERVAL == 0 && (!queue->harvesting || count > MAX_LEFT_TO_WATCHER);
    state_unlock();
    if (due)
        harvest_soon(queue, count);
}

/* NVIDIA's queue counts as idle only if its last command had an event, which a sweep has not. */
void pending_prepare_finish(struct queue *queue)
{
    struct fence *marker;
    state_lock();
    bool is_worth = !queue->device->is_cpu && queue->pending_count >= BURST_SIZE &&
                    queue->pending && queue->pending->prev->sweep;
    state_unlock();
    if (is_worth && queue->backend->mark(queue, (struct wait_list){0}, true, &marker) == 0)
        queue->backend->release(marker);
}

static void finish_orphan(struct fence *event, int status, void *argument)
{
    (void)event;
    enum intercept_caller caller = intercept_set_caller(INTERCEPT_INSIDE);
    struct enqueued *pending = argument;
    finish(pending, status);
    turn_remove_obstacle(pending->queue->context);
    object_drop(pending->queue);
    free(pending);
    intercept_set_caller(caller);
}

void pending_hand_over(struct queue *queue)
{
    ring_finish(queue->context, queue);
    harvest(queue, NULL);
    struct enqueued *list = take_list(queue), *pending, *next;
    if (!list)
        return;
    size_t handed = 0;
    DL_FOREACH_SAFE (list, pending, next) {
        struct fence *event = pending->event;
        /* No snapshot can wait for a queue that is gone. */
        object_hold(queue);
        turn_add_obstacle(queue->context);
        if (queue->backend->notify
                ? !queue->backend->notify(event, finish_orphan, pending)
                : !watcher_call_back(queue->backend, event, finish_orphan, pending))
            finish_orphan(event, FENCE_LOST, pending);
        queue->backend->release(event);
        handed++;
    }
    put_back(queue, NULL, NULL, handed);
}

static void hand_over(struct queue *queue, void *unused)
{
    (void)unused;
    pending_hand_over(queue);
}

void pending_hand_over_context(struct context *context)
{
    context_visit_queues(context, QUEUES_PENDING, hand_over, NULL);
}

int pending_holds(struct queue *queue, struct fence *event)
{
    struct enqueued *pending;
    state_lock();
    DL_SEARCH_SCALAR(queue->pending, pending, event, event);
    int references = pending ? 1 + order_holds_end(pending->ticket) : 0;
    state_unlock();
    return references;
}
