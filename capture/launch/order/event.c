#include "capture/launch/order/event.h"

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
