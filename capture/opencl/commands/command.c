#include "capture/opencl/commands/command.h"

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
    list->count = (cl_uint)call->slots[enqueue->wait_count];
    list->events = as_pointer(call->slots[enqueue->wait_list]);
    return !list->count == !list->events &&
           guest_array_readable(list->events, list->count, sizeof(cl_event));
}
