#include "capture/memory/context.h"

#include <stdlib.h>
#include <utlist.h>

enum {
    FEW_QUEUES = 16
};

static PER_PROCESS struct context *contexts; /* locked */

static void destroy_context(void *object)
{
    struct context *context = object;
    state_lock();
    DL_DELETE(contexts, context);
    state_unlock();
}

struct context *context_new(size_t size, const struct backend *backend, void *handle)
{
    struct context *context = object_new(size, OBJECT_CONTEXT, handle, destroy_context);
    if (!context)
        return NULL;
    context->backend = backend;
    state_lock();
    DL_PREPEND(contexts, context);
    state_unlock();
    return context;
}

struct context *context_first(void)
{
    return contexts;
}

void queue_list(struct queue *queue, enum queue_list list, bool listed)
{
    struct queue_link *link = &queue->links[list];
    if (listed && !link->prev && !queue->closed) {
        link->queue = queue;
        DL_APPEND(queue->context->queues[list], link);
    } else if (!listed && link->prev) {
        DL_DELETE(queue->context->queues[list], link);
        link->prev = NULL;
    }
}

struct queue *queue_new(size_t size, struct context *context, struct device *device, void *handle,
                        void (*destroy)(void *))
{
    struct queue *queue = object_new(size, OBJECT_QUEUE, handle, destroy);
    if (!queue)
        return NULL;
    queue->backend = context->backend;
    queue->context = object_hold(context);
    queue->home = queue->device = device;
    queue->in_order = true;
    state_lock();
    queue_list(queue, QUEUES_OPEN, true);
    state_unlock();
    return queue;
}

void queue_close(struct queue *queue)
{
    state_lock();
    queue->closed = true;
    for (enum queue_list list = 0; list < QUEUE_LISTS; list++)
        queue_list(queue, list, false);
    state_unlock();
}

void queue_destroy(void *queue)
{
    queue_close(queue);
    object_drop(((struct queue *)queue)->context);
}

bool queue_set_busy(struct queue *queue, bool busy)
{
    if (queue->busy == busy)
        return busy;
    state_lock();
    bool was = atomic_exchange(&queue->busy, busy);
    queue_list(queue, QUEUES_BUSY, busy);
    state_unlock();
    return was;
}

void context_visit_queues(struct context *context, enum queue_list list,
                          void (*visit)(struct queue *, void *), void *argument)
{
    struct queue *few[FEW_QUEUES], **held = few;
    const struct queue_link *link;
    size_t count = 0;
    state_lock();
    DL_COUNT(context->queues[list], link, count);
    if (count > FEW_QUEUES)
        held = malloc(count * sizeof(struct queue *));
    count = 0;
    /* One that has no holder left is being destroyed. */
    for (link = held ? context->queues[list] : NULL; link; link = link->next)
        if (link->queue->object.holders)
            held[count++] = object_hold(link->queue);
    state_unlock();
    if (!held)
        recorder_fail(clc_no_memory());
    for (size_t i = 0; i < count; i++) {
        if (!held[i]->closed)
            visit(held[i], argument);
        object_drop(held[i]);
    }
    if (held != few)
        free((void *)held);
}

void queue_flush(struct queue *queue)
{
    if (queue->backend->flush && !queue->on_device)
        queue->backend->flush(queue);
}

static void flush(struct queue *queue, void *unused)
{
    (void)unused;
    queue_flush(queue);
}

void context_flush(struct context *context)
{
    context_visit_queues(context, QUEUES_BUSY, flush, NULL);
}
