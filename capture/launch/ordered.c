/* Saves a launch without depending on a wait, for when a wait could deadlock. The app's queue gets
 *
 *     reads, [first gate] kernel, reads, [second gate] marker
 *
 * and the watcher opens each gate once it has stored what was read. The app gets the marker's event
 * in place of the kernel's, so whatever waits for the kernel waits for its outputs too.
 *
 * Launches that become ready together would each hold a copy of their memory. So where that is
 * much, the first reads follow a marker and one more gate, which opens when the budget has room. */
#include "capture/launch/saving.h"
#include "capture/memory/turn.h"

#include <stdlib.h>

/* Smaller copies need no claim. An in-order queue has one launch ready at a time. */
enum {
    MIN_CLAIM = 1 << 10,
    MIN_CLAIM_IN_ORDER = 1 << 20
};

static void release_saving(struct background *background)
{
    struct saving *saving = (struct saving *)background;
    snapshot_release(&saving->snapshot);
    launch_free(saving->launch);
    if (saving->claim.size)
        budget_give_back(&saving->claim);
}

/* Counts it in, or out, as a launch that goes on behind the app's back. */
static void count_saving(struct saving *saving, int step)
{
    struct context *context = saving->launch->queue->context;
    context->running += (unsigned)step;
    context->unfinished += (unsigned)step;
    state_lock();
    for (size_t i = 0; i < saving->launch->direct_count; i++)
        saving->launch->reach[i]->launches += (unsigned)step;
    if (saving->is_overdue)
        turn_count_overdue(step);
    if (saving->saved)
        *saving->saved = step < 0;
    state_changed();
    state_unlock();
}

static void wait_patiently(struct saving *saving, const bool *saved, struct queue *queue)
{
    uint64_t deadline = recorder_now() + PATIENCE_NS;
    queue_flush(queue);
    state_lock();
    while (!*saved && state_wait_until(deadline))
        continue;
    if (!*saved) {
        saving->saved = NULL;
        saving->is_overdue = true;
        turn_count_overdue(1);
    }
    state_unlock();
}

static void refuse(struct saving *saving, const char *reason)
{
    saving->snapshot.record.version_count = 0;
    saving->snapshot.record.reason = reason;
}

/* Once its gates were given up, the kernel has run on and its outputs overwrite the copies. */
static void save_snapshot(struct saving *saving, enum clc_kind kind, int status)
{
    if (!saving->is.given_up)
        snapshot_save(&saving->snapshot, kind, status);
    if (saving->is.given_up)
        refuse(saving, "the app had begun to exit before this launch finished");
}

static void save_outputs(struct watch *watch, int status)
{
    struct saving *saving = (struct saving *)watch;
    uint64_t start = recorder_now();
    int kernel_status = saving->launch->queue->backend->status(saving->is.command);
    int error = kernel_status < 0 ? kernel_status : status;
    pending_record(saving->launch->queue, saving->is.command, kernel_status,
                   &saving->launch->execution);
    if (saving->launch->record.saved) {
        launch_record_printed(saving->launch);
        save_snapshot(saving, CLC_RECORD_OUTPUTS, error ? error : saving->is.chain.error);
        snapshot_check_host(&saving->snapshot, !saving->saved);
        snapshot_write(&saving->snapshot, CLC_RECORD_OUTPUTS);
        recorder_overhead(saving->launch->record.call, start, "save outputs");
    }
    order_leave(saving->launch->ticket);
    saving->launch->ticket = NULL;
    count_saving(saving, -1);
    saving->error = error;
    series_go_on(saving);
}

/* Its list of memory is in the capture by now, so it is too late to add to it. */
static bool reaches_more(struct saving *saving)
{
    launch_follow_pointers(saving->launch, false);
    /* A stale word may happen to lead into memory that was allocated since. */
    for (size_t i = saving->snapshot.count; i < saving->launch->reach_count; i++)
        if (saving->launch->reach[i]->record.call < saving->launch->record.call)
            return true;
    return false;
}

void saving_save_inputs(struct saving *saving, int status, const char *refusal)
{
    uint64_t start = recorder_now();
    if (saving->launch->record.saved) {
        if (refusal)
            refuse(saving, refusal);
        else
            save_snapshot(saving, CLC_RECORD_INPUTS, status);
        if (!saving->snapshot.record.reason && !saving->queues_were_idle && reaches_more(saving))
            refuse(saving,
                   "a pointer to undeclared memory was stored in its SVM after its enqueue");
        snapshot_write(&saving->snapshot, CLC_RECORD_INPUTS);
        recorder_overhead(saving->launch->record.call, start, "save inputs");
    }
    if (saving->is.app_event)
        saving->is.app_event->started = status == FENCE_PASSED;
}

void saving_let_run(struct saving *saving)
{
    if (saving->launch->record.saved)
        launch_listen(saving->launch);
    background_open(&saving->is, GATE_KERNEL);
    watcher_watch(&saving->is.watch, saving->is.chain.last, save_outputs);
}

static void save_inputs(struct watch *watch, int status)
{
    saving_save_inputs((struct saving *)watch, status, NULL);
    saving_let_run((struct saving *)watch);
}

static void start_reads(void *owner)
{
    struct saving *saving = owner;
    background_open(&saving->is, GATE_READS);
    watcher_watch(&saving->is.watch, saving->inputs_read, save_inputs);
}

static uint64_t size_of_copies(const struct launch *launch)
{
    uint64_t size = 0;
    for (size_t i = 0; i < launch->reach_count; i++)
        size += launch->reach[i]->host_readable ? 0 : launch->reach[i]->record.size;
    return size;
}

static void claim_room(struct watch *watch, int status)
{
    struct saving *saving = (struct saving *)watch;
    if (status != FENCE_PASSED) {
        start_reads(saving);
        return;
    }
    saving->claim = (struct claim){size_of_copies(saving->launch), start_reads, .owner = saving};
    budget_ask(&saving->claim);
}

/* A kernel that may never end by itself must keep no other waiting. */
static bool needs_claim(const struct launch *launch)
{
    return !recorder_settings()->never_wait && !launch_may_wait_for_others(launch) &&
           size_of_copies(launch) >= (launch->queue->in_order ? MIN_CLAIM_IN_ORDER : MIN_CLAIM);
}

static void start_watching(struct saving *saving)
{
    if (saving->is.gates[GATE_READS]) {
        /* Others may come to wait for it, so it must not lie in the queue until the app flushes. */
        queue_flush(saving->launch->queue);
        watcher_watch(&saving->is.watch, saving->ready, claim_room);
    } else {
        watcher_watch(&saving->is.watch, saving->inputs_read, save_inputs);
    }
}

/* For reads that were enqueued for a kernel that then was not, or not behind a gate. */
static void abandon(struct saving *saving, struct api_call *call)
{
    if (saving->is.command)
        launch_leave_pending(saving->launch, call, saving->is.command);
    saving->is.command = NULL;
    queue_set_busy(saving->launch->queue, true);
    for (enum gate gate = 0; gate < GATE_COUNT; gate++)
        background_open(&saving->is, gate);
    if (saving->is.chain.last)
        watcher_watch(&saving->is.watch, saving->is.chain.last, background_end);
    else
        background_end(&saving->is.watch, FENCE_PASSED);
}

/* Returns whether the kernel went in behind its reads and its gate, or was refused there. */
static bool enqueue_inputs_and_kernel(struct saving *saving, struct api_call *call)
{
    struct wait_list waits;
    order_gate(saving->launch->ticket, call);
    command_wait_list(call, &waits);
    saving->is.chain.waits = waits;
    if (needs_claim(saving->launch))
        chain_mark(&saving->is.chain);
    if ((saving->ready = saving->is.chain.last))
        background_hold_reads(&saving->is);
    snapshot_enqueue(&saving->snapshot, &saving->is.chain, CLC_RECORD_INPUTS);
    if (!saving->is.chain.last)
        chain_mark(&saving->is.chain);
    saving->inputs_read = saving->is.chain.last;
    return !saving->is.chain.error &&
           launch_forward_gated(saving->launch, call, waits, &saving->is.gates[GATE_KERNEL],
                                &saving->is.command);
}

/* Returns its follower, if it is one. */
static struct follower *take_place(struct saving *saving, struct api_call *call, bool patient)
{
    struct wait_list waits;
    launch_take_ticket(saving->launch, call, ROLE_SAVED_LAUNCH);
    command_wait_list(call, &waits);
    return series_join(saving, waits, !patient && !needs_claim(saving->launch));
}

bool launch_ordered(struct launch *launch, struct api_call *call, bool patient)
{
    struct saving *saving = background_new(sizeof *saving, launch->queue, release_saving);
    if (!saving)
        return false;
    saving->launch = launch;
    if (!call_in_callback())
        launch_save_code(launch, call->id);
    launch_follow_pointers(launch, false);
    saving->queues_were_idle = patient;
    bool begun = snapshot_begin(&saving->snapshot, launch, false);
    launch_count_writer(launch, 1);
    struct follower *follower = begun ? take_place(saving, call, patient) : NULL;
    bool gated = follower || (begun && enqueue_inputs_and_kernel(saving, call));
    /* Else the launch goes ahead unsaved, and its wait list gets the driver's own verdict. */
    if (!gated)
        launch->record.reason = REFUSED_SNAPSHOT;
    if (follower || !gated)
        saving->is.command = command_forward(call, launch->queue, &launch->execution);
    if (saving->is.command)
        launch_commit(launch, call, gated);
    if (saving->is.command && gated) {
        if (follower)
            series_borrow_copies(saving);
        chain_follow(&saving->is.chain, saving->is.command);
        snapshot_enqueue(&saving->snapshot, &saving->is.chain, CLC_RECORD_OUTPUTS);
        background_hold_end(&saving->is, saving->launch->ticket, call);
    }
    launch_count_writer(launch, -1);
    if (!saving->is.command || !gated) {
        series_withdraw(follower);
        abandon(saving, call);
        return true;
    }
    snapshot_check(&saving->snapshot, 2);
    struct queue *queue = launch->queue;
    bool saved = false;
    saving->saved = patient ? &saved : NULL;
    count_saving(saving, 1);
    series_add(saving, follower);
    if (follower)
        return true;
    start_watching(saving);
    if (patient)
        wait_patiently(saving, &saved, queue);
    return true;
}

bool launch_defer(const struct snapshot *snapshot, const struct chain *chain, struct api_call *call,
                  struct fence *kernel)
{
    struct saving *saving = background_new(sizeof *saving, chain->queue, release_saving);
    if (!saving)
        return false;
    saving->launch = snapshot->launch;
    saving->snapshot = *snapshot;
    saving->is.chain = *chain;
    saving->is.chain.keeps_fences = saving->is_overdue = true;
    saving->is.command = kernel;
    background_hold_reads(&saving->is);
    saving->snapshot.may_wait = false;
    for (size_t i = 0; i < snapshot->count; i++)
        reading_defer(&snapshot->readings[i], &saving->is.chain);
    /* The reads that were enqueued before may have no events. */
    chain_mark(&saving->is.chain);
    snapshot_check(&saving->snapshot, 0);
    background_hold_end(&saving->is, saving->launch->ticket, call);
    count_saving(saving, 1);

    background_open(&saving->is, GATE_READS);
    queue_flush(chain->queue);
    watcher_watch(&saving->is.watch, saving->is.chain.last, save_outputs);
    return true;
}
