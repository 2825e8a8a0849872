/* Works out what each command waited for in the app: its queue, its events, and the host's waits.
 * Where that is in doubt it waits for more, which costs overlap and never makes a race. */
#include "replay/backends/opencl/trace/planner.h"

#include "format/api/api.h"

#include <string.h>
#include <utlist.h>

/* A call by which the host learns that commands have ended. It counts from its return, since other
 * threads go on meanwhile. */
struct clc_host_wait {
    uint64_t end_ns;
    const struct clc_planned_queue *queue;
    uint64_t *events;
    size_t event_count;
    struct clc_host_wait *next;
};

static struct clc_order *orders(const struct clc_planner *planner)
{
    return (struct clc_order *)planner->plan->order_bytes.data;
}

/* `place` is 1 more than a position in the orders, or 0. */
static void wait_for(struct clc_planner *planner, size_t place)
{
    if (place--)
        clc_buffer_append(&planner->waits, &place, sizeof place);
}

static void wait_for_events(struct clc_planner *planner, const uint64_t *events, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const size_t *place = clc_ids_find(&planner->event_orders, events[i]);
        wait_for(planner, place ? *place : 0);
    }
}

static void wait_for_queue(struct clc_planner *planner, const struct clc_planned_queue *queue)
{
    for (size_t i = 0; queue && i < CLC_COUNT(queue->tails); i++)
        wait_for(planner, queue->tails[i]);
}

/* It gets the steps that no order has yet, and the waits that were gathered. */
static clc_status add_order(struct clc_planner *planner, uint64_t lane, uint64_t device)
{
    struct clc_trace_plan *plan = planner->plan;
    CLC_TRY(clc_buffer_status(&planner->waits));
    size_t *waits = (size_t *)planner->waits.data, count = 0;
    for (size_t i = 0; i < planner->waits.size / sizeof *waits; i++) {
        struct clc_order *other = &orders(planner)[waits[i]];
        if (other->lane == lane)
            continue;
        other->awaited = true;
        waits[count++] = waits[i];
    }
    struct clc_order order = {
        .end = plan->step_bytes.size / sizeof(struct clc_step),
        .lane = lane,
        .device = device,
        .waits = count ? clc_arena_copy(&plan->arena, waits, count * sizeof *waits) : NULL,
        .wait_count = count};
    clc_buffer_clear(&planner->waits);
    if (count && !order.waits)
        return clc_no_memory();
    clc_buffer_append(&plan->order_bytes, &order, sizeof order);
    return clc_buffer_status(&plan->order_bytes);
}

clc_status clc_planner_place_on_host(struct clc_planner *planner)
{
    return add_order(planner, 0, 0);
}

/* In a queue that is out of order, a command goes behind one that it waits for, if it can. */
static size_t choose_lane(const struct clc_planner *planner, struct clc_planned_queue *queue)
{
    const size_t *waits = (const size_t *)planner->waits.data;
    if (!queue->out_of_order)
        return 0;
    for (size_t i = 0; i < planner->waits.size / sizeof *waits; i++)
        for (size_t lane = 0; lane < CLC_COUNT(queue->tails); lane++)
            if (queue->tails[lane] == waits[i] + 1)
                return lane;
    return queue->turn++ % CLC_COUNT(queue->tails);
}

clc_status clc_planner_place(struct clc_planner *planner, const struct clc_held *command)
{
    struct clc_planned_queue *queue = command->queue;
    /* What it ran beside is not known. */
    if (!queue) {
        for (size_t i = 0; i < planner->queues.count; i++)
            wait_for_queue(planner, clc_dictionary_at(&planner->queues, i));
        return add_order(planner, 0, 0);
    }
    wait_for_events(planner, command->waits, command->wait_count);
    wait_for(planner, queue->barrier);
    if (command->waits_for_all)
        wait_for_queue(planner, queue);
    size_t lane = choose_lane(planner, queue);
    if (!queue->lanes[lane])
        queue->lanes[lane] = ++planner->lane_count;
    CLC_TRY(add_order(planner, queue->lanes[lane], queue->device));
    size_t place = planner->plan->order_bytes.size / sizeof(struct clc_order);
    queue->tails[lane] = place;
    queue->barrier = command->is_barrier ? place : queue->barrier;
    size_t *of_event =
        command->event ? clc_ids_add(&planner->event_orders, command->event, sizeof place) : &place;
    if (!of_event)
        return clc_no_memory();
    *of_event = place;
    return clc_ok();
}

/* A command that runs tells that those before it have ended. */
static bool tells_progress(const struct clc_call *call)
{
    const struct clc_value *state = clc_call_argument(call, "param_value");
    return clc_value_number(clc_call_argument(call, "param_name")) ==
               CL_EVENT_COMMAND_EXECUTION_STATUS &&
           (int64_t)clc_value_number(state) <= CL_RUNNING;
}

static bool is_wait(const struct clc_call *call, const struct clc_api_function *function)
{
    if (function->enqueue)
        return clc_value_number(clc_planner_argument(call, function, function->enqueue->blocking));
    return function->does == CLC_DOES_WAIT || function->number == CLC_API_clGetEventProfilingInfo ||
           (function->number == CLC_API_clGetEventInfo && tells_progress(call));
}

clc_status clc_planner_note_wait(struct clc_planner *planner, const struct clc_call *call,
                                 const struct clc_api_function *function)
{
    /* The capture does not have when the app's callbacks and native kernels ran. */
    if (function->has_callback && (function->does == CLC_DOES_WATCH || function->enqueue))
        planner->plan->has_unseen_waits = true;
    if (!call->returned || !is_wait(call, function))
        return clc_ok();
    const struct clc_value *list = function->enqueue ? NULL : clc_call_argument(call, "event_list");
    const struct clc_value *items = function->enqueue ? NULL : clc_call_argument(call, "event");
    size_t count = items != NULL;
    if (list && list->kind == CLC_VALUE_LIST)
        items = list->items, count = list->item_count;
    struct clc_host_wait *wait = clc_arena_array(&planner->arena, 1, sizeof *wait);
    uint64_t *events = clc_arena_array(&planner->arena, count + 1, sizeof *events);
    if (!wait || !events)
        return clc_no_memory();
    for (size_t i = 0; i < count; i++)
        events[i] = clc_value_number(&items[i]);
    const struct clc_value *queue =
        function->enqueue ? clc_planner_argument(call, function, function->enqueue->queue)
                          : clc_call_argument(call, "command_queue");
    *wait = (struct clc_host_wait){
        call->end_ns, clc_ids_find(&planner->queues, clc_value_number(queue)), events, count, NULL};
    LL_PREPEND(planner->host_waits, wait);
    return clc_ok();
}

clc_status clc_planner_end_waits(struct clc_planner *planner, uint64_t now_ns)
{
    for (struct clc_host_wait **link = &planner->host_waits; *link;) {
        const struct clc_host_wait *wait = *link;
        if (wait->end_ns > now_ns) {
            link = &(*link)->next;
            continue;
        }
        wait_for_queue(planner, wait->queue);
        wait_for_events(planner, wait->events, wait->event_count);
        *link = wait->next;
    }
    return planner->waits.size ? add_order(planner, 0, 0) : clc_ok();
}
