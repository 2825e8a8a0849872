/* Makes the steps of a timed run ready: their memory, their kernels and the host's bytes. */
#include "replay/trace/timing.h"

#include <stdlib.h>
#include <string.h>

#define MAX_STEPS 4096
#define MAX_BYTES ((uint64_t)1 << 30)
#define SLAB_SIZE ((size_t)4 << 20)
#define ALIGNMENT ((size_t)256)

struct slab {
    struct clc_context *context;
    struct clc_pinned pinned;
    size_t used;
};

static clc_status stage(struct clc_batch *batch, struct clc_context *context, size_t size,
                        uint8_t **data)
{
    struct slab *slab =
        batch->slabs.size ? (struct slab *)(batch->slabs.data + batch->slabs.size) - 1 : NULL;
    if (!slab || slab->context != context || slab->used + size > slab->pinned.size) {
        slab = (struct slab *)clc_buffer_room(&batch->slabs, sizeof *slab);
        if (!slab)
            return clc_no_memory();
        *slab = (struct slab){context, {.size = size > SLAB_SIZE ? size : SLAB_SIZE}, 0};
        CLC_TRY(batch->player->plan->backend->lanes->pin(context->handle, &slab->pinned));
        batch->slabs.size += sizeof *slab;
        batch->bytes += slab->pinned.size;
    }
    /* The first touch of a page is no part of a transfer. */
    *data = memset(slab->pinned.data + slab->used, 0, size);
    slab->used += (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    return clc_ok();
}

static clc_status ready_transfer(struct clc_batch *batch, const struct clc_step *step,
                                 const struct clc_memo *memo, struct clc_transfer *transfer)
{
    struct clc_player *player = batch->player;
    *transfer = (struct clc_transfer){.plan = player->plan,
                                      .step = step,
                                      .source = clc_player_resident(player, step->source.memory),
                                      .target = clc_player_resident(player, step->target.memory),
                                      .host_size = memo->host.size};
    if (!memo->host.size)
        return clc_ok();
    bool reads = step->kind == CLC_STEP_READ_BACK;
    const struct clc_resident *resident = reads ? transfer->source : transfer->target;
    CLC_TRY(stage(batch, resident->context, memo->host.size, &transfer->host));
    if (reads)
        return clc_ok();
    CLC_TRY(clc_reader_content(player->session->reader, &memo->host, 0, memo->host.size,
                               transfer->host));
    clc_player_relocate(player, resident, transfer->host, transfer->host_size);
    return clc_ok();
}

static clc_status ready_memory(struct clc_batch *batch, const struct clc_step *step)
{
    struct clc_verdict verdict = {0};
    struct clc_step_result result;
    CLC_TRY(clc_player_step(batch->player, step, &verdict, &result));
    struct clc_played_memory *played =
        clc_ids_find(&batch->player->memory, step->target.memory->allocation.id);
    batch->bytes += step->target.memory->allocation.size;
    return played->resident && played->junk.size
               ? clc_player_put(batch->player, played, &played->junk)
               : clc_ok();
}

static clc_status ready_step(struct clc_batch *batch, size_t index, struct clc_ready_step *ready)
{
    struct clc_player *player = batch->player;
    const struct clc_step *step = &player->plan->steps[index];
    const struct clc_memo *memo = &player->memos[index];
    for (size_t i = 0; i < step->reach_count; i++)
        batch->frees_addresses |= step->reach[i]->last_step == index + 1 &&
                                  clc_allocation_has_address(&step->reach[i]->allocation);
    if (!memo->ran)
        return clc_ok();
    if (step->kind == CLC_STEP_ALLOCATE)
        return ready_memory(batch, step);
    struct clc_played_memory *played = NULL;
    for (size_t i = 0; i < step->reach_count; i++)
        CLC_TRY(clc_player_hold(player, step->reach[i], &played));
    if (step->kind != CLC_STEP_LAUNCH)
        return ready_transfer(batch, step, memo, &ready->transfer);
    if (!(ready->launch = calloc(1, sizeof *ready->launch)))
        return clc_no_memory();
    CLC_TRY(clc_launch_load(player->session->reader, step->launch, &ready->launch->view));
    CLC_TRY(clc_player_make_job(player, step, memo->edits, ready->launch));
    return step->stateful ? clc_history_note_run(ready->launch->job) : clc_ok();
}

/* An address that the app freed and got again can be had only once its first owner is gone. */
static bool is_full(const struct clc_batch *batch)
{
    const struct clc_step *next = &batch->player->plan->steps[batch->end_step];
    return batch->end_step - batch->first_step >= MAX_STEPS || batch->bytes >= MAX_BYTES ||
           (batch->frees_addresses && next->kind == CLC_STEP_ALLOCATE);
}

clc_status clc_batch_fill(struct clc_batch *batch, size_t end)
{
    while (batch->end_step < end && !is_full(batch)) {
        const struct clc_order *order = &batch->player->plan->orders[batch->end_order++];
        while (batch->end_step < order->end && batch->end_step < end) {
            struct clc_ready_step *ready =
                (struct clc_ready_step *)clc_buffer_room(&batch->steps, sizeof *ready);
            if (!ready)
                return clc_no_memory();
            *ready = (struct clc_ready_step){0};
            batch->steps.size += sizeof *ready;
            CLC_TRY(ready_step(batch, batch->end_step++, ready));
        }
    }
    return clc_ok();
}

bool clc_batch_read_the_same(const struct clc_batch *batch)
{
    const struct clc_ready_step *ready = (const void *)batch->steps.data;
    for (size_t i = batch->first_step; i < batch->end_step; i++, ready++) {
        const struct clc_transfer *transfer = &ready->transfer;
        if (!transfer->host || transfer->step->kind != CLC_STEP_READ_BACK)
            continue;
        if (transfer->source->allocation.kind != CLC_ALLOCATION_IMAGE)
            (void)clc_relocate_back(&batch->player->relocation, transfer->host,
                                    transfer->host_size);
        struct clc_content read = clc_content_of(transfer->host, transfer->host_size);
        if (!clc_content_equal(&read, &batch->player->memos[i].host))
            return false;
    }
    return true;
}

void clc_batch_empty(struct clc_batch *batch)
{
    struct clc_player *player = batch->player;
    const struct clc_ready_step *ready = (const void *)batch->steps.data;
    for (size_t i = batch->first_step; i < batch->end_step; i++, ready++) {
        if (ready->launch)
            clc_played_launch_free(ready->launch);
        free(ready->launch);
        clc_player_retire(player, &player->plan->steps[i]);
    }
    const struct slab *slabs = (const void *)batch->slabs.data;
    for (size_t i = 0; i < batch->slabs.size / sizeof *slabs; i++)
        player->plan->backend->lanes->unpin(slabs[i].context->handle, &slabs[i].pinned);
    clc_buffer_free(&batch->steps);
    clc_buffer_free(&batch->slabs);
    *batch = (struct clc_batch){.player = player,
                                .first_order = batch->end_order,
                                .end_order = batch->end_order,
                                .first_step = batch->end_step,
                                .end_step = batch->end_step};
}
