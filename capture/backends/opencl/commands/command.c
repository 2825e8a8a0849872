#include "capture/backends/opencl/commands/command.h"

#include "capture/intercept/guest.h"

cl_event command_forward(struct api_call *call, struct queue **queue, struct clc_command *command)
{
    const struct clc_api_enqueue *enqueue = call->function->enqueue;
    cl_event own = NULL, *event = as_pointer(call->slots[enqueue->event]);
    if (!event)
        call->slots[enqueue->event] = as_slot(&own);
    command->host_ns = recorder_now();
    call_forward(call);
    command->host_span_ns = recorder_now() - command->host_ns;
    call->slots[enqueue->event] = as_slot(event);
    if (call->status != CL_SUCCESS)
        return NULL;
    if (!*queue && enqueue->queue >= 0)
        *queue = queue_of(as_pointer(call->slots[enqueue->queue]));
    if (!*queue) {
        if (own)
            driver.clReleaseEvent(own);
        return NULL;
    }
    if (event && *event) {
        own = *event;
        driver.clRetainEvent(own);
        event_new(*queue, own, 0);
    }
    atomic_store_explicit(&(*queue)->busy, true, memory_order_relaxed);
    command->id = command->call = call->id;
    command->queue = (*queue)->object.id;
    command->device = (*queue)->device->object.id;
    return own;
}

bool command_wait_list(const struct api_call *call, struct wait_list *list)
{
    const struct clc_api_enqueue *enqueue = call->function->enqueue;
    list->count = enqueue->wait_count >= 0 ? (cl_uint)call->slots[enqueue->wait_count] : 0;
    list->events = enqueue->wait_list >= 0 ? as_pointer(call->slots[enqueue->wait_list]) : NULL;
    return !list->count == !list->events &&
           guest_array_readable(list->events, list->count, sizeof(cl_event));
}

bool command_waits_are_commands(const struct context *context, struct wait_list waits)
{
    for (cl_uint i = 0; i < waits.count; i++) {
        const struct event *event = object_find(waits.events[i], OBJECT_EVENT);
        if (!event || event->context != context ||
            (!event->queue && event_status(waits.events[i]) != CL_COMPLETE))
            return false;
    }
    return true;
}
