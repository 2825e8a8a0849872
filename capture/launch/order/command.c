#include "capture/launch/order/command.h"

#include "capture/core/guest.h"
#include "capture/launch/order/order.h"

static void destroy_event(void *object)
{
    struct event *event = object;
    if (event->opening)
        event->context->backend->release(event->opening);
    order_forget_event(event);
    object_drop(event->queue);
    object_drop(event->context);
}

struct event *event_new(struct context *context, struct queue *queue, void *handle)
{
    struct event *event = object_new(sizeof *event, OBJECT_EVENT, handle, destroy_event);
    if (event) {
        event->context = object_hold(context);
        event->queue = object_hold(queue);
    }
    return event;
}

struct fence *command_forward(struct api_call *call, struct queue *queue,
                              struct clc_command *command)
{
    command->host_ns = recorder_now();
    struct fence *fence = queue->backend->submit(call, queue);
    command->host_span_ns = recorder_now() - command->host_ns;
    if (!fence)
        return NULL;
    queue->unswept = true;
    queue_set_busy(queue, true);
    command->id = command->call = call->id;
    command->queue = queue->object.id;
    command->device = queue->device->object.id;
    return fence;
}

void command_add_gate(struct api_call *call, struct wait_list waits, struct fence *gate,
                      struct fence **room)
{
    for (uint32_t i = 0; i < waits.count; i++)
        room[i] = waits.fences[i];
    room[waits.count] = gate;
    call->slots[call->function->enqueue->wait_count] = waits.count + 1;
    call->slots[call->function->enqueue->wait_list] = as_slot((const void *)room);
}

bool command_wait_list(const struct api_call *call, struct wait_list *list)
{
    const struct clc_api_enqueue *enqueue = call->function->enqueue;
    list->count =
        enqueue && enqueue->wait_count >= 0 ? (uint32_t)call->slots[enqueue->wait_count] : 0;
    list->fences =
        enqueue && enqueue->wait_list >= 0 ? as_pointer(call->slots[enqueue->wait_list]) : NULL;
    return !list->count == !list->fences &&
           guest_array_readable(list->fences, list->count, sizeof(struct fence *));
}

bool command_waits_are_commands(const struct context *context, struct wait_list waits)
{
    for (uint32_t i = 0; i < waits.count; i++) {
        const struct event *event = object_find(waits.fences[i], OBJECT_EVENT);
        if (!event || event->context != context ||
            (!event->queue && context->backend->status(waits.fences[i]) != FENCE_PASSED))
            return false;
    }
    return true;
}
