/* Plays the steps that are not launches. */
#include "format/base/monotonic.h"
#include "replay/trace/player_state.h"

#include "replay/core/worker.h"
#include "replay/trace/transfers.h"

#include <stdlib.h>
#include <string.h>

/* Its content has size 0 where the call has none. */
static clc_status find_host_data(struct clc_player *player, const struct clc_step *step,
                                 struct clc_host_data *data)
{
    clc_arena_reset(&player->scratch);
    clc_status status = clc_reader_find(player->session->reader, CLC_RECORD_HOST_DATA, step->call,
                                        &player->scratch, data);
    if (clc_failed(status) || data->read_back != (step->kind == CLC_STEP_READ_BACK))
        *data = (struct clc_host_data){0};
    return status.code == CLC_NOT_FOUND ? clc_ok() : status;
}

static clc_status clear(struct clc_resident *resident)
{
    uint8_t *window = resident->place->session->window;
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
    *target = (struct clc_played_memory){.resident = target->resident};
    if (target->resident->home == CLC_HOME_PIPE)
        return target->resident->last_user ? clc_resident_renew(target->resident) : clc_ok();
    struct clc_host_data data;
    CLC_TRY(find_host_data(player, step, &data));
    if (clc_content_stored(&data.content) &&
        data.content.size == target->resident->allocation.size) {
        uint64_t start = clc_now_ns();
        CLC_TRY(clc_player_put(player, target, &data.content));
        result->ns = clc_now_ns() - start;
        result->bytes = data.content.size;
        return clc_ok();
    }
    target->trust = CLC_TRUST_UNCERTAIN;
    target->written =
        target->resident->allocation.flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR);
    return clear(target->resident);
}

static clc_status timed_run(const struct clc_transfer *transfer, struct clc_step_result *result)
{
    uint64_t start = clc_now_ns();
    CLC_TRY(clc_transfer_run(transfer));
    result->ns = clc_now_ns() - start;
    result->bytes = transfer->host_size;
    return clc_ok();
}

static clc_status upload(struct clc_player *player, struct clc_transfer *transfer,
                         const struct clc_content *content, struct clc_step_result *result)
{
    struct clc_relocation *relocation = NULL;
    CLC_TRY(clc_player_relocation(player, &relocation));
    CLC_TRY(clc_reader_content(player->session->reader, content, 0, content->size, transfer->host));
    if (transfer->target->home != CLC_HOME_IMAGE &&
        clc_relocate(relocation, transfer->host, content->size))
        player->relocated = true;
    return timed_run(transfer, result);
}

/* What may be relied on where this memory is read without a launch's snapshot to go by. */
static enum clc_trust trust_as_source(const struct clc_played_memory *source)
{
    const struct clc_allocation *allocation = &source->resident->allocation;
    bool needs_no_map =
        allocation->kind == CLC_ALLOCATION_SVM
            ? (allocation->flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) != 0
            : clc_allocation_is_shared(allocation) && clc_host_can_write(allocation);
    return clc_trust_worse(source->trust, needs_no_map ? CLC_TRUST_UNCERTAIN : CLC_TRUST_EXACT);
}

static void explain_mismatch(const struct clc_played_memory *source, struct clc_step_result *result)
{
    enum clc_trust trust = trust_as_source(source);
    result->kind = CLC_VERDICT_UNCHECKED;
    if (!source->written) {
        result->reason = "it reads memory that no recorded command wrote";
    } else if (source->trust == CLC_TRUST_NEAR) {
        result->reason = "it reads results that match only within a tolerance, and has just a hash";
    } else if (trust == CLC_TRUST_UNCERTAIN) {
        result->kind = CLC_VERDICT_FAILED;
        result->reason = "some of that memory was never written, or not by a recorded command";
    } else {
        result->kind = CLC_VERDICT_DIFFERS;
    }
}

static clc_status read_back(struct clc_player *player, struct clc_transfer *transfer,
                            const struct clc_content *content, struct clc_step_result *result)
{
    struct clc_relocation *relocation = NULL;
    CLC_TRY(clc_player_relocation(player, &relocation));
    CLC_TRY(timed_run(transfer, result));
    if (transfer->source->home != CLC_HOME_IMAGE)
        (void)clc_relocate_back(relocation, transfer->host, content->size);
    struct clc_content actual = clc_content_of(transfer->host, content->size);
    result->checked = true;
    result->kind = CLC_VERDICT_MATCH;
    if (!clc_content_equal(&actual, content))
        explain_mismatch(&player->memory[transfer->step->source.memory->index], result);
    return clc_ok();
}

/* Sets `*known` to false where the capture lacks the host's side. */
static clc_status cross_host(struct clc_player *player, struct clc_transfer *transfer, bool *known,
                             struct clc_step_result *result)
{
    bool is_upload = transfer->step->kind == CLC_STEP_UPLOAD;
    const struct clc_resident *resident = is_upload ? transfer->target : transfer->source;
    struct clc_host_data data;
    CLC_TRY(find_host_data(player, transfer->step, &data));
    *known = is_upload ? clc_content_stored(&data.content) : data.content.size > 0;
    if (!*known && !is_upload)
        *result = (struct clc_step_result){.checked = true,
                                           .kind = CLC_VERDICT_UNCHECKED,
                                           .reason = "what the app read was not recorded"};
    if (!*known)
        return clc_ok();
    if (!resident || data.content.size > resident->allocation.size)
        return clc_fail(CLC_DAMAGED, "the data of %s is larger than its memory",
                        transfer->step->name);
    transfer->host_size = data.content.size;
    transfer->host = malloc(data.content.size);
    if (!transfer->host)
        return clc_no_memory();
    clc_status status = is_upload ? upload(player, transfer, &data.content, result)
                                  : read_back(player, transfer, &data.content, result);
    free(transfer->host);
    transfer->host = NULL;
    return status;
}

static clc_status play(struct clc_player *player, const struct clc_step *step,
                       struct clc_step_result *result)
{
    struct clc_played_memory *source = NULL, *target = NULL;
    if (step->source.memory)
        CLC_TRY(clc_player_hold(player, step->source.memory, &source));
    if (step->target.memory)
        CLC_TRY(clc_player_hold(player, step->target.memory, &target));
    clc_worker_doing("moving data");
    if (step->kind == CLC_STEP_ALLOCATE && target)
        return allocate(player, step, target, result);
    struct clc_transfer transfer = {.plan = player->plan,
                                    .step = step,
                                    .source = source ? source->resident : NULL,
                                    .target = target ? target->resident : NULL};
    bool known = step->kind != CLC_STEP_FOREIGN;
    if (step->kind == CLC_STEP_UPLOAD || step->kind == CLC_STEP_READ_BACK)
        CLC_TRY(cross_host(player, &transfer, &known, result));
    else if (known)
        CLC_TRY(timed_run(&transfer, result));
    if (!target)
        return clc_ok();
    enum clc_trust brought = !known   ? CLC_TRUST_UNCERTAIN
                             : source ? trust_as_source(source)
                                      : CLC_TRUST_EXACT;
    target->trust = step->whole ? brought : clc_trust_worse(target->trust, brought);
    target->written = target->written || !source || source->written;
    target->expected = (struct clc_content){0};
    return clc_ok();
}

clc_status clc_player_step(struct clc_player *player, const struct clc_step *step,
                           struct clc_step_result *result)
{
    *result = (struct clc_step_result){0};
    clc_status status = play(player, step, result);
    if (clc_failed(status) && step->target.memory)
        player->memory[step->target.memory->index].trust = CLC_TRUST_UNCERTAIN;
    clc_player_retire(player, step);
    return status;
}
