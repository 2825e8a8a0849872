#include "capture/backends/opencl/launch/gates.h"

#include "capture/backends/opencl/launch/reading.h"
#include "capture/backends/opencl/query.h"

#include <utlist.h>

static struct gates *listed; /* locked */

static void forget_parents_gates(void)
{
    listed = NULL;
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, forget_parents_gates);
}

cl_event gates_make(struct gates *gates, enum gate gate, const struct queue *queue)
{
    return gates->events[gate] = driver.clCreateUserEvent(queue->context->object.handle, NULL);
}

cl_int gates_hold_end(struct gates *gates, struct queue *queue, cl_event command,
                      struct api_call *call)
{
    cl_event waits[] = {command, gates->events[GATE_MARKER]}, marker;
    cl_int status = enqueue_marker(queue, (struct wait_list){CLC_COUNT(waits), waits}, &marker);
    if (status != CL_SUCCESS)
        return status;
    gates->marker = marker;
    cl_event *handle = call_pointer(call, "event");
    struct event *event = gates->app_event = handle ? object_take(command, OBJECT_EVENT) : NULL;
    if (event && QUERY(clGetEventInfo, &event->stands_for, command, CL_EVENT_COMMAND_TYPE)) {
        driver.clRetainEvent(*handle = marker);
        object_rename(event, marker);
        driver.clReleaseEvent(command);
    }
    return CL_SUCCESS;
}

void gates_list(struct gates *gates)
{
    state_lock();
    DL_APPEND(listed, gates);
    state_unlock();
}

/* With the lock. */
static cl_event claim_opening(struct gates *gates, enum gate gate)
{
    cl_event event = gates->opened[gate] ? NULL : gates->events[gate];
    gates->opened[gate] = true;
    return event;
}

void gates_open(struct gates *gates, enum gate gate)
{
    state_lock();
    cl_event event = claim_opening(gates, gate);
    state_unlock();
    if (event)
        driver.clSetUserEventStatus(event, CL_COMPLETE);
}

static void give_times(struct event *event, cl_event command)
{
    size_t count = event_read_times(command, event->times, PROFILING_TIMES);
    if (count == PROFILING_TIMES - 1)
        event->times[count] = event->times[count - 1];
    event->timed = count >= PROFILING_TIMES - 1;
}

/* Our events count as references to the queue and the context, so those that ended well go before
 * the app can look. PoCL may still touch the ones that failed. */
void gates_finish(struct gates *gates, cl_event command, bool ended_well, struct watch *watch,
                  void (*end)(struct watch *watch, cl_int status))
{
    if (gates->app_event)
        give_times(gates->app_event, command);
    if (!ended_well) {
        gates_open(gates, GATE_MARKER);
        watcher_watch(watch, gates->marker ? gates->marker : command, end);
        return;
    }
    state_lock();
    cl_event gate = claim_opening(gates, GATE_MARKER);
    gates->events[GATE_MARKER] = NULL;
    state_unlock();
    end(watch, CL_COMPLETE);
    if (gate) {
        driver.clSetUserEventStatus(gate, CL_COMPLETE);
        driver.clReleaseEvent(gate);
    }
}

bool gates_given_up(const struct gates *gates)
{
    state_lock();
    bool given_up = gates->given_up;
    state_unlock();
    return given_up;
}

void gates_release(struct gates *gates)
{
    state_lock();
    if (gates->prev)
        DL_DELETE(listed, gates);
    /* The thread that gave them up may still be opening them. */
    bool in_use = gates->given_up;
    state_unlock();
    for (enum gate gate = 0; !in_use && gate < GATE_COUNT; gate++)
        if (gates->events[gate])
            driver.clReleaseEvent(gates->events[gate]);
    if (gates->marker)
        driver.clReleaseEvent(gates->marker);
    object_drop(gates->app_event);
}

void gates_give_up_all(void)
{
    struct clc_buffer closed = {0};
    struct gates *gates;
    state_lock();
    DL_FOREACH (listed, gates) {
        if (!clc_buffer_room(&closed, sizeof gates->events))
            break;
        gates->given_up = true;
        for (enum gate gate = 0; gate < GATE_COUNT; gate++) {
            cl_event event = claim_opening(gates, gate);
            if (event)
                clc_buffer_append(&closed, &event, sizeof(cl_event));
        }
    }
    state_unlock();
    const cl_event *events = (const cl_event *)(void *)closed.data;
    for (size_t i = 0; events && i < closed.size / sizeof(cl_event); i++)
        driver.clSetUserEventStatus(events[i], CL_COMPLETE);
    clc_buffer_free(&closed);
}
