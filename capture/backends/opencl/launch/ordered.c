/* Saves a launch without depending on a wait, for when a wait could deadlock. The app's queue gets
 *
 *     reads, [first gate] kernel, reads, [second gate] marker
 *
 * and the watcher opens each gate once it has stored what was read. The app gets the marker's event
 * in place of the kernel's, so whatever waits for the kernel waits for its outputs too.
 *
 * Launches that become ready together would each hold a copy of their memory. So where that is
 * much, the first reads follow a marker and one more gate, which opens when the budget has room. */
#include "capture/backends/opencl/commands/turn.h"
#include "capture/backends/opencl/launch/budget.h"
#include "capture/backends/opencl/launch/gates.h"
#include "capture/backends/opencl/launch/snapshot.h"
#include "capture/printing/printing.h"

#include <stdlib.h>

/* Smaller copies need no claim. An in-order queue has one launch ready at a time. */
enum {
    MIN_CLAIM = 1 << 10,
    MIN_CLAIM_IN_ORDER = 1 << 20
};

#define GIVEN_UP "the app had begun to exit before this launch finished"

struct job {
    struct watch watch; /* first, so that a watch is its job */
    struct launch *launch;
    struct snapshot snapshot;
    struct chain chain;
    struct gates gates;
    cl_event ready; /* with GATE_READS: the marker that says so */
    cl_event inputs_read, kernel, outputs_read;
    struct claim claim;    /* its size is 0 until it has been made */
    bool queues_were_idle; /* at its enqueue */
    /* Locked. */
    bool *saved;     /* tells an enqueue that still waits for this job */
    bool is_overdue; /* that enqueue gave up */
};

static struct job *job_new(struct launch *launch)
{
    struct job *job = watcher_start() ? track_alloc(1, sizeof *job) : NULL;
    if (job && gates_make(&job->gates, GATE_MARKER, launch->queue)) {
        job->launch = launch;
        return job;
    }
    free(job);
    return NULL;
}

static void end_job(struct watch *watch, cl_int status)
{
    (void)status;
    struct job *job = (struct job *)watch;
    snapshot_release(&job->snapshot);
    gates_release(&job->gates);
    if (job->kernel)
        driver.clReleaseEvent(job->kernel);
    chain_free(&job->chain);
    launch_free(job->launch);
    if (job->claim.size)
        budget_give_back(&job->claim);
    free(job);
}

static void watch_for(struct job *job, cl_event event, void (*next)(struct watch *, cl_int))
{
    watcher_watch(&job->watch, event, next);
}

/* Counts it in, or out, as a launch that goes on behind the app's back. */
static void count_job(struct job *job, int step)
{
    size_t count;
    struct allocation **memory = launch_memory(job->launch, &count);
    struct context *context = job->launch->queue->context;
    context->running += (unsigned)step;
    context->unfinished += (unsigned)step;
    state_lock();
    for (size_t i = 0; i < job->launch->direct_count; i++)
        memory[i]->launches += (unsigned)step;
    if (job->is_overdue)
        turn_count_overdue(step);
    if (job->saved)
        *job->saved = step < 0;
    state_changed();
    state_unlock();
}

static void wait_patiently(struct job *job, const bool *saved, const struct queue *queue)
{
    uint64_t deadline = recorder_now() + PATIENCE_NS;
    driver.clFlush(queue->object.handle);
    state_lock();
    while (!*saved && state_wait_until(deadline))
        continue;
    if (!*saved) {
        job->saved = NULL;
        job->is_overdue = true;
        turn_count_overdue(1);
    }
    state_unlock();
}

static bool enqueue_has_returned(const struct job *job)
{
    state_lock();
    bool returned = !job->saved;
    state_unlock();
    return returned;
}

static void refuse(struct job *job, const char *reason)
{
    job->snapshot.record.version_count = 0;
    job->snapshot.record.reason = reason;
}

/* Once its gates were given up, the kernel has run on and its outputs overwrite the copies. */
static void save_snapshot(struct job *job, enum clc_kind kind, cl_int status)
{
    if (gates_given_up(&job->gates))
        refuse(job, GIVEN_UP);
    else
        snapshot_save(&job->snapshot, kind, status);
}

static void write_snapshot(struct job *job, enum clc_kind kind)
{
    if (gates_given_up(&job->gates))
        refuse(job, GIVEN_UP);
    snapshot_write(&job->snapshot, kind);
}

static void save_outputs(struct watch *watch, cl_int status)
{
    struct job *job = (struct job *)watch;
    uint64_t start = recorder_now();
    cl_int kernel_status = event_status(job->kernel);
    cl_int error = kernel_status < 0 ? kernel_status : status;
    pending_record(job->kernel, kernel_status, &job->launch->execution);
    if (job->launch->record.saved) {
        printing_record(&job->launch->listener, job->launch->record.id);
        save_snapshot(job, CLC_RECORD_OUTPUTS, error ? error : job->chain.error);
        snapshot_check_host(&job->snapshot, enqueue_has_returned(job));
        write_snapshot(job, CLC_RECORD_OUTPUTS);
        recorder_overhead(job->launch->record.call, start, "save outputs");
    }
    order_leave(job->launch->place);
    job->launch->place = NULL;
    count_job(job, -1);
    gates_finish(&job->gates, job->kernel, error == CL_COMPLETE, watch, end_job);
}

/* Its list of memory is in the capture by now, so it is too late to add to it. */
static bool reaches_more(struct job *job)
{
    size_t count;
    launch_follow_pointers(job->launch);
    struct allocation **memory = launch_memory(job->launch, &count);
    /* A stale word may happen to lead into memory that was allocated since. */
    for (size_t i = job->snapshot.count; i < count; i++)
        if (memory[i]->record.call < job->launch->record.call)
            return true;
    return false;
}

static void save_inputs(struct watch *watch, cl_int status)
{
    struct job *job = (struct job *)watch;
    uint64_t start = recorder_now();
    if (job->launch->record.saved) {
        save_snapshot(job, CLC_RECORD_INPUTS, status);
        if (!job->snapshot.record.reason && !job->queues_were_idle && reaches_more(job))
            refuse(job, "a pointer to undeclared memory was stored in its SVM after its enqueue");
        write_snapshot(job, CLC_RECORD_INPUTS);
        recorder_overhead(job->launch->record.call, start, "save inputs");
    }
    if (job->gates.app_event)
        job->gates.app_event->started = status == CL_COMPLETE;
    if (job->launch->record.saved)
        clc_listen(&job->launch->listener, device_driver_code(job->launch->queue->device));
    gates_open(&job->gates, GATE_KERNEL);
    watch_for(job, job->outputs_read, save_outputs);
}

static void start_reads(void *owner)
{
    struct job *job = owner;
    gates_open(&job->gates, GATE_READS);
    watch_for(job, job->inputs_read, save_inputs);
}

static uint64_t size_of_copies(const struct launch *launch)
{
    size_t count;
    struct allocation **memory = launch_memory(launch, &count);
    uint64_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += memory[i]->host_readable ? 0 : memory[i]->record.size;
    return size;
}

static void claim_room(struct watch *watch, cl_int status)
{
    struct job *job = (struct job *)watch;
    if (status != CL_COMPLETE) {
        start_reads(job);
        return;
    }
    job->claim = (struct claim){size_of_copies(job->launch), start_reads, .owner = job};
    budget_ask(&job->claim);
}

/* A kernel that may never end by itself must keep no other waiting. */
static bool needs_claim(const struct launch *launch)
{
    return !recorder_settings()->never_wait && !launch_may_wait_for_others(launch) &&
           size_of_copies(launch) >=
               (queue_in_order(launch->queue) ? MIN_CLAIM_IN_ORDER : MIN_CLAIM);
}

static void hold_reads(struct job *job)
{
    chain_mark(&job->chain);
    job->ready = job->chain.last;
    if (job->ready)
        chain_hold(&job->chain, gates_make(&job->gates, GATE_READS, job->launch->queue));
}

static void start_watching(struct job *job)
{
    count_job(job, 1);
    gates_list(&job->gates);
    if (job->gates.events[GATE_READS]) {
        /* Others may come to wait for it, so it must not lie in the queue until the app flushes. */
        driver.clFlush(job->launch->queue->object.handle);
        watch_for(job, job->ready, claim_room);
    } else {
        watch_for(job, job->inputs_read, save_inputs);
    }
}

static void hold_end(struct job *job, struct api_call *call)
{
    job->outputs_read = job->chain.last;
    cl_int status = gates_hold_end(&job->gates, job->launch->queue, job->kernel, call);
    if (status != CL_SUCCESS)
        job->chain.error = status;
    order_placed(job->launch->place, call, NULL);
    job->launch->queue->busy = true;
}

/* For reads that were enqueued for a kernel that then was not, or not behind a gate. */
static void abandon(struct job *job, struct api_call *call)
{
    if (job->kernel)
        launch_leave_pending(job->launch, call, job->kernel);
    job->kernel = NULL;
    job->launch->queue->busy = true;
    for (enum gate gate = 0; gate < GATE_COUNT; gate++)
        gates_open(&job->gates, gate);
    if (job->chain.last)
        watch_for(job, job->chain.last, end_job);
    else
        end_job(&job->watch, CL_COMPLETE);
}

/* Returns whether the kernel went in behind its reads and its gate, or was refused there. */
static bool enqueue_inputs_and_kernel(struct job *job, struct api_call *call)
{
    struct wait_list waits;
    launch_take_place(job->launch, call, ROLE_SAVED_LAUNCH);
    command_wait_list(call, &waits);
    job->chain = (struct chain){.queue = job->launch->queue, .waits = waits, .keeps_events = true};
    if (needs_claim(job->launch))
        hold_reads(job);
    snapshot_enqueue(&job->snapshot, &job->chain, CLC_RECORD_INPUTS);
    if (!job->chain.last)
        chain_mark(&job->chain);
    job->inputs_read = job->chain.last;
    return !job->chain.error && launch_forward_gated(job->launch, call, waits,
                                                     &job->gates.events[GATE_KERNEL], &job->kernel);
}

bool launch_ordered(struct launch *launch, struct api_call *call, bool patient)
{
    struct job *job = job_new(launch);
    if (!job)
        return false;
    if (!track_in_callback())
        program_save_binaries(launch->program, launch->description->build, call->id);
    launch_follow_pointers(launch);
    job->queues_were_idle = patient;
    bool begun = snapshot_begin(&job->snapshot, launch, false);
    launch_begin_write(launch);
    bool gated = begun && enqueue_inputs_and_kernel(job, call);
    if (!gated) {
        /* The launch goes ahead unsaved, and its wait list gets the driver's own verdict. */
        launch->record.reason = REFUSED_SNAPSHOT;
        job->kernel = command_forward(call, &launch->queue, &launch->execution);
    }
    if (job->kernel)
        launch_commit(launch, call, gated);
    if (job->kernel && gated) {
        chain_follow(&job->chain, job->kernel);
        snapshot_enqueue(&job->snapshot, &job->chain, CLC_RECORD_OUTPUTS);
        hold_end(job, call);
    }
    launch_end_write(launch);
    if (!job->kernel || !gated) {
        abandon(job, call);
        return true;
    }
    snapshot_check(&job->snapshot, 2);
    const struct queue *queue = launch->queue;
    bool saved = false;
    job->saved = patient ? &saved : NULL;
    start_watching(job);
    if (patient)
        wait_patiently(job, &saved, queue);
    return true;
}

bool launch_defer(const struct snapshot *snapshot, const struct chain *chain, struct api_call *call,
                  cl_event kernel)
{
    struct job *job = job_new(snapshot->launch);
    if (!job)
        return false;
    job->snapshot = *snapshot;
    job->chain = *chain;
    job->chain.keeps_events = job->is_overdue = true;
    job->kernel = kernel;
    chain_hold(&job->chain, gates_make(&job->gates, GATE_READS, chain->queue));
    snapshot_defer(&job->snapshot, &job->chain);
    /* The reads that were enqueued before may have no events. */
    chain_mark(&job->chain);
    snapshot_check(&job->snapshot, 0);
    hold_end(job, call);
    count_job(job, 1);
    gates_list(&job->gates);
    gates_open(&job->gates, GATE_READS);
    driver.clFlush(chain->queue->object.handle);
    watch_for(job, job->outputs_read, save_outputs);
    return true;
}
