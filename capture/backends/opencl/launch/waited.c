/* The usual way to save a launch: the enqueue waits until the kernel and both snapshots are done.
 * Nothing piles up, memory is hashed where it lies, and the app can see nothing half finished.
 * A kernel that takes too long is handed to the watcher, since the app may want to give up on it.
 */
#include "capture/backends/opencl/commands/await.h"
#include "capture/backends/opencl/commands/turn.h"
#include "capture/backends/opencl/launch/snapshot.h"
#include "capture/backends/opencl/launch/watcher.h"
#include "capture/printing/printing.h"

#include <stdlib.h>

static void end_overdue(struct watch *watch, cl_int status)
{
    (void)status;
    driver.clReleaseEvent(watch->event);
    turn_count_overdue(-1);
    free(watch);
}

static bool drain_past_kernels(const struct queue *queue)
{
    cl_event marker;
    if (driver.clEnqueueMarkerWithWaitList(queue->object.handle, 0, NULL, &marker) != CL_SUCCESS)
        return false;
    bool ended = await_command(queue, marker);
    struct watch *watch = !ended && watcher_start() ? track_alloc(1, sizeof *watch) : NULL;
    if (watch) {
        turn_count_overdue(1);
        watcher_watch(watch, marker, end_overdue);
    } else {
        driver.clReleaseEvent(marker);
    }
    return ended;
}

static void drain(struct queue *queue, void *argument)
{
    bool *drained = argument;
    if (!*drained || queue->properties & CL_QUEUE_ON_DEVICE ||
        (!atomic_exchange(&queue->busy, false) && turn_sees_all_commands()))
        return;
    if (queue->device->hangs_on_gates || (!queue->context->running && turn_sees_all_commands()))
        driver.clFinish(queue->object.handle);
    else if (!(*drained = drain_past_kernels(queue)))
        queue->busy = true;
}

bool launch_drain(struct context *context, uint64_t call)
{
    bool drained = true, may_take_long = context->running;
    uint64_t start = recorder_now();
    context_visit_queues(context, drain, &drained);
    pending_harvest_context(context);
    if (may_take_long)
        recorder_overhead(call, start, "wait for earlier commands");
    return drained;
}

static cl_int finish(const struct chain *chain)
{
    chain->queue->busy = false;
    cl_int status = driver.clFinish(chain->queue->object.handle);
    return chain->error ? chain->error : status;
}

static void open_gate(cl_event gate)
{
    if (gate) {
        driver.clSetUserEventStatus(gate, CL_COMPLETE);
        driver.clReleaseEvent(gate);
    }
}

static void save_inputs(struct snapshot *snapshot, uint64_t call)
{
    struct launch *launch = snapshot->launch;
    program_save_binaries(launch->program, launch->description->build, call);
    uint64_t start = recorder_now();
    struct chain chain = {.queue = launch->queue, .keeps_events = !queue_in_order(launch->queue)};
    bool waits = snapshot_enqueue(snapshot, &chain, CLC_RECORD_INPUTS);
    snapshot_save(snapshot, CLC_RECORD_INPUTS, waits ? finish(&chain) : CL_SUCCESS);
    snapshot_release(snapshot);
    chain_free(&chain);
    recorder_overhead(call, start, "save inputs");
}

/* The reads go in behind the kernel before it starts, so that they need no wait of their own. */
static void run_and_save(struct snapshot *snapshot, struct api_call *call, cl_event gate,
                         cl_event event)
{
    struct launch *launch = snapshot->launch;
    struct chain chain = {.queue = launch->queue, .keeps_events = !queue_in_order(launch->queue)};
    chain_follow(&chain, event);
    snapshot_write(snapshot, CLC_RECORD_INPUTS);
    snapshot_enqueue(snapshot, &chain, CLC_RECORD_OUTPUTS);
    if (gate)
        clc_listen(&launch->listener, device_driver_code(launch->queue->device));
    open_gate(gate);
    if (!await_command(launch->queue, event) && launch_defer(snapshot, &chain, call, event))
        return;
    cl_int error = finish(&chain), status = event_status(event);
    uint64_t start = recorder_now();
    pending_record(event, status, &launch->execution);
    printing_record(&launch->listener, launch->record.id);
    snapshot_save(snapshot, CLC_RECORD_OUTPUTS, status < 0 ? status : error);
    snapshot_check(snapshot, 0);
    snapshot_check_host(snapshot, false);
    snapshot_write(snapshot, CLC_RECORD_OUTPUTS);
    snapshot_release(snapshot);
    chain_free(&chain);
    recorder_overhead(launch->record.call, start, "save outputs");
    driver.clReleaseEvent(event);
    launch_free(launch);
}

bool launch_waited(struct launch *launch, struct api_call *call, struct wait_list waits)
{
    launch_follow_pointers(launch);
    struct snapshot snapshot;
    if (!snapshot_begin(&snapshot, launch, true))
        return false;
    launch_take_place(launch, NULL, ROLE_SAVED_LAUNCH);
    snapshot.may_be_skipped = waits.count != 0;
    save_inputs(&snapshot, call->id);
    /* The gate holds the kernel back until its id is known and its inputs are in the capture. */
    cl_event gate = NULL, event;
    if (launch->queue->device->hangs_on_gates) {
        clc_listen(&launch->listener, device_driver_code(launch->queue->device));
        event = command_forward(call, &launch->queue, &launch->execution);
    } else if (!launch_forward_gated(launch, call, waits, &gate, &event)) {
        return false;
    }
    if (event && launch_commit(launch, call, true)) {
        run_and_save(&snapshot, call, gate, event);
        return true;
    }
    launch_begin_write(launch);
    launch_end_write(launch);
    open_gate(gate);
    if (event)
        launch_leave_pending(launch, call, event);
    launch_free(launch);
    return true;
}
