#include "capture/launch/order/gates.h"

#include "capture/launch/order/command.h"

#include <utlist.h>

static PER_PROCESS struct gates *listed; /* locked */

struct fence *gates_make(struct gates *gates, enum gate gate)
{
    struct queue *queue = gates->queue;
    return gates->events[gate] =
               queue_has_gates(queue) ? queue->backend->gate_new(queue->context) : NULL;
}

int gates_hold_end(struct gates *gates, struct fence *command, struct api_call *call)
{
    const struct backend *backend = gates->queue->backend;
    struct fence *waits[] = {command, gates->events[GATE_MARKER]}, *marker;
    int status =
        backend->mark(gates->queue, (struct wait_list){CLC_COUNT(waits), waits}, false, &marker);
    if (status != 0)
        return status;
    gates->marker = marker;
    struct fence **handle = command_event(call);
    struct event *event = gates->app_event = handle ? object_take(command, OBJECT_EVENT) : NULL;
    if (event && (event->stands_for = backend->command_type(command))) {
        backend->retain(*handle = marker);
        object_rename(event, marker);
        backend->release(command);
    }
    return 0;
}

void gates_list(struct gates *gates)
{
    state_lock();
    DL_APPEND(listed, gates);
    state_unlock();
}

/* With the lock. */
static struct fence *claim_opening(struct gates *gates, enum gate gate)
{
    struct fence *event = gates->opened[gate] ? NULL : gates->events[gate];
    gates->opened[gate] = true;
    return event;
}

void gates_open(struct gates *gates, enum gate gate)
{
    state_lock();
    struct fence *event = claim_opening(gates, gate);
    state_unlock();
    if (event)
        gates->queue->backend->gate_open(event);
}

static void give_times(struct event *event, struct fence *command)
{
    size_t count = event->context->backend->times(command, event->times, PROFILING_TIMES);
    if (count == PROFILING_TIMES - 1)
        event->times[count] = event->times[count - 1];
    event->timed = count >= PROFILING_TIMES - 1;
}

/* Our events count as references to the queue and the context, so those that ended well go before
 * the app can look. PoCL may still touch the ones that failed. */
void gates_finish(struct gates *gates, struct fence *command, bool ended_well, struct watch *watch,
                  void (*end)(struct watch *watch, int status))
{
    const struct backend *backend = gates->queue->backend;
    if (gates->app_event)
        give_times(gates->app_event, command);
    if (!ended_well) {
        gates_open(gates, GATE_MARKER);
        watcher_watch(watch, backend, gates->marker ? gates->marker : command, end);
        return;
    }
    state_lock();
    struct fence *gate = claim_opening(gates, GATE_MARKER);
    gates->events[GATE_MARKER] = NULL;
    state_unlock();
    end(watch, FENCE_PASSED);
    if (gate) {
        backend->gate_open(gate);
        backend->release(gate);
    }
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
            gates->queue->backend->release(gates->events[gate]);
    if (gates->marker)
        gates->queue->backend->release(gates->marker);
    object_drop(gates->app_event);
}

void gates_open_claimed(struct clc_buffer *openings, bool release)
{
    const struct opening *list = (const struct opening *)(void *)openings->data;
    for (size_t i = 0; list && i < openings->size / sizeof *list; i++) {
        list[i].backend->gate_open(list[i].gate);
        if (release)
            list[i].backend->release(list[i].gate);
    }
    clc_buffer_free(openings);
}

void gates_give_up_all(void)
{
    struct clc_buffer closed = {0};
    struct gates *gates;
    state_lock();
    DL_FOREACH (listed, gates) {
        if (!clc_buffer_room(&closed, GATE_COUNT * sizeof(struct opening)))
            break;
        gates->given_up = true;
        for (enum gate gate = 0; gate < GATE_COUNT; gate++) {
            struct opening opening = {gates->queue->backend, claim_opening(gates, gate)};
            if (opening.gate)
                clc_buffer_append(&closed, &opening, sizeof opening);
        }
    }
    state_unlock();
    gates_open_claimed(&closed, false);
}
