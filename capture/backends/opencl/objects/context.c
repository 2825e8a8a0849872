#include "capture/backends/opencl/objects/objects.h"
#include "capture/backends/opencl/objects/query.h"
#include "capture/launch/order/pending.h"
#include "capture/memory/changes.h"

static struct context *new_context(cl_context handle)
{
    struct clc_arena arena = {0};
    struct clc_bytes devices = QUERY_BYTES(clGetContextInfo, &arena, handle, CL_CONTEXT_DEVICES);
    for (size_t i = 0; i < devices.size / sizeof(cl_device_id); i++)
        device_of(((const cl_device_id *)(const void *)devices.data)[i]);
    clc_arena_free(&arena);
    return context_new(sizeof(struct opencl_context), &opencl_backend, handle);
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

static bool has_open_queue(struct context *context)
{
    state_lock();
    bool found = context->queues[QUEUES_OPEN] != NULL;
    state_unlock();
    return found;
}

void context_wind_down(struct context *context)
{
    if (context->object.app_count > 0 || has_open_queue(context))
        return;
    changes_release(context);
    object_let_go(context);
}

void hook_release_context(struct api_call *call)
{
    struct context *context = object_take(as_pointer(call->slots[0]), OBJECT_CONTEXT);
    if (context)
        pending_harvest_context(context);
    if (context && context->object.app_count == 1 && has_open_queue(context))
        object_keep(&context->object);
    hook_release(call);
    if (context)
        context_wind_down(context);
    object_drop(context);
}

uint64_t context_default_queue(struct context *context, const struct device *device)
{
    uint64_t id = 0;
    state_lock();
    for (const struct queue_link *link = context->queues[QUEUES_OPEN]; link; link = link->next)
        if (OPENCL(queue, link->queue)->is_default && link->queue->device == device)
            id = link->queue->object.id;
    state_unlock();
    return id;
}
