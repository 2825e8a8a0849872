/* The usual way to save a launch: the enqueue waits until the kernel and both snapshots are done.
 * Nothing piles up, memory is hashed where it lies, and the app can see nothing half finished. */
#include "capture/opencl/commands/pending.h"
#include "capture/opencl/commands/turn.h"
#include "capture/opencl/launch/snapshot.h"

static void drain(struct queue *queue, void *unused)
{
    (void)unused;
    if (!(queue->properties & CL_QUEUE_ON_DEVICE) &&
        (atomic_exchange(&queue->busy, false) || !turn_sees_all_commands()))
        driver.clFinish(queue->object.handle);
}

void launch_drain(struct context *context)
{
    context_visit_queues(context, drain, NULL);
    pending_harvest_context(context);
}

static cl_int finish(const struct chain *chain)
{
    chain->queue->busy = false;
    cl_int status = driver.clFinish(chain->queue->object.handle);
    return chain->error ? chain->error : status;
}

static void open_gate(cl_event gate)
{
    if (gate)
        driver.clSetUserEventStatus(gate, CL_COMPLETE);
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

/* The reads go in behind the kernel before it starts, so that one wait covers them all. */
static void run_and_save(struct snapshot *snapshot, cl_event gate, cl_event event)
{
    struct launch *launch = snapshot->launch;
    struct chain chain = {.queue = launch->queue, .keeps_events = !queue_in_order(launch->queue)};
    chain_follow(&chain, event);
    snapshot_write(snapshot, CLC_RECORD_INPUTS);
    snapshot_enqueue(snapshot, &chain, CLC_RECORD_OUTPUTS);
    open_gate(gate);
    cl_int error = finish(&chain), status = event_status(event);
    uint64_t start = recorder_now();
    pending_record(event, status, &launch->execution);
    snapshot_save(snapshot, CLC_RECORD_OUTPUTS, status < 0 ? status : error);
    snapshot_check(snapshot, 0);
    snapshot_write(snapshot, CLC_RECORD_OUTPUTS);
    snapshot_release(snapshot);
    chain_free(&chain);
    recorder_overhead(launch->record.call, start, "save outputs");
}

bool launch_waited(struct launch *launch, struct api_call *call, struct wait_list waits)
{
    launch_follow_pointers(launch);
    struct snapshot snapshot;
    if (!snapshot_begin(&snapshot, launch, true))
        return false;
    snapshot.may_be_skipped = waits.count != 0;
    save_inputs(&snapshot, call->id);
    /* The gate holds the kernel back until its id is known and its inputs are in the capture. */
    cl_event gate = NULL, event;
    if (launch->queue->device->hangs_on_gates)
        event = command_forward(call, &launch->queue, &launch->execution);
    else if (!launch_forward_gated(launch, call, waits, &gate, &event))
        return false;
    if (event && launch_commit(launch, call, true)) {
        run_and_save(&snapshot, gate, event);
        driver.clReleaseEvent(event);
    } else {
        open_gate(gate);
        if (event)
            pending_add(launch->queue, event, &launch->execution, NULL, 0);
    }
    if (gate)
        driver.clReleaseEvent(gate);
    return true;
}
