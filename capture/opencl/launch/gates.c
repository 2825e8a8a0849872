#include "capture/opencl/launch/gates.h"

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

cl_event gates_take(struct gates *gates, enum gate gate)
{
    state_lock();
    cl_event event = claim_opening(gates, gate);
    gates->events[gate] = NULL;
    state_unlock();
    return event;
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
