#include "capture/backends/opencl/objects/objects.h"
#include "capture/backends/opencl/objects/query.h"
#include "capture/launch/order/pending.h"
#include "capture/memory/ring.h"
#include "capture/memory/turn.h"

struct event *event_track(struct queue *queue, cl_event handle)
{
    struct event *event = event_new(queue->context, queue, handle);
    if (event)
        object_publish(event);
    return event;
}

size_t event_read_times(struct fence *event, uint64_t *times, size_t count)
{
    size_t read = 0;
    while (read < count && QUERY(clGetEventProfilingInfo, &times[read], (cl_event)event,
                                 (cl_uint)(CL_PROFILING_COMMAND_QUEUED + read)))
        read++;
    return read;
}

int event_status(struct fence *event)
{
    cl_int status;
    return QUERY(clGetEventInfo, &status, (cl_event)event, CL_EVENT_COMMAND_EXECUTION_STATUS)
               ? status
               : CL_INVALID_EVENT;
}

void hook_create_event(struct api_call *call)
{
    call_forward(call);
    struct context *context = call->result ? context_of(as_pointer(call->slots[0])) : NULL;
    if (!context)
        return;
    bool is_user = call->function->number == CLC_API_clCreateUserEvent;
    if (is_user)
        turn_add_obstacle(context);
    struct event *event = event_new(context, NULL, as_pointer(call->result));
    if (!event)
        return;

    event->is_obstacle = is_user;
    if (is_user)
        order_add_user_event(event);
    object_publish(event);
}

void hook_set_user_event(struct api_call *call)
{
    struct event *event = object_take(as_pointer(call->slots[0]), OBJECT_EVENT);
    cl_int status = ARGS(call, clSetUserEventStatus)->execution_status;
    bool sets = event && status <= CL_COMPLETE && atomic_exchange(&event->is_obstacle, false);
    if (sets) {
        event->context->failed_events += status < 0;
        order_set_user_event(event, status < 0);
    }
    call_forward(call);
    if (sets)
        turn_remove_obstacle(event->context);
    object_drop(event);
}

void hook_set_event_callback(struct api_call *call)
{
    const struct event *event = object_find(as_pointer(call->slots[0]), OBJECT_EVENT);
    if (event && !call_in_callback())
        ring_finish(event->context, NULL);
    call_with_callback(call, call_forward, "pfn_notify", 3);
}

void hook_wait_for_events(struct api_call *call)
{
    call_forward(call);
    if (call->status != CL_SUCCESS && call->status != CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
        return;
    struct event *event = object_take(ARGS(call, clWaitForEvents)->event_list[0], OBJECT_EVENT);
    if (event)
        pending_harvest_context(event->context);
    object_drop(event);
}

void hook_event_info(struct api_call *call)
{
    struct clGetEventInfo_args *args = ARGS(call, clGetEventInfo);
    struct event *event = object_find(args->event, OBJECT_EVENT);
    bool counts = event && event->queue && args->param_name == CL_EVENT_REFERENCE_COUNT;
    if (counts)
        pending_harvest_context(event->context);
    call_forward(call);
    if (!event || call->status != CL_SUCCESS || !args->param_value)
        return;
    cl_int value = 0;
    if (args->param_value_size >= sizeof value)
        memcpy(&value, args->param_value, sizeof value);
    if (counts)
        call_answer(call,
                    &(cl_int){value - pending_holds(event->queue, (struct fence *)args->event)},
                    sizeof value);
    if (args->param_name == CL_EVENT_COMMAND_TYPE && event->stands_for)
        call_answer(call, &event->stands_for, sizeof event->stands_for);
    if (args->param_name != CL_EVENT_COMMAND_EXECUTION_STATUS)
        return;
    if (value <= CL_COMPLETE)
        pending_harvest_context(event->context);
    else if (event->started)
        call_answer(call, &(cl_int){CL_RUNNING}, sizeof value);
}

void hook_profiling_info(struct api_call *call)
{
    struct clGetEventProfilingInfo_args *args = ARGS(call, clGetEventProfilingInfo);
    const struct event *event = object_find(args->event, OBJECT_EVENT);
    if (event && event->queue && OPENCL(queue, event->queue)->hides_profiling) {
        call_set_status(call, CL_PROFILING_INFO_NOT_AVAILABLE);
        return;
    }
    cl_uint which = args->param_name - CL_PROFILING_COMMAND_QUEUED;
    call_forward(call);
    if (!event || call->status != CL_SUCCESS || which >= PROFILING_TIMES)
        return;
    /* It has times only once it has finished, so the app now knows that it has. */
    pending_harvest_context(event->context);
    cl_ulong times[PROFILING_TIMES];
    if (event->timed)
        call_answer(call, &event->times[which], sizeof(cl_ulong));
    else if (event->opening && args->param_name <= CL_PROFILING_COMMAND_START &&
             event_read_times(event->opening, times, 4) == 4)
        call_answer(call, &times[which < 2 ? which : 3], sizeof(cl_ulong));
}
