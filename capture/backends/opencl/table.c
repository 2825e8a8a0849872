/* OpenCL as a backend. A fence is an event, and a gate is a user event. */
#include "capture/backends/opencl/table.h"

#include "capture/backends/opencl/commands/commands.h"
#include "capture/backends/opencl/objects/query.h"

/* `queue` is NULL for a handle that is not known. */
static struct fence *submit(struct api_call *call, struct queue *queue)
{
    const struct clc_api_enqueue *enqueue = call->function->enqueue;
    cl_event own = NULL, *event = as_pointer(call->slots[enqueue->event]);
    if (!event)
        call->slots[enqueue->event] = as_slot(&own);
    call_forward(call);
    call->slots[enqueue->event] = as_slot(event);
    if (call->status != CL_SUCCESS)
        return NULL;
    if (event && *event && (queue || (queue = queue_of(as_pointer(call->slots[enqueue->queue]))))) {
        driver.clRetainEvent(own = *event);
        event_track(queue, own);
    }
    return (struct fence *)own;
}

static int mark(struct queue *queue, struct wait_list waits, bool after_all, struct fence **fence)
{
    cl_event *event = (cl_event *)fence;
    static const char nothing;
    cl_command_queue handle = queue->object.handle;
    if (queue->in_order || after_all)
        return driver.clEnqueueMarkerWithWaitList(handle, waits.count, events_of(waits), event);
    /* A real marker waits for every earlier command if its list is empty, and in PoCL always. */
    int status;
    cl_mem byte =
        driver.clCreateBuffer(queue->context->object.handle, 0, sizeof nothing, NULL, &status);
    if (!byte)
        return status;
    status = driver.clEnqueueWriteBuffer(handle, byte, CL_FALSE, 0, sizeof nothing, &nothing,
                                         waits.count, events_of(waits), event);
    driver.clReleaseMemObject(byte);
    return status;
}

static void flush(struct queue *queue)
{
    driver.clFlush(queue->object.handle);
}

static int finish(struct queue *queue)
{
    return driver.clFinish(queue->object.handle);
}

static void wait_for(struct fence *fence)
{
    driver.clWaitForEvents(1, &(cl_event){(cl_event)fence});
}

static bool notify(struct fence *fence, fence_callback *callback, void *argument)
{
    return driver.clSetEventCallback((cl_event)fence, CL_COMPLETE,
                                     (void (*)(cl_event, cl_int, void *))callback,
                                     argument) == CL_SUCCESS;
}

static void retain(struct fence *fence)
{
    driver.clRetainEvent((cl_event)fence);
}

static void release(struct fence *fence)
{
    driver.clReleaseEvent((cl_event)fence);
}

static struct fence *gate_new(struct context *context)
{
    return (struct fence *)driver.clCreateUserEvent(context->object.handle, NULL);
}

static void gate_open(struct fence *gate)
{
    driver.clSetUserEventStatus((cl_event)gate, CL_COMPLETE);
}

static uint32_t command_type(struct fence *fence)
{
    cl_command_type type;
    return QUERY(clGetEventInfo, &type, (cl_event)fence, CL_EVENT_COMMAND_TYPE) ? type : 0;
}

static const char *status_name(int status)
{
    return clc_api_error_name(status);
}

static void after_error(const struct api_call *call)
{
    (void)call;
    ring_take_in();
}

const struct backend opencl_backend = {
    .domain = CLC_DOMAIN_OPENCL,
    .hook_of = track_hook_of,
    .counts_references = true,
    .status_name = status_name,
    .describe = launch_describe,
    .save_code = launch_save_binaries,
    .submit = submit,
    .mark = mark,
    .flush = flush,
    .finish = finish,
    .status = event_status,
    .wait = wait_for,
    .notify = notify,
    .retain = retain,
    .release = release,
    .gate_new = gate_new,
    .gate_open = gate_open,
    .command_type = command_type,
    .read = opencl_read,
    .map = opencl_map,
    .unmap = opencl_unmap,
    .digester_new = digester_new,
    .digest = digester_run,
    .digester_free = digester_free,
    .sweeper_new = sweeper_new,
    .can_sweep = sweeper_takes,
    .sweep = sweeper_run,
    .sweeper_settle = sweeper_settle,
    .sweeper_free = sweeper_free,
    .after_error = after_error,
    .times = event_read_times,
};
