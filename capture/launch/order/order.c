#include "capture/launch/order/order.h"

#include "capture/launch/order/command.h"
#include "capture/launch/order/watcher.h"
#include "capture/memory/ring.h"
#include "capture/memory/turn.h"

#include <stdlib.h>
#include <utlist.h>

/* A command's entry in the list of an allocation: a saved launch first, then the writers since. */
struct writer {
    struct writer *prev, *next; /* `prev` is NULL while it is in no list */
    struct ticket *ticket;
    struct allocation *allocation; /* held until the ticket is left */
    struct blanks blanks;
};

/* All but the first line is locked. Every list of tickets holds them. */
struct ticket {
    struct queue *queue; /* held; NULL for a user event */
    uint64_t number;
    enum role role;
    unsigned holders;
    unsigned held_by;           /* user events and held commands that it waits for */
    unsigned behind;            /* unfinished commands that we make it wait for */
    struct clc_buffer holds;    /* the tickets that count it in `held_by` */
    struct clc_buffer blocks;   /* and in `behind` */
    struct ticket *prev, *next; /* among the queue's held commands */
    struct ticket *prev_gated, *next_gated;
    bool may_be_held; /* although the API does not say so */
    bool is_held, is_admitted, has_left, is_watched, goes_ahead;
    uint32_t wait_count;
    struct fence *end;  /* retained until it has left, or for the watcher */
    struct fence *gate; /* until it is opened */
    struct fence **waits;
    struct view *defined;
    struct series_link *link;
    size_t count;
    struct writer writers[];
};

/* Locked. */
static PER_PROCESS struct ticket *gated;
static uint64_t numbers, progress_ns;

static struct ticket **tickets_of(const struct clc_buffer *list, size_t *count)
{
    *count = list->size / sizeof(struct ticket *);
    return (struct ticket **)(void *)list->data;
}

/* With the lock. False: out of memory. */
static bool add_ticket(struct clc_buffer *list, struct ticket *ticket)
{
    if (!list->failed)
        clc_buffer_append(list, (const void *)&ticket, sizeof(struct ticket *));
    ticket->holders += !list->failed;
    return !list->failed;
}

static void drop(struct ticket *ticket)
{
    state_lock();
    bool last = --ticket->holders == 0;
    state_unlock();
    if (!last)
        return;
    for (size_t i = 0; i < ticket->count; i++)
        clc_buffer_free(&ticket->writers[i].blanks.spans);
    object_drop(ticket->queue);
    free(ticket->defined);
    free(ticket);
}

static fence_callback watched_end;

/* With the lock. */
static struct fence *take_gate(struct ticket *ticket)
{
    struct fence *gate = ticket->gate;
    if (gate)
        DL_DELETE2(gated, ticket, prev_gated, next_gated);
    ticket->gate = NULL;
    return gate;
}

/* Does what a change has made due for these tickets, which needs the driver, and frees the list. */
static void act(struct clc_buffer *due)
{
    size_t count;
    struct ticket **list = tickets_of(due, &count);
    for (size_t i = 0; i < count; i++) {
        struct ticket *ticket = list[i];
        state_lock();
        struct fence *gate =
            (ticket->is_held || ticket->behind) && !ticket->goes_ahead ? NULL : take_gate(ticket);
        bool is_awaited = ticket->blocks.size && !(gate && ticket->goes_ahead);
        struct fence *end = ticket->end;
        bool watches = is_awaited && end && !ticket->is_watched;
        ticket->is_watched |= watches;
        ticket->holders += watches;
        state_unlock();
        gate_open_and_release(ticket->queue->backend, gate);
        if (is_awaited)
            context_flush(ticket->queue->context);
        if (watches && !watcher_call_back(ticket->queue->backend, end, watched_end, ticket)) {
            ticket->queue->context->is_tangled = true;
            watched_end(end, FENCE_LOST, ticket);
        }
        if (watches)
            ticket->queue->backend->release(end);
        drop(ticket);
    }
    clc_buffer_free(due);
}

/* With the lock. Kernels that talk, and one that seems to hang, may need what comes after them. */
static void follow(struct ticket *ticket, const struct writer *earlier, struct clc_buffer *due)
{
    struct ticket *other = earlier->ticket;
    if (other->queue == ticket->queue && ticket->queue->in_order)
        return;
    bool may_be_awaited = earlier->allocation->fine_grained || ticket->role != ROLE_SAVED_LAUNCH;
    if (earlier->allocation->talks || other->may_be_held ||
        (may_be_awaited && turn_has_overdue()) || !add_ticket(&other->blocks, ticket)) {
        ticket->queue->context->is_tangled = true;
        return;
    }
    ticket->behind++;
    progress_ns = recorder_now();
    if (other->blocks.size == sizeof(struct ticket *))
        add_ticket(due, other);
}

static void unlink_writer(struct writer *writer)
{
    if (writer->prev)
        DL_DELETE(writer->allocation->queued, writer);
    writer->prev = NULL;
}

/* With the lock: nothing holds the command back any more, so this is its turn. */
static void admit(struct ticket *ticket, struct clc_buffer *due)
{
    struct queue *queue = ticket->queue;
    /* NVIDIA's driver keeps every queue in order, and PoCL puts a marker behind all before it. */
    if (queue->held && queue->held->number < ticket->number)
        ticket->may_be_held |=
            !queue->device->is_cpu || ticket->role == ROLE_BARRIER || ticket->role == ROLE_MARKER;
    if (queue->in_order || ticket->role == ROLE_BARRIER)
        queue->may_be_held |= ticket->may_be_held;
    if (ticket->has_left || !ticket->count)
        return;
    ticket->is_admitted = true;
    queue->context->admitted++;
    if (ticket->defined)
        allocation_define_locked(ticket->defined);
    for (size_t i = 0; i < ticket->count; i++) {
        struct writer *writer = &ticket->writers[i], **list = &writer->allocation->queued;
        if (ticket->role == ROLE_SAVED_LAUNCH) {
            allocation_take_blanks(writer->allocation, &writer->blanks);
            for (; *list; unlink_writer(*list))
                follow(ticket, *list, due);
        } else if (*list && (*list)->ticket->role == ROLE_SAVED_LAUNCH) {
            follow(ticket, *list, due);
        }
        DL_APPEND(*list, writer);
    }
}

static void hold_behind(struct ticket *ticket, struct ticket *other)
{
    if (other && other->is_held)
        ticket->held_by += add_ticket(&other->holds, ticket);
}

/* With the lock. */
static void find_holders(struct ticket *ticket, struct wait_list waits)
{
    struct queue *queue = ticket->queue;
    struct ticket *other;
    bool is_command = ticket->role != ROLE_BARRIER && ticket->role != ROLE_MARKER;
    for (uint32_t i = 0; i < waits.count; i++) {
        const struct event *event = object_find_locked(waits.fences[i], OBJECT_EVENT);
        hold_behind(ticket, event ? event->ticket : NULL);
        ticket->may_be_held |= event && event->ticket && event->ticket->may_be_held;
    }
    ticket->may_be_held |= queue->may_be_held;
    if (queue->in_order)
        hold_behind(ticket, queue->held ? queue->held->prev : NULL);
    else if (waits.count || is_command)
        hold_behind(ticket, queue->held_barrier);
    else
        DL_FOREACH (queue->held, other)
            hold_behind(ticket, other);
    ticket->is_held = ticket->held_by != 0;
    if (!ticket->is_held)
        return;
    DL_APPEND(queue->held, ticket);
    if (ticket->role == ROLE_BARRIER)
        queue->held_barrier = ticket;
}

static bool needs_gate(const struct ticket *ticket)
{
    state_lock();
    bool needs = ticket->is_held || ticket->behind;
    state_unlock();
    return needs;
}

void order_gate(struct ticket *ticket, struct api_call *call)
{
    struct wait_list waits;
    if (!ticket || !ticket->count || !needs_gate(ticket) || !command_wait_list(call, &waits))
        return;
    struct fence **list =
        watcher_start() ? track_alloc(waits.count + 1, sizeof(struct fence *)) : NULL;
    struct fence *gate = list ? ticket->queue->backend->gate_new(ticket->queue->context) : NULL;
    if (gate)
        ticket->queue->backend->retain(
            gate); /* it may be opened before the driver has seen the list */
    state_lock();
    bool needed = ticket->is_held || ticket->behind;
    if (!gate)
        ticket->queue->context->is_tangled = true;
    if (gate && needed) {
        ticket->gate = gate;
        DL_APPEND2(gated, ticket, prev_gated, next_gated);
    }
    state_unlock();
    if (!needed)
        gate_open_and_release(ticket->queue->backend, gate);
    if (!gate) {
        free((void *)list);
        return;
    }
    command_add_gate(call, waits, gate, list);
    ticket->waits = list;
    ticket->wait_count = waits.count + 1;
}

struct ticket *order_enter(struct api_call *call, struct queue *queue, enum role role,
                           struct allocation *const *written, size_t count)
{
    struct wait_list waits = {0};
    if (count)
        ring_make_way(queue, written, count);
    bool has_open_events = call && queue->context->open_events;
    if ((!count && !has_open_events) || recorder_settings()->memory == CLC_MEMORY_NONE ||
        (call && (!queue_has_gates(queue) || !command_wait_list(call, &waits))))
        return NULL;
    struct ticket *ticket = track_alloc(1, sizeof *ticket + count * sizeof(struct writer));
    if (!ticket)
        return NULL;
    *ticket =
        (struct ticket){.queue = object_hold(queue), .role = role, .holders = 1, .count = count};
    for (size_t i = 0; i < count; i++)
        ticket->writers[i] =
            (struct writer){.ticket = ticket, .allocation = object_hold(written[i])};
    struct clc_buffer due = {0};
    state_lock();
    ticket->number = ++numbers;
    if (has_open_events)
        find_holders(ticket, waits);
    else if (call)
        queue->may_be_held = false;
    if (!ticket->is_held)
        admit(ticket, &due);
    state_unlock();
    act(&due);
    if (call && role != ROLE_SAVED_LAUNCH)
        order_gate(ticket, call);
    return ticket;
}

struct series_link *order_link_before(const struct ticket *ticket)
{
    return ticket && ticket->is_held && ticket->queue->in_order && ticket != ticket->queue->held &&
                   !ticket->prev->has_left
               ? ticket->prev->link
               : NULL;
}

void order_set_link(struct ticket *ticket, struct series_link *link)
{
    if (ticket)
        ticket->link = link;
}

static void forget_waits(struct ticket *ticket)
{
    if (ticket->waits)
        ticket->queue->backend->release(ticket->waits[ticket->wait_count - 1]);
    free((void *)ticket->waits);
    ticket->waits = NULL;
}

void order_enqueued(struct ticket *ticket, struct api_call *call, struct fence *end)
{
    if (!ticket)
        return;
    forget_waits(ticket);
    struct fence **app_event = call->status == 0 ? command_event(call) : NULL;
    if (end && ticket->count)
        ticket->queue->backend->retain(end);
    struct clc_buffer due = {0};
    state_lock();
    struct event *event = app_event ? object_find_locked(*app_event, OBJECT_EVENT) : NULL;
    if (event && (ticket->is_held || ticket->may_be_held)) {
        event->ticket = ticket;
        ticket->holders++;
    }
    ticket->end = ticket->count ? end : NULL;
    if (ticket->blocks.size)
        add_ticket(&due, ticket);
    state_unlock();
    act(&due);
}

bool order_holds_end(const struct ticket *ticket)
{
    return ticket && ticket->end && !ticket->has_left;
}

/* The watcher and the command's owner may both come here. */
static void finish(struct ticket *ticket)
{
    struct clc_buffer due = {0};
    state_lock();
    bool first = !ticket->has_left;
    struct fence *end = first && !ticket->is_watched ? ticket->end : NULL;
    ticket->has_left = true;
    if (first && ticket->is_admitted && --ticket->queue->context->admitted == 0)
        ticket->queue->context->is_tangled = false;
    for (size_t i = 0; i < ticket->count; i++)
        unlink_writer(&ticket->writers[i]);
    size_t count;
    struct ticket **blocked = tickets_of(&ticket->blocks, &count);
    for (size_t i = 0; i < count; i++)
        blocked[i]->behind -= blocked[i]->behind != 0;
    if (count)
        progress_ns = recorder_now();
    due = ticket->blocks;
    ticket->blocks = (struct clc_buffer){0};
    state_unlock();
    act(&due);
    if (end)
        ticket->queue->backend->release(end);
    for (size_t i = 0; first && i < ticket->count; i++)
        object_drop(ticket->writers[i].allocation);
}

static void watched_end(struct fence *end, int status, void *ticket)
{
    (void)end, (void)status;
    finish(ticket);
    drop(ticket);
}

void order_leave(struct ticket *ticket)
{
    if (!ticket)
        return;
    forget_waits(ticket);
    finish(ticket);
    drop(ticket);
}

void order_define(struct ticket *ticket, const struct view *view)
{
    state_lock();
    if (ticket && ticket->is_held && (ticket->defined = malloc(sizeof *view)))
        *ticket->defined = *view;
    else
        allocation_define_locked(view);
    state_unlock();
}

struct blanks order_blanks(const struct ticket *ticket, size_t index)
{
    return ticket && index < ticket->count ? ticket->writers[index].blanks : (struct blanks){0};
}

void order_add_user_event(struct event *event)
{
    if (!(event->ticket = track_alloc(1, sizeof *event->ticket)))
        return;
    *event->ticket = (struct ticket){.holders = 1, .is_held = true};
    event->context->open_events++;
}

static int by_number(const void *left, const void *right)
{
    uint64_t a = (*(struct ticket *const *)left)->number,
             b = (*(struct ticket *const *)right)->number;
    return (a > b) - (a < b);
}

/* With the lock. `spent` gets the holds that its list had. */
static void let_go(struct ticket *ticket, bool fails, struct clc_buffer *freed,
                   struct clc_buffer *spent)
{
    size_t count;
    struct ticket **held = tickets_of(&ticket->holds, &count);
    for (size_t i = 0; i < count; i++) {
        struct ticket *other = held[i];
        if (!other->is_held || (--other->held_by && !fails))
            continue;
        other->is_held = false;
        DL_DELETE(other->queue->held, other);
        if (other->queue->held_barrier == other)
            other->queue->held_barrier = NULL;
        add_ticket(freed, other);
    }
    clc_buffer_append(spent, ticket->holds.data, ticket->holds.size);
    clc_buffer_free(&ticket->holds);
}

void order_set_user_event(struct event *event, bool fails)
{
    if (!event->ticket)
        return;
    struct clc_buffer freed = {0}, due = {0}, spent = {0};
    size_t count;
    state_lock();
    event->ticket->is_held = false;
    let_go(event->ticket, fails, &freed, &spent);
    for (size_t i = 0; tickets_of(&freed, &count), i < count; i++)
        let_go(tickets_of(&freed, &count)[i], fails, &freed, &spent);
    struct ticket **list = tickets_of(&freed, &count);
    if (count)
        qsort((void *)list, count, sizeof(struct ticket *), by_number);
    /* Commands that are about to fail must have no closed gate left: PoCL frees them at once. */
    for (size_t i = 0; i < count && !fails; i++)
        admit(list[i], &due);
    state_unlock();
    event->context->open_events--;
    act(&freed);
    act(&due);
    list = tickets_of(&spent, &count);
    for (size_t i = 0; i < count; i++)
        drop(list[i]);
    clc_buffer_free(&spent);
}

/* Commands may wait for ever for a user event that is gone, and then stay in their lists. */
void order_forget_event(struct event *event)
{
    if (event->ticket)
        drop(event->ticket);
}

void order_open_gates(bool even_held, uint64_t patience_ns)
{
    struct clc_buffer due = {0};
    state_lock();
    if (recorder_now() - progress_ns >= patience_ns) {
        for (struct ticket *ticket = gated; ticket; ticket = ticket->next_gated)
            if ((even_held || !ticket->is_held) && add_ticket(&due, ticket))
                ticket->queue->context->is_tangled = ticket->goes_ahead = true;
        progress_ns = recorder_now();
    }
    state_unlock();
    act(&due);
}
