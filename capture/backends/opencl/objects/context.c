#include "capture/backends/opencl/objects/context.h"

#include "capture/backends/opencl/commands/pending.h"
#include "capture/backends/opencl/launch/device_diff.h"
#include "capture/backends/opencl/query.h"

static void destroy_context(void *object)
{
    clc_buffer_free(&((struct context *)object)->pointers);
}

static struct context *new_context(cl_context handle)
{
    struct clc_arena arena = {0};
    struct clc_bytes devices = query_bytes((struct query){.of = QUERY_CONTEXT, .handle = handle},
                                           CL_CONTEXT_DEVICES, &arena);
    for (size_t i = 0; i < devices.size / sizeof(cl_device_id); i++)
        device_of(((const cl_device_id *)(const void *)devices.data)[i]);
    clc_arena_free(&arena);
    return object_new(sizeof(struct context), OBJECT_CONTEXT, handle, destroy_context);
}

struct context *context_of(cl_context handle)
{
    struct context *context = object_find(handle, OBJECT_CONTEXT);
    if (context || !handle || !(context = new_context(handle)))
        return context;
    return object_publish_once(context);
}

void hook_create_context(struct api_call *call)
{
    call_forward(call);
    struct context *context = call->result ? new_context(as_pointer(call->result)) : NULL;
    if (context)
        object_publish(context);
}

/* The first open queue from `queue` on, held. With the lock. */
static struct queue *hold_open(struct queue *queue)
{
    while (queue && queue->closed)
        queue = queue->next;
    return object_hold(queue);
}

static bool has_open_queue(struct context *context)
{
    state_lock();
    struct queue *queue = hold_open(context->queues);
    state_unlock();
    bool found = queue != NULL;
    object_drop(queue);
    return found;
}

void context_wind_down(struct context *context)
{
    if (context->object.app_count > 0 || has_open_queue(context))
        return;
    device_diff_release(context);
    object_let_go(context);
}

void hook_release_context(struct api_call *call)
{
    struct context *context = object_take(as_pointer(call->slots[0]), OBJECT_CONTEXT);
    if (context)
        pending_harvest_context(context);
    if (context && context->object.app_count == 1 && has_open_queue(context))
        object_keep(context);
    hook_release(call);
    if (context)
        context_wind_down(context);
    object_drop(context);
}

void context_visit_queues(struct context *context, void (*visit)(struct queue *, void *),
                          void *argument)
{
    state_lock();
    struct queue *queue = hold_open(context->queues);
    state_unlock();
    while (queue) {
        visit(queue, argument);
        state_lock();
        struct queue *next = hold_open(queue->next);
        state_unlock();
        object_drop(queue);
        queue = next;
    }
}

static void flush(struct queue *queue, void *unused)
{
    (void)unused;
    if (!(queue->properties & CL_QUEUE_ON_DEVICE))
        driver.clFlush(queue->object.handle);
}

void context_flush(struct context *context)
{
    context_visit_queues(context, flush, NULL);
}

uint64_t context_default_queue(struct context *context, const struct device *device)
{
    uint64_t id = 0;
    state_lock();
    for (const struct queue *queue = context->queues; queue; queue = queue->next)
        if (queue->is_default && queue->device == device && !queue->closed)
            id = queue->object.id;
    state_unlock();
    return id;
}
