/* Plays the steps that are not launches. */
#include "base/monotonic.h"
#include "replay/trace/player_state.h"

#include "replay/worker/worker.h"

#include <stdlib.h>
#include <string.h>

/* Its content has size 0 where the call has none. */
static clc_status find_host_data(struct clc_player *player, uint64_t call, bool read_back,
                                 struct clc_host_data *data)
{
    clc_arena_reset(&player->scratch);
    clc_status status = clc_reader_find(player->session->reader, CLC_RECORD_HOST_DATA, call,
                                        &player->scratch, data);
    if (clc_failed(status) || data->read_back != read_back)
        *data = (struct clc_host_data){.reason = ""};
    return status.code == CLC_NOT_FOUND ? clc_ok() : status;
}

static clc_status clear(struct clc_resident *resident)
{
    uint8_t *window = resident->context->session->window;
    uint64_t size = resident->allocation.size;
    memset(window, 0, size < CLC_WINDOW_SIZE ? size : CLC_WINDOW_SIZE);
    for (uint64_t done = 0; done < size; done += CLC_WINDOW_SIZE)
        CLC_TRY(clc_resident_write(resident, (int64_t)done,
                                   size - done < CLC_WINDOW_SIZE ? size - done : CLC_WINDOW_SIZE,
                                   window));
    return clc_ok();
}

static clc_status allocate(struct clc_player *player, const struct clc_step *step,
                           struct clc_played_memory *target, struct clc_step_result *result)
{
    if (target->resident->allocation.kind == CLC_ALLOCATION_PIPE)
        return target->resident->last_user ? clc_resident_renew(target->resident) : clc_ok();
    struct clc_host_data data;
    CLC_TRY(find_host_data(player, step->call, false, &data));
    if (clc_content_stored(&data.content) &&
        data.content.size == target->resident->allocation.size) {
        uint64_t start = clc_now_ns();
        CLC_TRY(clc_player_put(player, target, &data.content));
        result->ns = clc_now_ns() - start;
        result->bytes = data.content.size;
        return clc_ok();
    }
    target->trust = target->planned->given ? CLC_TRUST_UNCERTAIN : CLC_TRUST_BLANK;
    target->has_free_bytes = !target->planned->given || target->planned->host_writes_freely;
    return clear(target->resident);
}

static clc_status timed_run(const struct clc_transfer *transfer, struct clc_step_result *result)
{
    uint64_t start = clc_now_ns();
    CLC_TRY(transfer->plan->backend->run(transfer));
    result->ns = clc_now_ns() - start;
    result->bytes = transfer->host_size;
    return clc_ok();
}

/* Makes room for the host's side. */
static clc_status stage(struct clc_transfer *transfer, const struct clc_resident *resident,
                        uint64_t size)
{
    if (size > resident->allocation.size)
        return clc_fail(CLC_DAMAGED, "the data of %s is larger than its memory",
                        transfer->step->name);
    transfer->host_size = size;
    transfer->host = malloc(size);
    return transfer->host ? clc_ok() : clc_no_memory();
}

static clc_status upload(struct clc_player *player, struct clc_transfer *transfer,
                         const struct clc_content *content, struct clc_step_result *result)
{
    CLC_TRY(stage(transfer, transfer->target, content->size));
    CLC_TRY(clc_reader_content(player->session->reader, content, 0, content->size, transfer->host));
    clc_player_relocate(player, transfer->target, transfer->host, transfer->host_size);
    CLC_TRY(timed_run(transfer, result));
    clc_player_note_run(player, (struct clc_memo){.host = *content});
    return clc_ok();
}

clc_status clc_transfer_deliver(const struct clc_transfer *transfer)
{
    struct clc_rect box;
    CLC_TRY(transfer->plan->backend->locate(transfer, true, &box));
    if (clc_rect_volume(&box) != transfer->host_size)
        return clc_fail(CLC_DAMAGED, "the two sides of %s differ in size", transfer->step->name);
    for (uint64_t i = 0; i < box.rows * box.slices; i++)
        CLC_TRY(clc_resident_write(transfer->target, (int64_t)clc_rect_row(&box, i), box.size,
                                   transfer->host + i * box.size));
    return clc_ok();
}

static clc_status read_back(struct clc_player *player, struct clc_transfer *transfer,
                            struct clc_played_memory *source, const struct clc_host_data *data,
                            struct clc_verdict *verdict, struct clc_step_result *result)
{
    bool adopted = false;
    CLC_TRY(stage(transfer, source->resident, data->content.size));
    CLC_TRY(timed_run(transfer, result));
    if (source->resident->allocation.kind != CLC_ALLOCATION_IMAGE)
        (void)clc_relocate_back(&player->relocation, transfer->host, transfer->host_size);
    if (player->remembers)
        clc_player_note_run(
            player, (struct clc_memo){.host = clc_content_of(transfer->host, transfer->host_size)});
    CLC_TRY(clc_player_check_read(player, transfer, source, data, verdict, &adopted));
    if (transfer->target)
        clc_player_relocate(player, source->resident, transfer->host, transfer->host_size);
    player->now++;
    if (adopted && transfer->step->size && source->planned->host_writes_freely &&
        !(source->trust & CLC_TRUST_EDITED))
        CLC_TRY(clc_player_note_mend(
            player, source,
            (struct clc_merge){.box = {data->offset, transfer->host_size, 1, 1, 0, 0},
                               .content = data->content,
                               .unit = 1}));
    return transfer->target ? clc_transfer_deliver(transfer) : clc_ok();
}

/* Sets `*brought` to the trust of the bytes that reach the target. */
static clc_status move(struct clc_player *player, struct clc_transfer *transfer,
                       struct clc_played_memory *source, struct clc_verdict *verdict,
                       struct clc_step_result *result, unsigned *brought)
{
    enum clc_step_kind kind = transfer->step->kind;
    struct clc_host_data data;
    CLC_TRY(find_host_data(player, transfer->step->call, kind == CLC_STEP_READ_BACK, &data));
    *brought = source ? source->trust : CLC_TRUST_EXACT;
    if (kind == CLC_STEP_READ_BACK && source && data.content.size)
        return read_back(player, transfer, source, &data, verdict, result);
    /* A copy has its bytes too where the host may have written them with no call. They would hide
     * a difference that the source has. */
    if (transfer->target && (!source || transfer->step->target.is_pointer) &&
        clc_content_stored(&data.content) &&
        !(*brought & (CLC_TRUST_NEAR | CLC_TRUST_WRONG | CLC_TRUST_EDITED))) {
        *brought = CLC_TRUST_EXACT;
        return upload(player, transfer, &data.content, result);
    }
    if (kind == CLC_STEP_COPY || kind == CLC_STEP_FILL) {
        if (source && transfer->step->source.is_pointer && source->planned->host_writes_freely)
            *brought |= CLC_TRUST_UNCERTAIN;
        CLC_TRY(timed_run(transfer, result));
        clc_player_note_run(player, (struct clc_memo){0});
        return clc_ok();
    }
    *brought = CLC_TRUST_UNCERTAIN;
    verdict->kind = CLC_VERDICT_UNCHECKED;
    verdict->reason = *data.reason ? data.reason : "what the app read was not recorded";
    return clc_ok();
}

/* A copy into memory that the host shares has a record of what it left there. */
static clc_status check_copy(struct clc_player *player, const struct clc_transfer *transfer,
                             bool *equal)
{
    const struct clc_step *step = transfer->step;
    struct clc_host_data data;
    CLC_TRY(find_host_data(player, step->call, true, &data));
    if (data.content.size != step->size)
        return clc_ok();
    uint8_t *ours = clc_arena_array(&player->scratch, step->size, 1);
    if (!ours)
        return clc_no_memory();
    CLC_TRY(clc_contents_read(transfer->target, &player->relocation, step->target.offset,
                              step->size, ours));
    struct clc_content actual = clc_content_of(ours, step->size);
    *equal = clc_content_equal(&actual, &data.content);
    return clc_ok();
}

static clc_status note_write(struct clc_player *player, const struct clc_transfer *transfer,
                             const struct clc_played_memory *source,
                             struct clc_played_memory *target, const struct clc_verdict *verdict)
{
    const struct clc_step *step = transfer->step;
    bool copied = step->kind == CLC_STEP_COPY && !transfer->host_size, known = false;
    if (step->target.is_pointer && !step->size && !transfer->host_size)
        return clc_ok();
    /* No driver's command makes the bytes that are written to a pointer: they are the record's. */
    if (step->target.is_pointer && target->planned->host_writes_freely) {
        known = step->kind == CLC_STEP_FILL ||
                (transfer->host_size && verdict->kind == CLC_VERDICT_MATCH);
        if (copied)
            CLC_TRY(check_copy(player, transfer, &known));
    }
    return known ? clc_player_note_known(transfer, true, target)
                 : clc_player_note_write(transfer, copied ? source : NULL, target);
}

/* An unmapping has all the mapped bytes, though the host may have written few of them, or none. */
static clc_status unmap_edited(struct clc_player *player, const struct clc_transfer *transfer,
                               struct clc_played_memory *target, bool *merged)
{
    struct clc_host_data written, seen;
    CLC_TRY(find_host_data(player, transfer->step->mapped_by, true, &seen));
    CLC_TRY(find_host_data(player, transfer->step->call, false, &written));
    struct clc_merge merge = {.content = written.content,
                              .base = seen.content.size ? seen.content : target->expected};
    CLC_TRY(transfer->plan->backend->locate(transfer, true, &merge.box));
    CLC_TRY(clc_player_merge(player, target, merge, merged));
    if (*merged && !clc_content_equal(&merge.base, &merge.content))
        target->expected = transfer->step->whole ? merge.content : (struct clc_content){0};
    return clc_ok();
}

static clc_status play(struct clc_player *player, const struct clc_step *step,
                       struct clc_verdict *verdict, struct clc_step_result *result)
{
    struct clc_played_memory *source = NULL, *target = NULL;
    if (step->source.memory)
        CLC_TRY(clc_player_hold(player, step->source.memory, &source));
    if (step->target.memory)
        CLC_TRY(clc_player_hold(player, step->target.memory, &target));
    clc_worker_doing("moving data");
    if (step->kind == CLC_STEP_ALLOCATE && target) {
        CLC_TRY(allocate(player, step, target, result));
        clc_player_note_run(player, (struct clc_memo){0});
        return clc_ok();
    }
    struct clc_transfer transfer = {.plan = player->plan,
                                    .step = step,
                                    .source = source ? source->resident : NULL,
                                    .target = target ? target->resident : NULL};
    bool merged = false;
    if (step->mapped_by && target && target->trust & CLC_TRUST_EDITED)
        CLC_TRY(unmap_edited(player, &transfer, target, &merged));
    if (merged)
        return clc_ok();
    unsigned brought = CLC_TRUST_EXACT;
    clc_status status = move(player, &transfer, source, verdict, result, &brought);
    free(transfer.host);
    if (!target)
        return status;
    if (!clc_failed(status))
        status = note_write(player, &transfer, source, target, verdict);
    target->trust = brought | (step->whole ? 0 : target->trust);
    target->expected = (struct clc_content){0};
    if (source && source->writer && (brought || !target->writer)) {
        target->writer = source->writer;
        target->argument = source->argument;
    }
    return status;
}

clc_status clc_player_step(struct clc_player *player, const struct clc_step *step,
                           struct clc_verdict *verdict, struct clc_step_result *result)
{
    *result = (struct clc_step_result){0};
    player->now = 2 * (size_t)(step - player->plan->steps);
    clc_verdict_clear(verdict);
    clc_status status = play(player, step, verdict, result);
    verdict->unseen = step->kind == CLC_STEP_READ_BACK && verdict->kind == CLC_VERDICT_UNCHECKED;
    struct clc_played_memory *target =
        step->target.memory ? clc_ids_find(&player->memory, step->target.memory->allocation.id)
                            : NULL;
    if (clc_failed(status) && target) {
        target->trust |= CLC_TRUST_UNCERTAIN;
        clc_player_settle(target, false);
    }
    clc_player_retire(player, step);
    return status;
}
