#include "capture/backends/opencl/commands/pending.h"

#include "capture/backends/opencl/commands/turn.h"
#include "capture/backends/opencl/objects/event.h"
#include "capture/intercept/intercept.h"

#include <stdlib.h>
#include <utlist.h>

/* An app that never waits is harvested every so many commands, which bounds the list. */
enum {
    HARVEST_INTERVAL = 64,
    MAX_LOOKED_AT = 256
};

struct pending {
    struct pending *prev, *next;
    struct enqueued is; /* its queue is held once it is left to a callback */
};

void pending_record(cl_event event, cl_int status, struct clc_command *command)
{
    cl_ulong times[4];
    command->status = status;
    command->timed = status == CL_COMPLETE && event_read_times(event, times, 4) == 4 && times[2] &&
                     times[3] >= times[2];
    if (command->timed) {
        command->queued_ns = times[0];
        command->submit_ns = times[1];
        command->start_ns = times[2];
        command->end_ns = times[3];
    }
    recorder_write(command->kind == CLC_COMMAND_KERNEL ? CLC_RECORD_EXECUTION : CLC_RECORD_COMMAND,
                   command);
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

static void finish(struct pending *pending, cl_int status)
{
    pending_record(pending->is.event, status, &pending->is.command);
    count(&pending->is, -1);
    order_leave(pending->is.place);
    driver.clReleaseEvent(pending->is.event);
    free(pending);
}

static struct pending *take_list(struct queue *queue)
{
    state_lock();
    while (queue->harvesting && !track_in_callback())
        state_wait();
    struct pending *list = queue->harvesting ? NULL : queue->pending;
    if (list) {
        queue->pending = NULL;
        queue->harvesting = true;
    }
    state_unlock();
    return list;
}

static void put_back(struct queue *queue, struct pending *list, size_t finished)
{
    state_lock();
    DL_CONCAT(list, queue->pending);
    queue->pending = list;
    queue->pending_count -= finished;
    queue->harvesting = false;
    state_changed();
    state_unlock();
}

static void harvest(struct queue *queue, void *unused)
{
    (void)unused;
    struct pending *list = take_list(queue), *pending, *next;
    if (!list)
        return;
    size_t finished = 0, passed = 0;
    DL_FOREACH_SAFE (list, pending, next) {
        cl_int status = event_status(pending->is.event);
        if (status <= CL_COMPLETE) {
            DL_DELETE(list, pending);
            finish(pending, status);
            finished++;
        } else if (queue_in_order(queue) || ++passed == MAX_LOOKED_AT) {
            break;
        }
    }
    put_back(queue, list, finished);
}

void pending_harvest_context(struct context *context)
{
    context_visit_queues(context, harvest, NULL);
}

void pending_add(struct api_call *call, const struct enqueued *enqueued)
{
    struct queue *queue = enqueued->queue;
    struct pending *pending = track_alloc(1, sizeof *pending);
    order_placed(enqueued->place, call, enqueued->event);
    if (!pending) {
        order_leave(enqueued->place);
        driver.clReleaseEvent(enqueued->event);
        return;
    }
    pending->is = *enqueued;
    count(enqueued, 1);
    state_lock();
    DL_APPEND(queue->pending, pending);
    bool due = ++queue->pending_count % HARVEST_INTERVAL == 0 && !queue->harvesting;
    state_unlock();
    if (due)
        harvest(queue, NULL);
}

static void forget_orphan(struct pending *pending)
{
    count(&pending->is, -1);
    order_leave(pending->is.place);
    turn_remove_obstacle(pending->is.queue->context);
    object_drop(pending->is.queue);
    free(pending);
}

static void CL_CALLBACK finish_orphan(cl_event event, cl_int status, void *argument)
{
    enum intercept_caller caller = intercept_set_caller(INTERCEPT_INSIDE);
    pending_record(event, status, &((struct pending *)argument)->is.command);
    forget_orphan(argument);
    intercept_set_caller(caller);
}

void pending_hand_over(struct queue *queue)
{
    harvest(queue, NULL);
    struct pending *list = take_list(queue), *pending, *next;
    if (!list)
        return;
    size_t handed = 0;
    DL_FOREACH_SAFE (list, pending, next) {
        cl_event event = pending->is.event;
        /* No snapshot can wait for a queue that is gone. */
        object_hold(queue);
        turn_add_obstacle(queue->context);
        if (driver.clSetEventCallback(event, CL_COMPLETE, finish_orphan, pending) != CL_SUCCESS)
            forget_orphan(pending);
        driver.clReleaseEvent(event);
        handed++;
    }
    put_back(queue, NULL, handed);
}

static void hand_over(struct queue *queue, void *unused)
{
    (void)unused;
    pending_hand_over(queue);
}

void pending_hand_over_context(struct context *context)
{
    context_visit_queues(context, hand_over, NULL);
}

int pending_holds(struct queue *queue, cl_event event)
{
    struct pending *pending;
    state_lock();
    DL_SEARCH_SCALAR(queue->pending, pending, is.event, event);
    int references = pending ? 1 + order_holds_end(pending->is.place) : 0;
    state_unlock();
    return references;
}
