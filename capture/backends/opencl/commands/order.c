#include "capture/backends/opencl/commands/order.h"

#include "capture/backends/opencl/commands/command.h"
#include "capture/backends/opencl/commands/turn.h"
#include "capture/backends/opencl/launch/watcher.h"

#include <stdlib.h>
#include <utlist.h>

/* A command's entry in the list of an allocation: a saved launch first, then the writers since. */
struct writer {
    struct writer *prev, *next; /* `prev` is NULL while it is in no list */
    struct place *place;
    struct allocation *allocation; /* held until the place is left */
    struct blanks blanks;
};

/* All but the first line is locked. Every list of places holds them. */
struct place {
    struct watch watch;  /* first, so that a watch is its place */
    struct queue *queue; /* held; NULL for a user event */
    enum role role;
    uint64_t number;
    unsigned holders;
    unsigned held_by;          /* user events and held commands that it waits for */
    unsigned behind;           /* unfinished commands that we make it wait for */
    struct clc_buffer holds;   /* the places that count it in `held_by` */
    struct clc_buffer blocks;  /* and in `behind` */
    struct place *prev, *next; /* among the queue's held commands */
    struct place *prev_gated, *next_gated;
    bool may_be_held; /* although the API does not say so */
    bool is_held, is_admitted, has_left, is_watched;
    cl_event end;  /* retained until it has left, or for the watcher */
    cl_event gate; /* until it is opened */
    cl_event *waits;
    cl_uint wait_count;
    struct part *defined;
    size_t count;
    struct writer writers[];
};

/* Locked. */
static struct place *gated;
static uint64_t numbers, progress_ns;

static void forget_parents_places(void)
{
    gated = NULL;
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(NULL, NULL, forget_parents_places);
}

static struct place **places_of(const struct clc_buffer *list, size_t *count)
{
    *count = list->size / sizeof(struct place *);
    return (struct place **)(void *)list->data;
}

/* With the lock. False: out of memory. */
static bool add_place(struct clc_buffer *list, struct place *place)
{
    if (!list->failed)
        clc_buffer_append(list, (const void *)&place, sizeof(struct place *));
    place->holders += !list->failed;
    return !list->failed;
}

static void drop(struct place *place)
{
    state_lock();
    bool last = --place->holders == 0;
    state_unlock();
    if (!last)
        return;
    for (size_t i = 0; i < place->count; i++)
        free(place->writers[i].blanks.spans);
    object_drop(place->queue);
    free(place->defined);
    free(place);
}

static void watched_end(struct watch *watch, cl_int status);

/* With the lock. */
static cl_event take_gate(struct place *place)
{
    cl_event gate = place->gate;
    if (gate)
        DL_DELETE2(gated, place, prev_gated, next_gated);
    place->gate = NULL;
    return gate;
}

/* Does what a change has made due for these places, which needs the driver, and frees the list. */
static void act(struct clc_buffer *due)
{
    size_t count;
    struct place **list = places_of(due, &count);
    for (size_t i = 0; i < count; i++) {
        struct place *place = list[i];
        state_lock();
        cl_event gate = place->is_held || place->behind ? NULL : take_gate(place);
        bool is_awaited = place->blocks.size != 0;
        cl_event end = place->end;
        bool watches = is_awaited && end && !place->is_watched;
        place->is_watched |= watches;
        place->holders += watches;
        state_unlock();
        if (gate) {
            driver.clSetUserEventStatus(gate, CL_COMPLETE);
            driver.clReleaseEvent(gate);
        }
        if (is_awaited)
            context_flush(place->queue->context);
        if (watches)
            watcher_watch(&place->watch, end, watched_end);
        drop(place);
    }
    clc_buffer_free(due);
}

/* With the lock. Kernels that talk, and one that seems to hang, may need what comes after them. */
static void follow(struct place *place, const struct writer *earlier, struct clc_buffer *due)
{
    struct place *other = earlier->place;
    if (other->queue == place->queue && queue_in_order(place->queue))
        return;
    bool may_be_awaited = earlier->allocation->fine_grained || place->role != ROLE_SAVED_LAUNCH;
    if (earlier->allocation->talks || other->may_be_held ||
        (may_be_awaited && turn_has_overdue()) || !add_place(&other->blocks, place)) {
        place->queue->context->is_tangled = true;
        return;
    }
    place->behind++;
    progress_ns = recorder_now();
    if (other->blocks.size == sizeof(struct place *))
        add_place(due, other);
}

static void unlink_writer(struct writer *writer)
{
    if (writer->prev)
        DL_DELETE(writer->allocation->queued, writer);
    writer->prev = NULL;
}

/* With the lock: nothing holds the command back any more, so this is its turn. */
static void admit(struct place *place, struct clc_buffer *due)
{
    struct queue *queue = place->queue;
    /* NVIDIA's driver keeps every queue in order, and PoCL puts a marker behind all before it. */
    if (queue->held && queue->held->number < place->number)
        place->may_be_held |=
            !queue->device->is_cpu || place->role == ROLE_BARRIER || place->role == ROLE_MARKER;
    if (queue_in_order(queue) || place->role == ROLE_BARRIER)
        queue->may_be_held |= place->may_be_held;
    if (place->has_left || !place->count)
        return;
    place->is_admitted = true;
    queue->context->admitted++;
    if (place->defined)
        allocation_define_locked(place->defined);
    for (size_t i = 0; i < place->count; i++) {
        struct writer *writer = &place->writers[i], **list = &writer->allocation->queued;
        if (place->role == ROLE_SAVED_LAUNCH) {
            allocation_take_blanks(writer->allocation, &writer->blanks);
            for (; *list; unlink_writer(*list))
                follow(place, *list, due);
        } else if (*list && (*list)->place->role == ROLE_SAVED_LAUNCH) {
            follow(place, *list, due);
        }
        DL_APPEND(*list, writer);
    }
}

static void hold_behind(struct place *place, struct place *other)
{
    if (other && other->is_held)
        place->held_by += add_place(&other->holds, place);
}

/* With the lock. */
static void find_holders(struct place *place, struct wait_list waits)
{
    struct queue *queue = place->queue;
    struct place *other;
    bool is_command = place->role != ROLE_BARRIER && place->role != ROLE_MARKER;
    for (cl_uint i = 0; i < waits.count; i++) {
        const struct event *event = object_find_locked(waits.events[i], OBJECT_EVENT);
        hold_behind(place, event ? event->place : NULL);
        place->may_be_held |= event && event->place && event->place->may_be_held;
    }
    place->may_be_held |= queue->may_be_held;
    if (queue_in_order(queue))
        hold_behind(place, queue->held ? queue->held->prev : NULL);
    else if (waits.count || is_command)
        hold_behind(place, queue->held_barrier);
    else
        DL_FOREACH (queue->held, other)
            hold_behind(place, other);
    place->is_held = place->held_by != 0;
    if (!place->is_held)
        return;
    DL_APPEND(queue->held, place);
    if (place->role == ROLE_BARRIER)
        queue->held_barrier = place;
}

static void add_gate(struct place *place, struct api_call *call, struct wait_list waits)
{
    const struct clc_api_enqueue *enqueue = call->function->enqueue;
    cl_event *list = watcher_start() ? track_alloc(waits.count + 1, sizeof(cl_event)) : NULL;
    cl_event gate =
        list ? driver.clCreateUserEvent(place->queue->context->object.handle, NULL) : NULL;
    if (gate)
        driver.clRetainEvent(gate); /* it may be opened before the driver has seen the list */
    state_lock();
    bool needed = place->is_held || place->behind;
    place->queue->context->is_tangled |= !gate;
    if (gate && needed) {
        place->gate = gate;
        DL_APPEND2(gated, place, prev_gated, next_gated);
    }
    state_unlock();
    if (gate && !needed) {
        driver.clSetUserEventStatus(gate, CL_COMPLETE);
        driver.clReleaseEvent(gate);
    }
    if (!gate) {
        free((void *)list);
        return;
    }
    for (cl_uint i = 0; i < waits.count; i++)
        list[i] = waits.events[i];
    list[waits.count] = gate;
    place->waits = list;
    call->slots[enqueue->wait_count] = place->wait_count = waits.count + 1;
    call->slots[enqueue->wait_list] = as_slot((const void *)list);
}

struct place *order_enter(struct api_call *call, struct queue *queue, enum role role,
                          struct allocation *const *written, size_t count)
{
    struct wait_list waits = {0};
    bool has_open_events = call && queue->context->open_events;
    if ((!count && !has_open_events) || recorder_settings()->memory == CLC_MEMORY_NONE ||
        (call && (queue->device->hangs_on_gates || !command_wait_list(call, &waits))))
        return NULL;
    struct place *place = track_alloc(1, sizeof *place + count * sizeof(struct writer));
    if (!place)
        return NULL;
    *place =
        (struct place){.queue = object_hold(queue), .role = role, .holders = 1, .count = count};
    for (size_t i = 0; i < count; i++)
        place->writers[i] = (struct writer){.place = place, .allocation = object_hold(written[i])};
    struct clc_buffer due = {0};
    state_lock();
    place->number = ++numbers;
    if (has_open_events)
        find_holders(place, waits);
    else if (call)
        queue->may_be_held = false;
    if (!place->is_held)
        admit(place, &due);
    bool needs_gate = call && count && (place->is_held || place->behind);
    state_unlock();
    act(&due);
    if (needs_gate)
        add_gate(place, call, waits);
    return place;
}

static void forget_waits(struct place *place)
{
    if (place->waits)
        driver.clReleaseEvent(place->waits[place->wait_count - 1]);
    free((void *)place->waits);
    place->waits = NULL;
}

void order_placed(struct place *place, struct api_call *call, cl_event end)
{
    if (!place)
        return;
    forget_waits(place);
    const cl_event *app_event = call->status == CL_SUCCESS ? call_pointer(call, "event") : NULL;
    if (end && place->count)
        driver.clRetainEvent(end);
    struct clc_buffer due = {0};
    state_lock();
    struct event *event = app_event ? object_find_locked(*app_event, OBJECT_EVENT) : NULL;
    if (event && (place->is_held || place->may_be_held)) {
        event->place = place;
        place->holders++;
    }
    place->end = place->count ? end : NULL;
    if (place->blocks.size)
        add_place(&due, place);
    state_unlock();
    act(&due);
}

bool order_holds_end(const struct place *place)
{
    return place && place->end && !place->has_left;
}

/* The watcher and the command's owner may both come here. */
static void finish(struct place *place)
{
    struct clc_buffer due = {0};
    state_lock();
    bool first = !place->has_left;
    cl_event end = first && !place->is_watched ? place->end : NULL;
    place->has_left = true;
    if (first && place->is_admitted && --place->queue->context->admitted == 0)
        place->queue->context->is_tangled = false;
    for (size_t i = 0; i < place->count; i++)
        unlink_writer(&place->writers[i]);
    size_t count;
    struct place **blocked = places_of(&place->blocks, &count);
    for (size_t i = 0; i < count; i++)
        blocked[i]->behind -= blocked[i]->behind != 0;
    if (count)
        progress_ns = recorder_now();
    due = place->blocks;
    place->blocks = (struct clc_buffer){0};
    state_unlock();
    act(&due);
    if (end)
        driver.clReleaseEvent(end);
    for (size_t i = 0; first && i < place->count; i++)
        object_drop(place->writers[i].allocation);
}

static void watched_end(struct watch *watch, cl_int status)
{
    (void)status;
    struct place *place = (struct place *)watch;
    driver.clReleaseEvent(watch->event);
    finish(place);
    drop(place);
}

void order_leave(struct place *place)
{
    if (!place)
        return;
    forget_waits(place);
    finish(place);
    drop(place);
}

void order_define(struct place *place, const struct part *part)
{
    state_lock();
    if (place && place->is_held && (place->defined = malloc(sizeof *part)))
        *place->defined = *part;
    else
        allocation_define_locked(part);
    state_unlock();
}

struct blanks order_blanks(const struct place *place, size_t index)
{
    return place && index < place->count ? place->writers[index].blanks : (struct blanks){0};
}

bool order_is_tangled(const struct context *context)
{
    state_lock();
    bool tangled = context->is_tangled;
    state_unlock();
    return tangled;
}

void order_add_user_event(struct event *event)
{
    if (!(event->place = track_alloc(1, sizeof *event->place)))
        return;
    *event->place = (struct place){.holders = 1, .is_held = true};
    event->context->open_events++;
}

static int by_number(const void *left, const void *right)
{
    uint64_t a = (*(struct place *const *)left)->number,
             b = (*(struct place *const *)right)->number;
    return (a > b) - (a < b);
}

/* With the lock. `spent` gets the holds that its list had. */
static void let_go(struct place *place, bool fails, struct clc_buffer *freed,
                   struct clc_buffer *spent)
{
    size_t count;
    struct place **held = places_of(&place->holds, &count);
    for (size_t i = 0; i < count; i++) {
        struct place *other = held[i];
        if (!other->is_held || (--other->held_by && !fails))
            continue;
        other->is_held = false;
        DL_DELETE(other->queue->held, other);
        if (other->queue->held_barrier == other)
            other->queue->held_barrier = NULL;
        add_place(freed, other);
    }
    clc_buffer_append(spent, place->holds.data, place->holds.size);
    clc_buffer_free(&place->holds);
}

void order_set_user_event(struct event *event, bool fails)
{
    if (!event->place)
        return;
    struct clc_buffer freed = {0}, due = {0}, spent = {0};
    size_t count;
    state_lock();
    event->place->is_held = false;
    let_go(event->place, fails, &freed, &spent);
    for (size_t i = 0; places_of(&freed, &count), i < count; i++)
        let_go(places_of(&freed, &count)[i], fails, &freed, &spent);
    struct place **list = places_of(&freed, &count);
    if (count)
        qsort((void *)list, count, sizeof(struct place *), by_number);
    /* Commands that are about to fail must have no closed gate left: PoCL frees them at once. */
    for (size_t i = 0; i < count && !fails; i++)
        admit(list[i], &due);
    state_unlock();
    event->context->open_events--;
    act(&freed);
    act(&due);
    list = places_of(&spent, &count);
    for (size_t i = 0; i < count; i++)
        drop(list[i]);
    clc_buffer_free(&spent);
}

/* Commands may wait for ever for a user event that is gone, and then stay in their lists. */
void order_forget_event(struct event *event)
{
    if (event->place)
        drop(event->place);
}

static void open_gates(bool even_held, uint64_t patience_ns)
{
    struct clc_buffer gates = {0};
    struct place *place, *next;
    state_lock();
    if (recorder_now() - progress_ns >= patience_ns) {
        DL_FOREACH_SAFE2(gated, place, next, next_gated)
        {
            if ((place->is_held && !even_held) || !clc_buffer_room(&gates, sizeof(cl_event)))
                continue;
            cl_event gate = take_gate(place);
            clc_buffer_append(&gates, (const void *)&gate, sizeof(cl_event));
            place->queue->context->is_tangled = true;
        }
        progress_ns = recorder_now();
    }
    state_unlock();
    const cl_event *list = (const cl_event *)(void *)gates.data;
    for (size_t i = 0; list && i < gates.size / sizeof(cl_event); i++) {
        driver.clSetUserEventStatus(list[i], CL_COMPLETE);
        driver.clReleaseEvent(list[i]);
    }
    clc_buffer_free(&gates);
}

void order_forgive_stalled(uint64_t patience_ns)
{
    open_gates(false, patience_ns);
}

void order_give_up(void)
{
    open_gates(true, 0);
}
