/* Runs again what a player has checked, on queues that overlap as the app's did, and times that. */
#include "replay/trace/timing.h"

#include "base/monotonic.h"
#include "replay/worker/worker.h"

#include <stdlib.h>

/* For each device. Lanes beyond these share them. */
#define MAX_LANES 64

struct lane {
    void *handle;
    bool busy;
};

struct timing {
    struct clc_player *player;
    const struct clc_lane_backend *backend;
    struct clc_batch batch;
    struct clc_dictionary lanes;
    void **marks;     /* for each order of the batch; NULL where none is needed */
    size_t next_mend; /* in the player's */
    uint64_t started_ns, ns;
};

static clc_status find_lane(struct timing *timing, const struct clc_order *order,
                            struct lane **lane)
{
    *lane = clc_ids_add(&timing->lanes, order->device * MAX_LANES + order->lane % MAX_LANES,
                        sizeof **lane);
    if (!*lane)
        return clc_no_memory();
    if ((*lane)->handle)
        return clc_ok();
    struct clc_context *context = NULL;
    CLC_TRY(clc_player_context(timing->player, order->device, &context));
    return timing->backend->open(context->handle, &(*lane)->handle);
}

static void start_clock(struct timing *timing)
{
    if (!timing->started_ns)
        timing->started_ns = clc_now_ns();
}

/* Waits for every lane, also after one has failed, and stops the clock. */
static clc_status drain(struct timing *timing)
{
    clc_status status = clc_ok();
    for (size_t i = 0; i < timing->lanes.count; i++) {
        struct lane *lane = clc_dictionary_at(&timing->lanes, i);
        clc_status finished = lane->busy ? timing->backend->finish(lane->handle) : clc_ok();
        status = clc_failed(finished) ? finished : status;
        lane->busy = false;
    }
    timing->ns += timing->started_ns ? clc_now_ns() - timing->started_ns : 0;
    timing->started_ns = 0;
    return status;
}

/* Does again what the checked run did to memory besides the commands. That is the host's work. */
static clc_status mend(struct timing *timing, size_t when)
{
    struct clc_player *player = timing->player;
    const struct clc_mend *mends = (const void *)player->mends.data;
    for (; timing->next_mend < player->mends.size / sizeof *mends; timing->next_mend++) {
        const struct clc_mend *next = &mends[timing->next_mend];
        struct clc_played_memory *played = NULL;
        if (next->when > when)
            break;
        CLC_TRY(drain(timing));
        CLC_TRY(clc_player_hold(player, next->memory, &played));
        CLC_TRY(next->merge.unit ? clc_player_apply_merge(player, played->resident, &next->merge)
                                 : clc_player_put(player, played, &next->merge.content));
    }
    return clc_ok();
}

static clc_status start_launch(struct timing *timing, struct lane *lane, struct clc_job *job)
{
    struct clc_launch launch = clc_job_launch(job);
    for (size_t i = 0; i < job->view->memory_count; i++)
        job->residents[i]->scanned = job->residents[i]->blank = false;
    return lane ? timing->backend->launch(job->context->handle, lane->handle, job->kernel, &launch)
                : job->context->backend->run(job->context->handle, job->kernel, &launch,
                                             &(uint64_t){0});
}

static clc_status start_transfer(struct timing *timing, struct lane *lane,
                                 struct clc_transfer *transfer)
{
    transfer->lane = lane ? lane->handle : NULL;
    CLC_TRY(transfer->plan->backend->run(transfer));
    if (transfer->step->kind != CLC_STEP_READ_BACK || !transfer->target)
        return clc_ok();
    if (lane)
        CLC_TRY(timing->backend->finish(lane->handle));
    return clc_transfer_deliver(transfer);
}

/* Earlier batches have ended. */
static clc_status await(struct timing *timing, struct lane *lane, size_t order)
{
    size_t first = timing->batch.first_order;
    void *mark = order >= first ? timing->marks[order - first] : NULL;
    return mark ? timing->backend->await(lane ? lane->handle : NULL, mark) : clc_ok();
}

static clc_status start_step(struct timing *timing, struct lane *lane, size_t index)
{
    const struct clc_trace_plan *plan = timing->player->plan;
    const struct clc_step *step = &plan->steps[index];
    struct clc_ready_step *ready =
        (struct clc_ready_step *)timing->batch.steps.data + (index - timing->batch.first_step);
    for (size_t i = 0; plan->has_unseen_waits && i < step->reach_count; i++) {
        size_t order = step->earlier[i] ? plan->steps[step->earlier[i] - 1].order : step->order;
        if (plan->orders[order].lane != plan->orders[step->order].lane)
            CLC_TRY(await(timing, lane, order));
    }
    CLC_TRY(mend(timing, 2 * index));
    if (ready->launch && clc_player_sets_inputs(timing->player, ready->launch)) {
        CLC_TRY(drain(timing));
        CLC_TRY(clc_player_set_inputs(timing->player, ready->launch));
    }
    if (ready->launch || ready->transfer.step) {
        start_clock(timing);
        if (lane)
            lane->busy = true;
        CLC_TRY(ready->launch ? start_launch(timing, lane, ready->launch->job)
                              : start_transfer(timing, lane, &ready->transfer));
    }
    return mend(timing, 2 * index + 1);
}

static clc_status start_order(struct timing *timing, size_t index)
{
    const struct clc_trace_plan *plan = timing->player->plan;
    const struct clc_order *order = &plan->orders[index];
    struct lane *lane = NULL;
    if (order->lane)
        CLC_TRY(find_lane(timing, order, &lane));
    for (size_t i = 0; i < order->wait_count; i++)
        CLC_TRY(await(timing, lane, order->waits[i]));
    for (size_t i = index ? order[-1].end : 0; i < order->end && i < timing->batch.end_step; i++)
        CLC_TRY(start_step(timing, lane, i));
    if (!lane || !(order->awaited || plan->has_unseen_waits))
        return clc_ok();
    lane->busy = true;
    return timing->backend->mark(lane->handle, &timing->marks[index - timing->batch.first_order]);
}

static clc_status start_batch(struct timing *timing)
{
    const struct clc_batch *batch = &timing->batch;
    const struct clc_order *orders = timing->player->plan->orders;
    struct lane *lane = NULL;
    for (size_t i = batch->first_order; i < batch->end_order; i++)
        if (orders[i].lane)
            CLC_TRY(find_lane(timing, &orders[i], &lane));
    for (size_t i = batch->first_order; i < batch->end_order; i++) {
        clc_worker_doing("timing the trace");
        CLC_TRY(start_order(timing, i));
    }
    return clc_ok();
}

static clc_status run_batch(struct timing *timing)
{
    size_t count = timing->batch.end_order - timing->batch.first_order;
    timing->marks = (void **)calloc(count, sizeof(void *));
    clc_status status = timing->marks ? start_batch(timing) : clc_no_memory();
    clc_status drained = drain(timing);
    for (size_t i = 0; timing->marks && i < count; i++)
        if (timing->marks[i])
            timing->backend->release_mark(timing->marks[i]);
    free((void *)timing->marks);
    return clc_failed(status) ? status : drained;
}

clc_status clc_player_time(struct clc_player *player, size_t end, struct clc_trace_time *time)
{
    struct timing timing = {player, player->plan->backend->lanes, .batch.player = player};
    clc_status status = clc_ok();
    bool same = true;
    clc_player_rewind(player);
    int muted = clc_mute();
    while (!clc_failed(status) && timing.batch.end_step < end) {
        status = clc_batch_fill(&timing.batch, end);
        if (!clc_failed(status))
            status = run_batch(&timing);
        same = same && !clc_failed(status) && clc_batch_read_the_same(&timing.batch);
        clc_batch_empty(&timing.batch);
    }
    clc_unmute(muted);
    *time = (struct clc_trace_time){timing.ns, timing.lanes.count, !same};
    for (size_t i = 0; i < timing.lanes.count; i++) {
        const struct lane *lane = clc_dictionary_at(&timing.lanes, i);
        if (lane->handle)
            timing.backend->close(lane->handle);
    }
    clc_dictionary_free(&timing.lanes);
    return status;
}
