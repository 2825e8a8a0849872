/* Puts commands in an order in which they can run one at a time. That is the order of their calls,
 * except that a user event holds back the commands that wait for it, and those behind them. */
#include "replay/backends/opencl/trace/planner.h"

#include "format/api/api.h"

#include <string.h>
#include <utlist.h>

static bool must_wait(const struct clc_planner *planner, const struct clc_held *command)
{
    const struct clc_planned_queue *queue = command->queue;
    if (queue &&
        (queue->barred || (queue->holding && (!queue->out_of_order || command->waits_for_all))))
        return true;
    for (size_t i = 0; i < command->wait_count; i++) {
        const bool *pending = clc_ids_find(&planner->events, command->waits[i]);
        if (pending && *pending)
            return true;
    }
    return false;
}

static void block_queue(const struct clc_held *command)
{
    if (!command->queue)
        return;
    command->queue->holding = true;
    command->queue->barred = command->queue->barred || command->is_barrier;
}

static clc_status set_pending(struct clc_planner *planner, uint64_t event, bool value)
{
    bool *pending = clc_ids_add(&planner->events, event, sizeof(uint64_t));
    if (!pending)
        return clc_no_memory();
    *pending = value && event;
    return clc_ok();
}

/* `command` is NULL for what the host does itself. */
static clc_status emit(struct clc_planner *planner, const struct clc_held *command,
                       struct clc_bytes steps)
{
    clc_buffer_append(&planner->plan->step_bytes, steps.data, steps.size);
    CLC_TRY(clc_buffer_status(&planner->plan->step_bytes));
    if (command)
        return clc_planner_place(planner, command);
    return steps.size ? clc_planner_place_on_host(planner) : clc_ok();
}

static clc_status hold(struct clc_planner *planner, const struct clc_held *command)
{
    struct clc_arena *arena = &planner->arena;
    struct clc_held *held = clc_arena_copy(arena, command, sizeof *command);
    if (!held)
        return clc_no_memory();
    held->waits = clc_arena_copy(arena, command->waits, command->wait_count * sizeof *held->waits);
    held->steps.data = clc_arena_copy(arena, command->steps.data, command->steps.size);
    if (!held->waits || !held->steps.data)
        return clc_no_memory();
    DL_APPEND(planner->held, held);
    block_queue(held);
    return set_pending(planner, held->event, true);
}

/* A command buffer runs on the queues that it is given, or else on those that it was made for. */
static uint64_t queue_of(struct clc_planner *planner, const struct clc_call *call,
                         const struct clc_api_function *function)
{
    const struct clc_value *queues = clc_call_argument(call, "queues");
    if (!queues)
        return clc_value_number(clc_planner_argument(call, function, function->enqueue->queue));
    if (queues->kind == CLC_VALUE_LIST && queues->item_count)
        return clc_value_number(queues->items);
    const uint64_t *own = clc_ids_find(&planner->buffer_queues,
                                       clc_value_number(clc_call_argument(call, "command_buffer")));
    return own ? *own : 0;
}

static clc_status note_command_buffer(struct clc_planner *planner, const struct clc_call *call)
{
    const struct clc_value *queues = clc_call_argument(call, "queues");
    uint64_t *own =
        clc_ids_add(&planner->buffer_queues, clc_value_number(&call->result), sizeof *own);
    if (own && queues && queues->kind == CLC_VALUE_LIST && queues->item_count)
        *own = clc_value_number(queues->items);
    return own ? clc_ok() : clc_no_memory();
}

clc_status clc_planner_order(struct clc_planner *planner, const struct clc_call *call,
                             const struct clc_api_function *function)
{
    const struct clc_api_enqueue *enqueue = function->enqueue;
    if (function->number == CLC_API_clCreateCommandBufferKHR)
        return note_command_buffer(planner, call);
    if (!enqueue)
        return emit(planner, NULL, clc_buffer_bytes(&planner->steps));
    const struct clc_value *waits = clc_planner_argument(call, function, enqueue->wait_list);
    struct clc_held command = {
        .queue = clc_ids_find(&planner->queues, queue_of(planner, call, function)),
        .call = call->id,
        .event = clc_value_number(clc_planner_argument(call, function, enqueue->event)),
        .wait_count = waits->kind == CLC_VALUE_LIST ? waits->item_count : 0,
        .is_barrier = function->does == CLC_DOES_BARRIER,
        .steps = clc_buffer_bytes(&planner->steps),
    };
    command.waits_for_all =
        !command.wait_count && (command.is_barrier || function->does == CLC_DOES_MARKER);
    command.waits =
        clc_arena_array(&planner->scratch, command.wait_count + 1, sizeof *command.waits);
    if (!command.waits)
        return clc_no_memory();
    for (size_t i = 0; i < command.wait_count; i++)
        command.waits[i] = clc_value_number(&waits->items[i]);
    return must_wait(planner, &command) ? hold(planner, &command)
                                        : emit(planner, &command, command.steps);
}

/* A user event that is given an error cancels the commands that wait for it. */
static bool was_cancelled(struct clc_planner *planner, const struct clc_held *command)
{
    const struct clc_call_launches *launch = clc_ids_find(&planner->launches, command->call);
    struct clc_command record;
    clc_status status =
        clc_reader_find(planner->reader, launch ? CLC_RECORD_EXECUTION : CLC_RECORD_COMMAND,
                        launch ? launch->id : command->call, &planner->scratch, &record);
    return !clc_failed(status) && record.status < 0;
}

clc_status clc_planner_user_event(struct clc_planner *planner, uint64_t event, bool complete)
{
    CLC_TRY(set_pending(planner, event, !complete));
    if (!complete)
        return clc_ok();
    struct clc_held *command, *following;
    DL_FOREACH (planner->held, command)
        if (command->queue)
            command->queue->holding = command->queue->barred = false;
    /* A command waits only for earlier ones, so one pass finds all that can go. */
    DL_FOREACH_SAFE (planner->held, command, following) {
        if (must_wait(planner, command)) {
            block_queue(command);
            continue;
        }
        DL_DELETE(planner->held, command);
        CLC_TRY(set_pending(planner, command->event, false));
        if (!was_cancelled(planner, command))
            CLC_TRY(emit(planner, command, command->steps));
    }
    return clc_ok();
}
