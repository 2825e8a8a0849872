#include "capture/launch/order/background.h"

#include <stdlib.h>
#include <utlist.h>

/* Locked. One that was given up is in neither. */
static PER_PROCESS struct background *listed;
static PER_PROCESS struct shelved *shelf;

void *background_new(size_t size, struct queue *queue, void (*release)(struct background *))
{
    struct background *background =
        queue_has_gates(queue) && watcher_start() ? track_alloc(1, size) : NULL;
    if (!background ||
        !(background->gates[GATE_MARKER] = queue->backend->gate_new(queue->context))) {
        free(background);
        return NULL;
    }
    background->watch.backend = queue->backend;
    background->chain = (struct chain){.queue = object_hold(queue), .keeps_fences = true};
    background->release = release;
    return background;
}

void background_hold_reads(struct background *background)
{
    background->gates[GATE_READS] =
        background->watch.backend->gate_new(background->chain.queue->context);
    chain_hold(&background->chain, background->gates[GATE_READS]);
}

void background_hold_end(struct background *background, struct ticket *ticket,
                         struct api_call *call)
{
    const struct backend *backend = background->watch.backend;
    struct fence *command = background->command, **handle = command_event(call), *marker;
    struct fence *waits[] = {command, background->gates[GATE_MARKER]};
    int status = backend->mark(background->chain.queue, (struct wait_list){CLC_COUNT(waits), waits},
                               false, &marker);
    if (status != 0)
        background->chain.error = status;
    else
        background->marker = marker;
    struct event *event = background->app_event =
        handle && status == 0 ? object_take(command, OBJECT_EVENT) : NULL;
    if (event && (event->stands_for = backend->command_type(command))) {
        backend->retain(*handle = marker);
        object_rename(event, marker);
        backend->release(command);
    }
    order_enqueued(ticket, call, NULL);
    queue_set_busy(background->chain.queue, true);
    state_lock();
    DL_APPEND(listed, background);
    state_unlock();
}

/* With the lock. */
static struct fence *claim_opening(struct background *background, enum gate gate)
{
    struct fence *event = background->opened[gate] ? NULL : background->gates[gate];
    background->opened[gate] = true;
    return event;
}

void background_open(struct background *background, enum gate gate)
{
    state_lock();
    struct fence *event = claim_opening(background, gate);
    state_unlock();
    if (event)
        background->watch.backend->gate_open(event);
}

/* Our events count as references to the queue and the context, so those that ended well go before
 * the app can look. PoCL may still touch the ones that failed. */
void background_finish(struct background *background, bool ended_well)
{
    const struct backend *backend = background->watch.backend;
    struct event *event = background->app_event;
    size_t count = event ? backend->times(background->command, event->times, PROFILING_TIMES) : 0;
    if (count == PROFILING_TIMES - 1)
        event->times[count] = event->times[count - 1];
    if (count >= PROFILING_TIMES - 1)
        event->timed = true;
    if (!ended_well) {
        background_open(background, GATE_MARKER);
        watcher_watch(&background->watch,
                      background->marker ? background->marker : background->command,
                      background_end);
        return;
    }
    state_lock();
    struct fence *gate = claim_opening(background, GATE_MARKER);
    background->gates[GATE_MARKER] = NULL;
    state_unlock();
    background_end(&background->watch, FENCE_PASSED);
    gate_open_and_release(backend, gate);
}

void background_end(struct watch *watch, int status)
{
    (void)status;
    struct background *background = (struct background *)watch;
    state_lock();
    /* The thread that gave them up may still be opening them. */
    bool in_use = background->given_up;
    if (background->prev && !in_use)
        DL_DELETE(listed, background);
    state_unlock();
    for (enum gate gate = 0; !in_use && gate < GATE_COUNT; gate++)
        if (background->gates[gate])
            watch->backend->release(background->gates[gate]);
    if (background->marker)
        watch->backend->release(background->marker);
    if (background->command)
        watch->backend->release(background->command);
    object_drop(background->app_event);
    chain_free(&background->chain);
    background->release(background);
    object_drop(background->chain.queue);
    free(background);
}

void background_shelve(struct background *background, struct shelved *shelved)
{
    state_lock();
    *shelved = (struct shelved){
        background->chain.queue, background->chain.fences,       background->chain.last,
        background->command,     background->gates[GATE_MARKER], background->marker,
        background->app_event,   background->chain.error,        .given_up = background->given_up};
    if (!shelved->given_up) {
        DL_DELETE(listed, background);
        DL_APPEND(shelf, shelved);
    }
    state_unlock();
    free(background);
}

void background_unshelve(struct background *background, struct shelved *shelved,
                         const struct background *like)
{
    background->watch.backend = like->watch.backend;
    background->release = like->release;
    background->chain =
        (struct chain){shelved->queue, .keeps_fences = true, .fences = shelved->fences,
                       .last = shelved->last, .error = shelved->error};
    background->command = shelved->command;
    background->gates[GATE_MARKER] = shelved->gate;
    background->marker = shelved->marker;
    background->app_event = shelved->app_event;
    state_lock();
    background->given_up = background->opened[GATE_MARKER] = shelved->given_up;
    if (!shelved->given_up) {
        DL_DELETE(shelf, shelved);
        DL_APPEND(listed, background);
    }
    state_unlock();
}

/* With the lock, which it gives up for a while. */
static void give_up_shelved(struct shelved *shelved)
{
    const struct backend *backend = shelved->queue->backend;
    struct fence *gate = shelved->gate;
    DL_DELETE(shelf, shelved);
    shelved->given_up = true;
    state_unlock();
    backend->gate_open(gate);
    state_lock();
}

void background_open_shelved(struct shelved *shelved)
{
    state_lock();
    if (!shelved->given_up)
        give_up_shelved(shelved);
    state_unlock();
}

/* Followers go first, since they would run as soon as the launch before them was let go. */
void background_give_up_all(void)
{
    state_lock();
    while (shelf || listed) {
        if (shelf) {
            give_up_shelved(shelf->prev);
            continue;
        }
        struct background *background = listed;
        const struct backend *backend = background->watch.backend;
        struct fence *closed[GATE_COUNT];
        DL_DELETE(listed, background);
        background->given_up = true;
        for (enum gate gate = 0; gate < GATE_COUNT; gate++)
            closed[gate] = claim_opening(background, gate);
        state_unlock();
        for (enum gate gate = 0; gate < GATE_COUNT; gate++)
            if (closed[gate])
                backend->gate_open(closed[gate]);
        state_lock();
    }
    state_unlock();
}
