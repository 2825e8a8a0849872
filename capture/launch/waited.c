/* The usual way to save a launch: the enqueue waits until the kernel and both snapshots are done.
 * Nothing piles up, memory is hashed where it lies, and the app can see nothing half finished.
 * A kernel that takes too long is handed to the watcher, since the app may give up on it. */
#include "capture/launch/order/await.h"
#include "capture/launch/order/watcher.h"
#include "capture/launch/ways.h"
#include "capture/memory/turn.h"

static void end_overdue(struct fence *fence, int status, void *unused)
{
    (void)fence, (void)status, (void)unused;
    turn_count_overdue(-1);
}

void launch_count_overdue(const struct queue *queue, struct fence *fence)
{
    turn_count_overdue(1);
    if (!watcher_call_back(queue->backend, fence, end_overdue, NULL))
        turn_count_overdue(-1);
}

static bool drain_past_kernels(struct queue *queue)
{
    struct fence *marker;
    if (queue->backend->mark(queue, (struct wait_list){0}, true, &marker) != 0)
        return false;
    bool ended = await_command(queue, marker);
    if (!ended)
        launch_count_overdue(queue, marker);
    queue->backend->release(marker);
    return ended;
}

static void drain(struct queue *queue, void *argument)
{
    bool *drained = argument;
    if (!*drained || queue->on_device ||
        (!queue_set_busy(queue, false) && turn_sees_all_commands()))
        return;
    if (queue->device->runs_in_call || (!queue->context->running && turn_sees_all_commands()))
        queue_finish(queue);
    else if (!(*drained = drain_past_kernels(queue)))
        queue_set_busy(queue, true);
}

bool launch_drain(struct context *context, uint64_t call)
{
    bool drained = true, may_take_long = context->running;
    uint64_t start = recorder_now();
    context_visit_queues(context, turn_sees_all_commands() ? QUEUES_BUSY : QUEUES_OPEN, drain,
                         &drained);
    pending_harvest_context(context);
    if (may_take_long)
        recorder_overhead(call, start, "wait for earlier commands");
    return drained;
}

struct others {
    const struct queue *but;
    bool drained;
};

static void drain_other(struct queue *queue, void *argument)
{
    struct others *others = argument;
    if (queue == others->but || !atomic_exchange(&queue->unswept, false))
        return;
    drain(queue, &others->drained);
    if (!others->drained)
        queue->unswept = true;
}

bool launch_drain_others(struct queue *queue)
{
    struct others others = {queue, true};
    context_visit_queues(queue->context, QUEUES_BUSY, drain_other, &others);
    return others.drained;
}

static int finish(const struct chain *chain)
{
    queue_set_busy(chain->queue, false);
    int status = queue_finish(chain->queue);
    return chain->error ? chain->error : status;
}

static void save_inputs(struct snapshot *snapshot, uint64_t call)
{
    struct launch *launch = snapshot->launch;
    launch_save_code(launch, call);
    uint64_t start = recorder_now();
    struct chain chain = {.queue = launch->queue, .keeps_fences = !launch->queue->in_order};
    bool waits = snapshot_enqueue(snapshot, &chain, CLC_RECORD_INPUTS);
    snapshot_save(snapshot, CLC_RECORD_INPUTS, waits ? finish(&chain) : 0);
    snapshot_release(snapshot);
    chain_free(&chain);
    recorder_overhead(call, start, "save inputs");
}

/* Without gates, nothing keeps the app from its outputs until we have them. */
static void give_up_outputs(struct launch *launch, struct api_call *call, struct fence *event)
{
    clc_stop_listening(&launch->listener);
    recorder_write(
        CLC_RECORD_OUTPUTS,
        &(struct clc_snapshot){
            .id = launch->record.id,
            .reason = "it ran for longer than the second that capture waits on its device"});
    launch_count_writer(launch, 0);
    launch_count_overdue(launch->queue, event);
    launch_leave_pending(launch, call, event);
    launch_free(launch);
}

/* Behind a gate, the reads go in before the kernel starts, and so need no wait of their own. */
static void run_and_save(struct snapshot *snapshot, struct api_call *call, struct fence *gate,
                         struct fence *event)
{
    struct launch *launch = snapshot->launch;
    struct chain chain = {.queue = launch->queue, .keeps_fences = !launch->queue->in_order};
    chain_follow(&chain, event);
    snapshot_write(snapshot, CLC_RECORD_INPUTS);
    if (!gate && !await_command(launch->queue, event)) {
        give_up_outputs(launch, call, event);
        return;
    }
    snapshot_enqueue(snapshot, &chain, CLC_RECORD_OUTPUTS);
    if (gate) {
        launch_listen(launch);
        gate_open_and_release(launch->queue->backend, gate);
        if (!await_command(launch->queue, event) && launch_defer(snapshot, &chain, call, event))
            return;
    }
    int error = finish(&chain), status = launch->queue->backend->status(event);
    uint64_t start = recorder_now();
    pending_record(launch->queue, event, status, &launch->execution);
    launch_record_printed(launch);
    snapshot_save(snapshot, CLC_RECORD_OUTPUTS, status < 0 ? status : error);
    snapshot_check(snapshot, 0);
    snapshot_check_host(snapshot, false);
    snapshot_write(snapshot, CLC_RECORD_OUTPUTS);
    snapshot_release(snapshot);
    chain_free(&chain);
    recorder_overhead(launch->record.call, start, "save outputs");
    launch->queue->backend->release(event);
    launch_free(launch);
}

bool launch_waited(struct launch *launch, struct api_call *call, struct wait_list waits)
{
    launch_follow_pointers(launch, true);
    struct snapshot snapshot;
    if (!snapshot_begin(&snapshot, launch, true))
        return false;
    launch_take_ticket(launch, NULL, ROLE_SAVED_LAUNCH);
    snapshot.may_be_skipped = waits.count != 0;
    save_inputs(&snapshot, call->id);
    /* The gate holds the kernel back until its id is known and its inputs are in the capture. */
    struct fence *gate = NULL, *event;
    if (!queue_has_gates(launch->queue)) {
        launch_listen(launch);
        event = command_forward(call, launch->queue, &launch->execution);
    } else if (!launch_forward_gated(launch, call, waits, &gate, &event)) {
        return false;
    }
    if (event && launch_commit(launch, call, true)) {
        run_and_save(&snapshot, call, gate, event);
        return true;
    }
    launch_count_writer(launch, 0);
    gate_open_and_release(launch->queue->backend, gate);
    if (event)
        launch_leave_pending(launch, call, event);
    launch_free(launch);
    return true;
}
