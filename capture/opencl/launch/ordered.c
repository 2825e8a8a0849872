/* Saves a launch without depending on a wait, for when a wait could deadlock. The app's queue gets
 *
 *     reads, [first gate] kernel, reads, [second gate] marker
 *
 * and the watcher opens each gate once it has stored what was read. The app gets the marker's event
 * in place of the kernel's, so whatever waits for the kernel waits for its outputs too.
 *
 * Launches that become ready together would each hold a copy of their memory. So where that is
 * much, the first reads follow a marker and one more gate, which opens when the budget has room. */
#include "capture/opencl/commands/pending.h"
#include "capture/opencl/launch/budget.h"
#include "capture/opencl/launch/gates.h"
#include "capture/opencl/launch/snapshot.h"
#include "capture/opencl/launch/watcher.h"
#include "capture/opencl/query.h"

#include <stdlib.h>

/* How long an enqueue waits for a kernel that may itself be waiting for the host. */
enum {
    PATIENCE_NS = 1000000000
};

/* Smaller copies need no claim. An in-order queue has one launch ready at a time. */
enum {
    MIN_CLAIM = 1 << 10,
    MIN_CLAIM_IN_ORDER = 1 << 20
};

#define GIVEN_UP "the app had begun to exit before this launch finished"

struct job {
    struct watch watch; /* first, so that a watch is its job */
    struct launch launch;
    struct snapshot snapshot;
    struct chain chain;
    struct gates gates;
    cl_event inputs_read, kernel, outputs_read, marker;
    cl_event before_reads[2]; /* with GATE_READS: the marker that says it is ready, and that gate */
    struct claim claim;       /* its size is 0 until it has been made */
    struct event *app_event;  /* held; may be NULL */
    bool queues_were_idle;    /* at its enqueue */
    /* Locked. */
    bool *saved;      /* tells an enqueue that still waits for this job */
    bool is_obstacle; /* that enqueue gave up */
};

static void end_job(struct watch *watch, cl_int status)
{
    (void)status;
    struct job *job = (struct job *)watch;
    cl_event events[] = {job->kernel, job->marker};
    snapshot_release(&job->snapshot);
    gates_release(&job->gates);
    for (size_t i = 0; i < CLC_COUNT(events); i++)
        if (events[i])
            driver.clReleaseEvent(events[i]);
    chain_free(&job->chain);
    object_drop(job->app_event);
    launch_free(&job->launch);
    if (job->claim.size)
        budget_give_back(&job->claim);
    free(job);
}

static void watch_for(struct job *job, cl_event event, void (*next)(struct watch *, cl_int))
{
    job->watch.event = event;
    job->watch.finished = next;
    watcher_add(&job->watch);
}

static void give_times(struct event *event, cl_event kernel)
{
    size_t count = event_read_times(kernel, event->times, PROFILING_TIMES);
    if (count == PROFILING_TIMES - 1)
        event->times[count] = event->times[count - 1];
    event->timed = count >= PROFILING_TIMES - 1;
}

static void wait_patiently(struct job *job, const bool *saved, struct queue *queue)
{
    uint64_t deadline = recorder_now() + PATIENCE_NS;
    driver.clFlush(queue->object.handle);
    state_lock();
    while (!*saved && state_wait_until(deadline))
        continue;
    if (!*saved) {
        job->saved = NULL;
        job->is_obstacle = true;
        queue->context->obstacles++;
    }
    state_unlock();
}

static bool outlasted_enqueue(const struct job *job)
{
    state_lock();
    bool outlasted = job->is_obstacle;
    state_unlock();
    return outlasted;
}

static void release_enqueue(struct job *job)
{
    state_lock();
    if (job->saved)
        *job->saved = true;
    job->launch.queue->context->obstacles -= job->is_obstacle;
    state_changed();
    state_unlock();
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
    pending_record(job->kernel, kernel_status, &job->launch.execution);
    if (job->app_event)
        give_times(job->app_event, job->kernel);
    if (job->launch.record.saved) {
        save_snapshot(job, CLC_RECORD_OUTPUTS, error ? error : job->chain.error);
        if (outlasted_enqueue(job))
            job->snapshot.record.caveat = "the host could write its memory while it ran";
        write_snapshot(job, CLC_RECORD_OUTPUTS);
        recorder_overhead(job->launch.record.call, start, "save outputs");
    }
    release_enqueue(job);
    /* Our events count as references to the queue and the context, so those that ended well go
     * before the app can look. PoCL may still touch the ones that failed. */
    if (error == CL_COMPLETE) {
        cl_event gate = gates_take(&job->gates, GATE_MARKER);
        end_job(watch, status);
        if (gate) {
            driver.clSetUserEventStatus(gate, CL_COMPLETE);
            driver.clReleaseEvent(gate);
        }
    } else {
        gates_open(&job->gates, GATE_MARKER);
        watch_for(job, job->marker ? job->marker : job->kernel, end_job);
    }
}

/* Its list of memory is in the capture by now, so it is too late to add to it. */
static bool reaches_more(struct job *job)
{
    size_t count;
    launch_follow_pointers(&job->launch);
    struct allocation **memory = launch_memory(&job->launch, &count);
    /* A stale word may happen to lead into memory that was allocated since. */
    for (size_t i = job->snapshot.count; i < count; i++)
        if (memory[i]->record.call < job->launch.record.call)
            return true;
    return false;
}

static void save_inputs(struct watch *watch, cl_int status)
{
    struct job *job = (struct job *)watch;
    uint64_t start = recorder_now();
    if (job->launch.record.saved) {
        save_snapshot(job, CLC_RECORD_INPUTS, status);
        if (!job->snapshot.record.reason && !job->queues_were_idle && reaches_more(job))
            refuse(job, "a pointer to undeclared memory was stored in its SVM after its enqueue");
        write_snapshot(job, CLC_RECORD_INPUTS);
        recorder_overhead(job->launch.record.call, start, "save inputs");
    }
    if (job->app_event)
        job->app_event->started = status == CL_COMPLETE;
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
    job->claim = (struct claim){size_of_copies(&job->launch), start_reads, .owner = job};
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
    chain_close(&job->chain);
    if (job->chain.last)
        job->gates.events[GATE_READS] =
            driver.clCreateUserEvent(job->launch.queue->context->object.handle, NULL);
    if (!job->gates.events[GATE_READS])
        return;
    job->before_reads[0] = job->chain.last;
    job->before_reads[1] = job->gates.events[GATE_READS];
    job->chain.waits = (struct wait_list){CLC_COUNT(job->before_reads), job->before_reads};
}

static void start_watching(struct job *job)
{
    gates_list(&job->gates);
    if (job->gates.events[GATE_READS]) {
        /* Others may come to wait for it, so it must not lie in the queue until the app flushes. */
        driver.clFlush(job->launch.queue->object.handle);
        watch_for(job, job->before_reads[0], claim_room);
    } else {
        watch_for(job, job->inputs_read, save_inputs);
    }
}

/* Enqueues what follows the kernel, and gives the app its event. */
static void enqueue_outputs(struct job *job, cl_event *app_event)
{
    struct queue *queue = job->launch.queue;
    chain_follow(&job->chain, job->kernel);
    snapshot_enqueue(&job->snapshot, &job->chain, CLC_RECORD_OUTPUTS);
    job->outputs_read = job->chain.last;
    cl_event waits[] = {job->kernel, job->gates.events[GATE_MARKER]};
    cl_int status = enqueue_marker(queue, (struct wait_list){2, waits}, &job->marker);
    if (status != CL_SUCCESS) {
        job->marker = NULL;
        job->chain.error = status;
    }
    if (!app_event)
        return;
    cl_command_type type;
    if (!QUERY(clGetEventInfo, &type, job->kernel, CL_EVENT_COMMAND_TYPE))
        type = CL_COMMAND_NDRANGE_KERNEL;
    *app_event = job->marker ? job->marker : job->kernel;
    driver.clRetainEvent(*app_event);
    job->app_event = object_hold(event_new(queue, *app_event, type));
}

/* For reads that were enqueued for a kernel that then was not, or not behind a gate. */
static void abandon(struct job *job)
{
    if (job->kernel)
        pending_add(job->launch.queue, job->kernel, &job->launch.execution, NULL, 0);
    job->kernel = NULL;
    for (enum gate gate = 0; gate < GATE_COUNT; gate++)
        gates_open(&job->gates, gate);
    if (job->chain.last)
        watch_for(job, job->chain.last, end_job);
    else
        end_job(&job->watch, CL_COMPLETE);
}

/* Returns whether the kernel went in behind its reads and its gate, or was refused there. */
static bool enqueue_inputs_and_kernel(struct job *job, struct api_call *call,
                                      struct wait_list waits)
{
    if (needs_claim(&job->launch))
        hold_reads(job);
    snapshot_enqueue(&job->snapshot, &job->chain, CLC_RECORD_INPUTS);
    chain_close(&job->chain);
    job->inputs_read = job->chain.last;
    uint64_t *event_slot = &call->slots[call->function->enqueue->event], app_event = *event_slot;
    *event_slot = 0;
    bool gated =
        !job->chain.error && launch_forward_gated(&job->launch, call, waits,
                                                  &job->gates.events[GATE_KERNEL], &job->kernel);
    *event_slot = app_event;
    return gated;
}

bool launch_ordered(struct launch *launch, struct api_call *call, struct wait_list waits,
                    bool patient)
{
    struct job *job = watcher_start() ? track_alloc(1, sizeof *job) : NULL;
    if (!job)
        return false;
    if (!track_in_callback())
        program_save_binaries(launch->program, launch->description->build, call->id);
    launch_follow_pointers(launch);
    job->launch = *launch;
    launch = &job->launch;
    job->queues_were_idle = patient;
    job->chain = (struct chain){.queue = launch->queue, .waits = waits, .keeps_events = true};
    job->gates.events[GATE_MARKER] =
        driver.clCreateUserEvent(launch->queue->context->object.handle, NULL);
    bool begun = job->gates.events[GATE_MARKER] && snapshot_begin(&job->snapshot, launch, false);
    launch_begin_write(launch);
    bool gated = begun && enqueue_inputs_and_kernel(job, call, waits);
    if (!gated) {
        /* The launch goes ahead unsaved, and its wait list gets the driver's own verdict. */
        launch->record.reason = REFUSED_SNAPSHOT;
        job->kernel = command_forward(call, &launch->queue, &launch->execution);
    }
    if (job->kernel)
        launch_commit(launch, call, gated);
    if (job->kernel && gated)
        enqueue_outputs(job, call_pointer(call, "event"));
    launch->queue->busy = true;
    launch_end_write(launch);
    if (job->kernel && gated) {
        snapshot_check(&job->snapshot, 2);
        struct queue *queue = launch->queue;
        bool saved = false;
        job->saved = patient ? &saved : NULL;
        start_watching(job);
        if (patient)
            wait_patiently(job, &saved, queue);
    } else {
        abandon(job);
    }
    return true;
}
