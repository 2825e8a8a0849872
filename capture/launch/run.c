/* Chooses how a launch runs, and runs those whose memory is not saved. */
#include "capture/core/save.h"
#include "capture/launch/order/watcher.h"
#include "capture/launch/ways.h"
#include "capture/memory/ring.h"
#include "capture/memory/turn.h"

void launch_count_writer(const struct launch *launch, int step)
{
    state_lock();
    for (size_t i = 0; i < launch->reach_count; i++)
        allocation_count_writer_locked(launch->reach[i], step);
    state_unlock();
}

void launch_take_ticket(struct launch *launch, struct api_call *call, enum role role)
{
    if (!launch->ticket)
        launch->ticket = order_enter(call, launch->queue, role, launch->reach, launch->reach_count);
}

void launch_leave_pending(struct launch *launch, struct api_call *call, struct fence *event)
{
    pending_add(call, &(struct enqueued){launch->queue, event, launch->execution,
                                         .ticket = launch->ticket});
    launch->ticket = NULL;
}

bool launch_forward_gated(struct launch *launch, struct api_call *call, struct wait_list waits,
                          struct fence **gate, struct fence **event)
{
    struct fence **list =
        clc_arena_array(&launch->arena, (size_t)waits.count + 1, sizeof(struct fence *));
    *gate = list ? launch->queue->backend->gate_new(launch->queue->context) : NULL;
    if (!*gate)
        return false;
    command_add_gate(call, waits, *gate, list);
    *event = command_forward(call, launch->queue, &launch->execution);
    return true;
}

void launch_save_code(struct launch *launch, uint64_t call)
{
    if (launch->queue->backend->save_code)
        launch->queue->backend->save_code(launch, call);
}

static void flush_printed(struct queue *queue)
{
    if (queue->backend->flush_printed)
        queue->backend->flush_printed(queue);
}

void launch_listen(struct launch *launch)
{
    flush_printed(launch->queue); /* that of earlier launches */
    if (launch->queue->device->driver_code)
        clc_listen(&launch->listener, launch->queue->device->driver_code);
}

void launch_record_printed(struct launch *launch)
{
    if (launch->prints)
        flush_printed(launch->queue);
    clc_stop_listening(&launch->listener);
    struct clc_buffer *text = &launch->listener.text;
    struct clc_printed printed = {.id = launch->record.id, .mingled = launch->listener.mingled};
    if (text->failed)
        printed.reason = "it printed more than the 64 MiB that a capture holds for one launch";
    else if (text->size)
        printed.reason = save_content(text->data, text->size, true, &printed.text);
    if (printed.reason || printed.mingled || text->size)
        recorder_write(CLC_RECORD_PRINTED, &printed);
    clc_buffer_free(text);
}

static void run_unsaved(struct launch *launch, struct api_call *call)
{
    launch_take_ticket(launch, call, ROLE_COMMAND);
    struct fence *event = command_forward(call, launch->queue, &launch->execution);
    if (!event)
        return;
    launch_commit(launch, call, false);
    launch_leave_pending(launch, call, event);
}

bool launch_may_wait_for_others(const struct launch *launch)
{
    for (size_t i = 0; i < launch->reach_count; i++)
        if (launch->reach[i]->fine_grained || launch->reach[i]->talks)
            return true;
    return false;
}

/* Returns whether it is saved through a ring. If not, `*idle` says whether all queues are. */
static bool try_ring(struct launch *launch, struct api_call *call, enum turn turn, bool *idle)
{
    struct queue *queue = launch->queue;
    bool suits = turn != TURN_FREE && launch_suits_ring(launch), is_tried = false;
    struct ring *ring = suits ? ring_take(queue, false, &is_tried) : NULL;
    for (size_t i = 0; ring && i < launch->reach_count; i++)
        launch->record.held |= ring_has_rival(queue, launch->reach[i]);
    bool searches = suits && launch_needs_search(launch), drains_all = !ring || searches;
    *idle = turn == TURN_WAITING &&
            (drains_all ? launch_drain(queue->context, call->id) : launch_drain_others(queue));
    if (suits && !is_tried && *idle && launch_merits_ring(launch))
        ring = ring_take(queue, true, &is_tried);
    bool done = false;
    if (ring && (*idle || !queue_has_gates(queue))) {
        launch_follow_pointers(launch, searches && *idle);
        done = launch_ringed(launch, call, ring, *idle);
    }
    ring_give_back(ring);
    if (!done && !drains_all && *idle)
        *idle = launch_drain(queue->context, call->id);
    return done;
}

/* Returns whether the call was forwarded, and the launch is no longer the caller's to free. */
static bool try_to_save(struct launch *launch, struct api_call *call)
{
    struct wait_list waits;
    if (!command_wait_list(call, &waits) || launch->queue->on_device)
        return false;
    struct context *context = launch->queue->context;
    bool must_wait = !queue_has_gates(launch->queue), done = false;
    /* What is overdue may have ended, and this launch has no other way to be saved. */
    if (must_wait && turn_has_overdue())
        watcher_catch_up();
    enum turn turn = turn_take(context, (must_wait || !recorder_settings()->never_wait) &&
                                            command_waits_are_commands(context, waits));
    bool idle;
    if (try_ring(launch, call, turn, &idle))
        done = true;
    else if (idle && (must_wait || !launch_may_wait_for_others(launch)))
        done = launch_waited(launch, call, waits);
    else if (!must_wait)
        done = launch_ordered(launch, call, idle);
    else
        launch->record.reason = "capture could not wait for it, and its device cannot hold it back";
    turn_give_back(context, turn);
    return done;
}

void launch_run(struct launch *launch, struct api_call *call)
{
    const struct queue *queue = launch->queue;
    bool wanted = launch_is_wanted(launch);
    if (recorder_settings()->memory == CLC_MEMORY_NONE) {
        run_unsaved(launch, call);
        launch_free(launch);
        return;
    }
    if (!wanted) {
        /* Other launches may take ids while this one waits for its turn. */
        turn_begin_write(queue->context);
        wanted = launch_is_wanted(launch);
        if (wanted)
            turn_end_write(queue->context);
    }
    if (wanted) {
        if (try_to_save(launch, call))
            return;
        launch->record.reason = launch->record.reason ? launch->record.reason : REFUSED_SNAPSHOT;
        turn_begin_write(queue->context);
    } else {
        launch_search_anew();
    }
    if (launch_may_wait_for_others(launch))
        ring_hold_news(launch->queue, false);
    launch_count_writer(launch, 1);
    run_unsaved(launch, call);
    launch_count_writer(launch, -1);
    turn_end_write(queue->context);
    launch_free(launch);
}
