#include "capture/opencl/commands/pending.h"

#include "capture/opencl/commands/host_data.h"
#include "capture/opencl/commands/turn.h"
#include "capture/opencl/objects/event.h"

#include <stdlib.h>
#include <utlist.h>

/* An app that never waits is harvested every so many commands, which bounds the list. */
enum {
    HARVEST_INTERVAL = 64,
    MAX_LOOKED_AT = 256
};

struct pending {
    struct pending *prev, *next;
    cl_event event;
    struct clc_command command;
    struct host_region read_back; /* `start` is NULL where there is none */
    uint64_t offset;
    bool spoiled;            /* neither it nor any before it has a read-back */
    struct context *context; /* held, once it is left to a callback */
};

void pending_record(cl_event event, cl_int status, struct clc_command *command)
{
    cl_ulong times[4];
    command->status = status;
    command->timed = status == CL_COMPLETE && event_read_times(event, times, 4) == 4;
    if (command->timed) {
        command->queued_ns = times[0];
        command->submit_ns = times[1];
        command->start_ns = times[2];
        command->end_ns = times[3];
    }
    recorder_write(command->kind == CLC_COMMAND_KERNEL ? CLC_RECORD_EXECUTION : CLC_RECORD_COMMAND,
                   command);
}

/* Without callbacks, the app learns of completion only from calls that harvest before they return,
 * so it cannot yet have changed or freed what was read. */
static void finish(struct pending *pending, cl_int status)
{
    pending_record(pending->event, status, &pending->command);
    if (pending->read_back.start && status == CL_COMPLETE && !event_callbacks_used())
        host_data_read_back(pending->command.call, pending->command.source, pending->offset,
                            pending->read_back);
    driver.clReleaseEvent(pending->event);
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
        cl_int status = event_status(pending->event);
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

void pending_add(struct queue *queue, cl_event event, const struct clc_command *command,
                 const struct host_region *read_back, uint64_t offset)
{
    struct pending *pending = malloc(sizeof *pending);
    if (!pending) {
        recorder_fail(clc_no_memory());
        driver.clReleaseEvent(event);
        return;
    }
    *pending = (struct pending){.event = event, .command = *command, .offset = offset};
    if (read_back && queue_in_order(queue))
        pending->read_back = *read_back;
    state_lock();
    DL_APPEND(queue->pending, pending);
    bool due = ++queue->pending_count % HARVEST_INTERVAL == 0 && !queue->harvesting;
    state_unlock();
    if (due)
        harvest(queue, NULL);
}

static void forget_orphan(struct pending *pending)
{
    turn_remove_obstacle(pending->context);
    object_drop(pending->context);
    free(pending);
}

static void CL_CALLBACK finish_orphan(cl_event event, cl_int status, void *argument)
{
    pending_record(event, status, &((struct pending *)argument)->command);
    forget_orphan(argument);
}

void pending_hand_over(struct queue *queue)
{
    harvest(queue, NULL);
    struct pending *list = take_list(queue), *pending, *next;
    if (!list)
        return;
    size_t count = 0;
    DL_FOREACH_SAFE (list, pending, next) {
        cl_event event = pending->event;
        /* No snapshot can wait for a queue that is gone. */
        pending->context = object_hold(queue->context);
        turn_add_obstacle(queue->context);
        if (driver.clSetEventCallback(event, CL_COMPLETE, finish_orphan, pending) != CL_SUCCESS)
            forget_orphan(pending);
        driver.clReleaseEvent(event);
        count++;
    }
    put_back(queue, NULL, count);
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

bool pending_holds(struct queue *queue, cl_event event)
{
    struct pending *pending;
    state_lock();
    DL_SEARCH_SCALAR(queue->pending, pending, event, event);
    state_unlock();
    return pending != NULL;
}

static void spoil(struct queue *queue, void *argument)
{
    struct pending *pending;
    state_lock();
    bool too_many = !argument || queue->pending_count > MAX_LOOKED_AT;
    pending = queue->pending ? queue->pending->prev : NULL;
    /* Newest first. A long list loses all its read-backs, and so is not walked to its end again. */
    for (; pending && !pending->spoiled;
         pending = pending == queue->pending ? NULL : pending->prev) {
        pending->spoiled = too_many;
        if (too_many || host_regions_overlap(&pending->read_back, argument))
            pending->read_back.start = NULL;
    }
    state_unlock();
}

void pending_spoil(struct context *context, const struct host_region *region)
{
    context_visit_queues(context, spoil, (void *)region);
}

void pending_spoil_all(struct context *context)
{
    context_visit_queues(context, spoil, NULL);
}
