/* Saves a launch without depending on a wait, for when a wait could deadlock. The app's queue gets
 *
 *     reads, [first gate] kernel, reads, [second gate] marker
 *
 * and the watcher opens each gate once it has stored what was read. The app gets the marker's event
 * in place of the kernel's, so whatever waits for the kernel waits for its outputs too.
 *
 * Launches that become ready together would each hold a copy of their memory. So where that is
 * much, the first reads follow a marker and one more gate, which opens when the budget has room. */
#include "capture/launch/order/budget.h"
#include "capture/launch/order/gates.h"
#include "capture/launch/ways.h"
#include "capture/memory/turn.h"

#include <stdlib.h>

/* Smaller copies need no claim. An in-order queue has one launch ready at a time. */
enum {
    MIN_CLAIM = 1 << 10,
    MIN_CLAIM_IN_ORDER = 1 << 20
};

struct saving {
    struct watch watch; /* first, so that a watch is its saving */
    struct launch *launch;
    struct snapshot snapshot;
    struct chain chain;
    struct gates gates;
    struct fence *ready; /* with GATE_READS: the marker that says so */
    struct fence *inputs_read, *kernel, *outputs_read;
    struct claim claim;    /* its size is 0 until it has been made */
    bool queues_were_idle; /* at its enqueue */
    /* Locked. */
    bool *saved;     /* tells an enqueue that still waits for this saving */
    bool is_overdue; /* that enqueue gave up */
};

static struct saving *saving_new(struct launch *launch)
{
    struct saving *saving = watcher_start() ? track_alloc(1, sizeof *saving) : NULL;
    if (!saving)
        return NULL;
    saving->launch = launch;
    saving->gates.queue = launch->queue;
    if (gates_make(&saving->gates, GATE_MARKER))
        return saving;
    free(saving);
    return NULL;
}

static void end_saving(struct watch *watch, int status)
{
    (void)status;
    struct saving *saving = (struct saving *)watch;
    snapshot_release(&saving->snapshot);
    gates_release(&saving->gates);
    if (saving->kernel)
        saving->launch->queue->backend->release(saving->kernel);
    chain_free(&saving->chain);
    launch_free(saving->launch);
    if (saving->claim.size)
        budget_give_back(&saving->claim);
    free(saving);
}

static void watch_for(struct saving *saving, struct fence *event, void (*next)(struct watch *, int))
{
    watcher_watch(&saving->watch, saving->launch->queue->backend, event, next);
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

static bool enqueue_has_returned(const struct saving *saving)
{
    state_lock();
    bool returned = !saving->saved;
    state_unlock();
    return returned;
}

static void refuse(struct saving *saving, const char *reason)
{
    saving->snapshot.record.version_count = 0;
    saving->snapshot.record.reason = reason;
}

/* Once its gates were given up, the kernel has run on and its outputs overwrite the copies. */
static void save_snapshot(struct saving *saving, enum clc_kind kind, int status)
{
    if (!saving->gates.given_up)
        snapshot_save(&saving->snapshot, kind, status);
    if (saving->gates.given_up)
        refuse(saving, "the app had begun to exit before this launch finished");
}

static void save_outputs(struct watch *watch, int status)
{
    struct saving *saving = (struct saving *)watch;
    uint64_t start = recorder_now();
    int kernel_status = saving->launch->queue->backend->status(saving->kernel);
    int error = kernel_status < 0 ? kernel_status : status;
    pending_record(saving->launch->queue, saving->kernel, kernel_status,
                   &saving->launch->execution);
    if (saving->launch->record.saved) {
        launch_record_printed(saving->launch);
        save_snapshot(saving, CLC_RECORD_OUTPUTS, error ? error : saving->chain.error);
        snapshot_check_host(&saving->snapshot, enqueue_has_returned(saving));
        snapshot_write(&saving->snapshot, CLC_RECORD_OUTPUTS);
        recorder_overhead(saving->launch->record.call, start, "save outputs");
    }
    order_leave(saving->launch->ticket);
    saving->launch->ticket = NULL;
    count_saving(saving, -1);
    gates_finish(&saving->gates, saving->kernel, error == FENCE_PASSED, watch, end_saving);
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

static void save_inputs(struct watch *watch, int status)
{
    struct saving *saving = (struct saving *)watch;
    uint64_t start = recorder_now();
    if (saving->launch->record.saved) {
        save_snapshot(saving, CLC_RECORD_INPUTS, status);
        if (!saving->snapshot.record.reason && !saving->queues_were_idle && reaches_more(saving))
            refuse(saving,
                   "a pointer to undeclared memory was stored in its SVM after its enqueue");
        snapshot_write(&saving->snapshot, CLC_RECORD_INPUTS);
        recorder_overhead(saving->launch->record.call, start, "save inputs");
    }
    if (saving->gates.app_event)
        saving->gates.app_event->started = status == FENCE_PASSED;
    if (saving->launch->record.saved)
        launch_listen(saving->launch);
    gates_open(&saving->gates, GATE_KERNEL);
    watch_for(saving, saving->outputs_read, save_outputs);
}

static void start_reads(void *owner)
{
    struct saving *saving = owner;
    gates_open(&saving->gates, GATE_READS);
    watch_for(saving, saving->inputs_read, save_inputs);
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

static void hold_reads(struct saving *saving)
{
    chain_mark(&saving->chain);
    saving->ready = saving->chain.last;
    if (saving->ready)
        chain_hold(&saving->chain, gates_make(&saving->gates, GATE_READS));
}

static void start_watching(struct saving *saving)
{
    count_saving(saving, 1);
    gates_list(&saving->gates);
    if (saving->gates.events[GATE_READS]) {
        /* Others may come to wait for it, so it must not lie in the queue until the app flushes. */
        queue_flush(saving->launch->queue);
        watch_for(saving, saving->ready, claim_room);
    } else {
        watch_for(saving, saving->inputs_read, save_inputs);
    }
}

static void hold_end(struct saving *saving, struct api_call *call)
{
    saving->outputs_read = saving->chain.last;
    int status = gates_hold_end(&saving->gates, saving->kernel, call);
    if (status != 0)
        saving->chain.error = status;
    order_enqueued(saving->launch->ticket, call, NULL);
    queue_set_busy(saving->launch->queue, true);
}

/* For reads that were enqueued for a kernel that then was not, or not behind a gate. */
static void abandon(struct saving *saving, struct api_call *call)
{
    if (saving->kernel)
        launch_leave_pending(saving->launch, call, saving->kernel);
    saving->kernel = NULL;
    queue_set_busy(saving->launch->queue, true);
    for (enum gate gate = 0; gate < GATE_COUNT; gate++)
        gates_open(&saving->gates, gate);
    if (saving->chain.last)
        watch_for(saving, saving->chain.last, end_saving);
    else
        end_saving(&saving->watch, FENCE_PASSED);
}

/* Returns whether the kernel went in behind its reads and its gate, or was refused there. */
static bool enqueue_inputs_and_kernel(struct saving *saving, struct api_call *call)
{
    struct wait_list waits;
    launch_take_ticket(saving->launch, call, ROLE_SAVED_LAUNCH);
    command_wait_list(call, &waits);
    saving->chain =
        (struct chain){.queue = saving->launch->queue, .waits = waits, .keeps_fences = true};
    if (needs_claim(saving->launch))
        hold_reads(saving);
    snapshot_enqueue(&saving->snapshot, &saving->chain, CLC_RECORD_INPUTS);
    if (!saving->chain.last)
        chain_mark(&saving->chain);
    saving->inputs_read = saving->chain.last;
    return !saving->chain.error &&
           launch_forward_gated(saving->launch, call, waits, &saving->gates.events[GATE_KERNEL],
                                &saving->kernel);
}

bool launch_ordered(struct launch *launch, struct api_call *call, bool patient)
{
    struct saving *saving = saving_new(launch);
    if (!saving)
        return false;
    if (!call_in_callback())
        launch_save_code(launch, call->id);
    launch_follow_pointers(launch, false);
    saving->queues_were_idle = patient;
    bool begun = snapshot_begin(&saving->snapshot, launch, false);
    launch_count_writer(launch, 1);
    bool gated = begun && enqueue_inputs_and_kernel(saving, call);
    if (!gated) {
        /* The launch goes ahead unsaved, and its wait list gets the driver's own verdict. */
        launch->record.reason = REFUSED_SNAPSHOT;
        saving->kernel = command_forward(call, launch->queue, &launch->execution);
    }
    if (saving->kernel)
        launch_commit(launch, call, gated);
    if (saving->kernel && gated) {
        chain_follow(&saving->chain, saving->kernel);
        snapshot_enqueue(&saving->snapshot, &saving->chain, CLC_RECORD_OUTPUTS);
        hold_end(saving, call);
    }
    launch_count_writer(launch, -1);
    if (!saving->kernel || !gated) {
        abandon(saving, call);
        return true;
    }
    snapshot_check(&saving->snapshot, 2);
    struct queue *queue = launch->queue;
    bool saved = false;
    saving->saved = patient ? &saved : NULL;
    start_watching(saving);
    if (patient)
        wait_patiently(saving, &saved, queue);
    return true;
}

bool launch_defer(const struct snapshot *snapshot, const struct chain *chain, struct api_call *call,
                  struct fence *kernel)
{
    struct saving *saving = saving_new(snapshot->launch);
    if (!saving)
        return false;
    saving->snapshot = *snapshot;
    saving->chain = *chain;
    saving->chain.keeps_fences = saving->is_overdue = true;
    saving->kernel = kernel;
    chain_hold(&saving->chain, gates_make(&saving->gates, GATE_READS));
    saving->snapshot.may_wait = false;
    for (size_t i = 0; i < snapshot->count; i++)
        reading_defer(&snapshot->readings[i], &saving->chain);
    /* The reads that were enqueued before may have no events. */
    chain_mark(&saving->chain);
    snapshot_check(&saving->snapshot, 0);
    hold_end(saving, call);
    count_saving(saving, 1);
    gates_list(&saving->gates);
    gates_open(&saving->gates, GATE_READS);
    queue_flush(chain->queue);
    watch_for(saving, saving->outputs_read, save_outputs);
    return true;
}
