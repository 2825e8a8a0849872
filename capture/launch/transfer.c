#include "capture/launch/transfer.h"

#include "capture/launch/order/await.h"
#include "capture/launch/order/background.h"
#include "capture/launch/order/command.h"
#include "capture/memory/host_data.h"
#include "capture/memory/labels.h"
#include "capture/memory/ring.h"
#include "capture/memory/turn.h"

#include <stdlib.h>
#include <sys/param.h>

/* Takes the bytes of a transfer that cannot be waited for. By the time that it runs, the app may
 * have changed its memory, and it may free it as soon as it ends. So that is never touched: the
 * device's side of the transfer is read into memory of ours, by the app's queue:
 *
 *     transfer, read, [gate] marker
 *
 * The watcher opens the gate once it has stored the bytes, and the app gets the marker's event. */
struct staging {
    struct background is;
    struct enqueued transfer;
    struct clc_host_data data;
    struct reading reading;

    unsigned failed_events; /* of the context, at its enqueue */
    bool overdue;
};

static void release_staging(struct background *background)
{
    reading_end(&((struct staging *)background)->reading, background->chain.queue);
}

static void save(struct watch *watch, int read_status)
{
    struct staging *staging = (struct staging *)watch;
    struct enqueued *transfer = &staging->transfer;
    struct context *context = transfer->queue->context;
    int status = watch->backend->status(transfer->event);
    struct host_region bytes = host_region_flat(staging->reading.data, staging->reading.size);
    if (read_status != FENCE_PASSED || staging->is.chain.error)
        staging->data.reason = "the driver refused the command that saves the bytes";
    /* Intel's driver skips a command behind a failed event, and yet calls it complete. */
    else if (context->failed_events != staging->failed_events)
        staging->data.reason = "the app failed a user event, so the driver may have skipped it";
    if (status == FENCE_PASSED)
        host_data_record(staging->data, bytes);
    pending_record(transfer->queue, transfer->event, status, &transfer->command);
    order_leave(transfer->ticket);
    context->unfinished--;
    if (staging->overdue)
        turn_count_overdue(-1);
    background_finish(&staging->is, status == FENCE_PASSED && !staging->data.reason);
}

/* `overdue`: the caller has waited for it in vain. */
static void staging_add(struct api_call *call, const struct enqueued *transfer,
                        const struct view *view, const struct clc_host_data *data, bool overdue)
{
    struct queue *queue = transfer->queue;
    struct staging *staging = background_new(sizeof *staging, queue, release_staging);
    if (!staging) {
        struct clc_host_data lost = *data;
        lost.reason = "capture could not wait for it, and its device cannot hold it back";

        host_data_record(lost, host_region_flat(NULL, host_region_size(&view->shape)));
        pending_add(call, transfer);
        return;
    }
    staging->transfer = *transfer;
    staging->data = *data;
    staging->failed_events = queue->context->failed_events;
    staging->overdue = overdue;
    staging->is.command = transfer->event;
    queue->context->unfinished++;
    if (overdue)
        turn_count_overdue(1);
    chain_follow(&staging->is.chain, transfer->event);
    background_hold_reads(&staging->is);
    reading_copy(&staging->reading, &staging->is.chain, view, false);
    background_hold_end(&staging->is, transfer->ticket, call);
    background_open(&staging->is, GATE_READS);
    watcher_watch(&staging->is.watch, staging->is.chain.last, save);
}

void transfer_look_ahead(struct transfer *transfer, const struct allocation *target)
{
    labels_catch_up();
    const struct queue *queue = transfer->is.queue;
    struct context *context = queue->context;
    struct wait_list waits;
    transfer->is.spares_host = transfer->is.command.kind == CLC_COMMAND_UNMAP ||
                               (target && !target->unwatched && !target->exposed);
    if (transfer->is.command.kind == CLC_COMMAND_FILL)
        return; /* no bytes cross */
    if (transfer->blocking || queue->device->runs_in_call) {
        transfer->is_calm = transfer->is_settled = true;
        return;
    }
    if (!queue_has_gates(queue) && turn_has_overdue())
        watcher_catch_up();
    if (recorder_settings()->memory == CLC_MEMORY_NONE || !turn_sees_all_commands() ||
        !turn_is_calm(context) || !command_wait_list(transfer->call, &waits) ||
        !command_waits_are_commands(context, waits))
        return;
    if (context->unfinished)
        pending_harvest_context(context);
    transfer->is_calm = !context->running;
    transfer->is_settled = !context->unfinished;
}

void transfer_note_birth(struct transfer *transfer, struct allocation *allocation)
{
    struct queue *queue = transfer->is.queue;
    struct reading reading = {.allocation = allocation, .way = WAY_COPY};
    struct chain chain = {.queue = queue, .keeps_fences = true};
    state_lock();
    bool is_new = allocation->blanks.spans.size && !allocation->first.size &&
                  !allocation->launched && !allocation->mappings;
    state_unlock();
    if (!is_new || allocation->record.size > MAX_JUNK_SIZE || !host_data_wanted() ||
        !transfer->is_calm || !turn_is_calm(queue->context) ||
        (!transfer->blocking && recorder_settings()->never_wait))
        return;
    reading_enqueue(&reading, &chain, true);
    while (chain.last && !await_command(queue, chain.last))
        ;
    if (!chain.error && chain.last && queue->backend->status(chain.last) == FENCE_PASSED)
        host_data_note_birth(allocation, reading.data);
    /* Zeros give nothing away, so there a mapping may as well count as written. */
    bool has_junk = !chain.error && !clc_all_zero(reading.data, reading.size);
    state_lock();
    allocation->first_is_birth &= has_junk;
    state_unlock();
    reading_end(&reading, queue);
    chain_free(&chain);
}

static void end_write(const struct transfer *transfer)
{
    allocation_count_writer(transfer->written, -1);
    if (transfer->written)
        turn_end_write(transfer->is.queue->context);
}

bool transfer_submit(struct transfer *transfer, struct allocation *written)
{
    struct enqueued *enqueued = &transfer->is;
    if ((transfer->written = written))
        turn_begin_write(enqueued->queue->context);
    allocation_count_writer(written, 1);
    /* It may write the host's memory, or be a function of the app's or a graph. */
    if (!transfer->blocking && (!written || written->fine_grained))
        ring_hold_news(enqueued->queue, enqueued->command.kind == CLC_COMMAND_OTHER);
    enqueued->ticket =
        order_enter(transfer->call, enqueued->queue, ROLE_COMMAND, &written, written != NULL);
    if ((enqueued->event = command_forward(transfer->call, enqueued->queue, &enqueued->command)))
        return true;
    order_leave(enqueued->ticket);
    end_write(transfer);
    return false;
}

void transfer_cross(struct transfer *transfer, const struct view *device, struct host_region host,
                    bool read_back)
{
    if (!host_data_is_recorded(read_back))
        return;
    transfer->device = device;
    transfer->host = host;
    transfer->data = (struct clc_host_data){transfer->call->id, object_id(device->allocation),
                                            device->base, .read_back = read_back};
}

/* A replay cannot make the bytes that nothing wrote. */
void transfer_note_copy(struct allocation *source, struct allocation *target)
{
    state_lock();
    target->blanks.unexplained |= source->unwatched || source->blanks.unexplained ||
                                  source->mappings ||
                                  (source->blanks.spans.size && !source->last.size);
    state_unlock();
}

static void take_bytes(struct transfer *transfer)
{
    struct enqueued *enqueued = &transfer->is;
    enum clc_command_kind kind = enqueued->command.kind;
    bool in_place = transfer->blocking || (transfer->is_settled && kind == CLC_COMMAND_WRITE);
    bool waits =
        !in_place && kind != CLC_COMMAND_UNMAP &&
        (queue_has_gates(enqueued->queue) ? transfer->is_calm && !recorder_settings()->never_wait
                                          : !turn_has_overdue() || transfer->is_calm);
    if (waits) {
        uint64_t start = recorder_now();
        in_place = await_command(enqueued->queue, enqueued->event);
        recorder_overhead(transfer->call->id, start, "wait for a transfer");
    }
    if (!in_place) {
        staging_add(transfer->call, enqueued, transfer->device, &transfer->data, waits);
        return;
    }
    if (!waits || enqueued->queue->backend->status(enqueued->event) == FENCE_PASSED)
        host_data_record(transfer->data, transfer->host);
    pending_add(transfer->call, enqueued);
    transfer->blocking |= waits;
}

/* With the lock. A whole copy has the same first bytes, which tell what kernels have left alone. */
static bool inherit_blanks(const struct allocation *from, struct allocation *to, size_t size)
{
    if (!from->first.size || to->first.size || size != from->record.size || size != to->record.size)
        return false;
    to->first = from->first;
    clc_buffer_clear(&to->blanks.spans);
    clc_spans_join(&to->blanks.spans, &from->blanks.spans);
    return true;
}

void transfer_define_copy(const struct transfer *transfer, const struct view *source,
                          const struct view *target)
{
    const struct allocation *from = source->allocation;
    uint64_t at = source->offset, end = at + source->shape.row_size;
    state_lock();
    size_t count = clc_span_count(&from->blanks.spans);
    bool is_fresh =
        !target->allocation->launched && from != target->allocation && !from->context->open_events;
    bool inherits = is_fresh && inherit_blanks(from, target->allocation, source->shape.row_size);
    bool knows =
        is_fresh && !inherits && !from->launched && !from->first_is_birth && !from->unwatched;
    for (size_t i = 0; knows && i <= count; i++) {
        struct clc_span blank =
            i < count ? clc_spans(&from->blanks.spans)[i] : (struct clc_span){end, 0};
        uint64_t stop = MIN(blank.offset, end);
        struct view written = view_of(target->allocation, target->offset + at - source->offset,
                                      stop > at ? stop - at : 0);
        allocation_define_locked(&written);
        at = MAX(at, blank.offset + blank.size);
    }
    state_unlock();
    if (!knows && !inherits)
        order_define(transfer->is.ticket, target);
}

void transfer_end(struct transfer *transfer)
{
    if (host_region_size(&transfer->host))
        take_bytes(transfer);
    else
        pending_add(transfer->call, &transfer->is);
    if (transfer->blocking)
        pending_harvest_context(transfer->is.queue->context);
    end_write(transfer);
}
