/* The way to save a launch on a discrete GPU. The app's queue gets
 *
 *     [sweep of what may have changed] kernel, sweep of all that it can reach
 *
 * and the enqueue returns at once. The ring's thread writes the records; see memory/ring.h. */
#include "capture/launch/digests.h"
#include "capture/launch/order/await.h"
#include "capture/launch/ways.h"
#include "capture/memory/ring.h"
#include "capture/memory/turn.h"

#include <stdlib.h>

/* A ring takes a tenth of a second to make, which a few small launches do not earn back. */
enum {
    MIN_SIZE = 1 << 20,
    MIN_SMALL_LAUNCHES = 64
};

struct ringed {
    struct job job; /* first, so that a job is its launch */
    struct snapshot snapshot;
    atomic_bool is_awaited; /* by its enqueue */
};

/* Where there are gates, the other ways can save whatever needs the host beside it. */
static bool needs_host(const struct launch *launch)
{
    const struct context *context = launch->queue->context;
    bool needs = launch->prints || launch_may_wait_for_others(launch) || context->failed_events ||
                 (context->has_pointers && launch->pointer_uses != USES_KNOWN) ||
                 !turn_sees_all_commands();
    state_lock();
    for (size_t i = 0; i < launch->reach_count; i++)
        needs |= launch->reach[i]->mappings || launch->reach[i]->record.kind == CLC_ALLOCATION_PIPE;
    state_unlock();
    return needs || snapshot_needs_bytes(launch);
}

bool launch_suits_ring(const struct launch *launch)
{
    const struct queue *queue = launch->queue;
    const struct clc_settings *settings = recorder_settings();
    if (!queue->backend->sweep || !queue->in_order || settings->memory == CLC_MEMORY_UPLOADS)
        return false;
    if (!queue->backend->gate_new)
        return true;
    return (settings->ring || !queue->device->shares_host_memory) && queue_has_gates(queue) &&
           !needs_host(launch);
}

bool launch_merits_ring(const struct launch *launch)
{
    uint64_t size = 0;
    for (size_t i = 0; i < launch->reach_count; i++)
        size += launch->reach[i]->record.size;
    return size >= MIN_SIZE || recorder_settings()->ring || !queue_has_gates(launch->queue) ||
           ++launch->queue->context->small_launches >= MIN_SMALL_LAUNCHES;
}

static void save(struct job *job, enum clc_kind kind, int error)
{
    struct ringed *ringed = (struct ringed *)job;
    struct snapshot *snapshot = &ringed->snapshot;
    if (job->kept->is_tangled)
        snapshot->record.caveat = CAVEAT_TANGLED;
    if (snapshot->digesting)
        snapshot->digesting->sums = ledger_sums(job->kept);
    snapshot_save(snapshot, kind, error);
    if (kind == CLC_RECORD_OUTPUTS)
        snapshot_check_host(snapshot, !ringed->is_awaited);
    snapshot_write(snapshot, kind);
}

static void free_blanks(struct job *job)
{
    for (size_t i = 0; i < job->count; i++)
        clc_buffer_free(&job->readings[i].blanks.spans);
}

static void release(struct job *job)
{
    free_blanks(job);
    launch_free(((struct ringed *)job)->snapshot.launch);
}

static void note_unswept(struct queue *queue, void *argument)
{
    struct job *job = argument;
    if (queue != job->queue && queue->unswept) {
        struct fence *last;
        if (queue->backend->mark(queue, (struct wait_list){0}, true, &last) != 0)
            return;
        if (queue->backend->status(last) > FENCE_PASSED)
            job->is_tangled = true;
        queue->backend->release(last);
    }
}

static struct ringed *begin(struct launch *launch, struct ring *ring, bool idle)
{
    struct ringed *ringed = clc_arena_array(&launch->arena, 1, sizeof *ringed);
    if (!ringed || launch->record.reason || !snapshot_begin(&ringed->snapshot, launch, true))
        return NULL;
    struct job *job = &ringed->job;
    const struct digesting *digesting = ringed->snapshot.digesting;
    *job = (struct job){launch->queue,
                        ringed->snapshot.readings,
                        launch->reach_count,
                        digesting ? &digesting->sums : NULL,
                        save,
                        .release = release};
    for (size_t i = 0; job->sums && i < job->sums->probe_count; i++)
        job->readings[job->count++] = (struct reading){launch->reach[job->sums->probes[i].memory],
                                                       .probe = &job->sums->probes[i]};
    ringed->is_awaited = idle && (launch->prints || launch_may_wait_for_others(launch));
    if (!idle)
        context_visit_queues(launch->queue->context, QUEUES_BUSY, note_unswept, job);
    snapshot_plan_sweeps(&ringed->snapshot);
    state_lock();
    for (size_t i = 0; !digesting && i < launch->reach_count; i++)
        allocation_take_blanks(launch->reach[i], &job->readings[i].blanks);
    state_unlock();
    if (ring_begin(ring, job))
        return ringed;
    free_blanks(job);
    return NULL;
}

/* The host may share its memory, or the driver may have its text to print. */
static void await_end(struct ringed *ringed, struct fence *event)
{
    struct launch *launch = ringed->snapshot.launch;
    bool ended = ringed->is_awaited && await_command(launch->queue, event);
    if (ringed->is_awaited && !ended)
        launch_count_overdue(launch->queue, event);
    if (ended)
        ring_await(&ringed->job);
    ringed->is_awaited = false;
    if (launch->prints && ended) {
        queue_finish(launch->queue);
        launch_record_printed(launch);
    } else if (launch->prints) {
        clc_stop_listening(&launch->listener);
        recorder_write(
            CLC_RECORD_PRINTED,
            &(struct clc_printed){.id = launch->record.id,
                                  .reason = "capture could not wait for what it printed"});
    }
}

bool launch_ringed(struct launch *launch, struct api_call *call, struct ring *ring, bool idle)
{
    struct queue *queue = launch->queue;
    launch_save_code(launch, call->id);
    struct ringed *ringed = begin(launch, ring, idle);
    if (!ringed)
        return false;
    if (launch->prints && ringed->is_awaited)
        launch_listen(launch);
    bool unswept = queue->unswept;
    struct fence *event = command_forward(call, queue, &launch->execution);
    uint64_t sweep = 0;
    if (event && launch_commit(launch, call, true)) {
        queue->unswept = unswept;
        snapshot_note_sweeps(&ringed->snapshot);
        if (ringed->snapshot.digesting && launch_changed_pointers(launch, event))
            ringed->snapshot.record.caveat = CAVEAT_ADDRESSES;
        struct clc_snapshot foreseen = {.id = launch->record.id};
        snapshot_foresee(&ringed->snapshot, &foreseen);
        sweep = ring_end(&ringed->job, &foreseen);
        await_end(ringed, event);
    } else {
        launch_count_writer(launch, 0);
        clc_stop_listening(&launch->listener);
        ring_cancel(&ringed->job);
    }
    if (event)
        pending_add(call, &(struct enqueued){queue, event, launch->execution, .sweep = sweep});
    ring_let_go(&ringed->job);
    return true;
}
