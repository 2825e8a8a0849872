/* Every command but a kernel: what it writes, and what passes to or from the host.
 *
 * The app's memory is read only inside its call, and only while it holds the bytes that the command
 * moves: the command has ended, or nothing can change its source first. Others are staged. */
#include "capture/backends/opencl/commands/await.h"
#include "capture/backends/opencl/commands/command.h"
#include "capture/backends/opencl/commands/host_data.h"
#include "capture/backends/opencl/commands/parts.h"
#include "capture/backends/opencl/commands/staging.h"
#include "capture/backends/opencl/commands/turn.h"

struct transfer {
    struct api_call *call;
    struct enqueued is;
    struct end source, target;
    bool blocking;
    bool is_whole_call; /* and not one command of a buffer */
    bool is_calm;       /* nothing that is ahead of it needs the app, or may hang */
    bool is_settled;    /* nor can any of that write host memory */
    /* What crosses, if `host` has a size. */
    struct clc_host_data data;
    struct host_region host;
    const struct part *device;
};

static uint64_t count_bytes(const struct transfer *transfer)
{
    const size_t *box = call_pointer(transfer->call, "region");
    const struct end *end = transfer->source.part.is_image ? &transfer->source : &transfer->target;
    return box ? box[0] * box[1] * box[2] * (end->part.is_image ? end->memory->image.pixel_size : 1)
               : call_number(transfer->call, "size");
}

static cl_map_flags map_flags(struct api_call *call)
{
    return call_number(call, "map_flags") | call_number(call, "flags");
}

static void *pointer_of(const struct end *end)
{
    return end->part.is_pointer ? end->part.handle : NULL;
}

static void cross(struct transfer *transfer, const struct end *device, bool read_back, void *host)
{
    if (!device->part.allocation || !transfer->is_whole_call || !host_data_is_recorded(read_back))
        return;
    transfer->device = &device->part;
    transfer->host = end_host_side(device, transfer->call, host);
    transfer->data = (struct clc_host_data){transfer->call->id, device->part.allocation->record.id,
                                            device->offset, .read_back = read_back};
}

static void note_map(struct transfer *transfer)
{
    const struct end *end = &transfer->source;
    void *start = end->part.is_pointer ? end->part.handle : as_pointer(transfer->call->result);
    cl_map_flags flags = map_flags(transfer->call);
    if (!end->part.allocation)
        return;
    allocation_map(end->part.allocation,
                   &(struct mapping){.region = end_host_side(end, transfer->call, start),
                                     .part = end->part,
                                     .offset = end->offset,
                                     .writable = flags != CL_MAP_READ});
    /* Where it works, apps write through a mapping for reading, or after the unmap. */
    if (transfer->is.queue->device->shares_host_memory)
        end->part.allocation->exposed = true;
    if (flags != CL_MAP_READ)
        order_define(transfer->is.place, &end->part);
    if (flags & CL_MAP_READ)
        cross(transfer, end, true, start);
}

/* Returns whether the host could write through the mapping. Its bytes are gone after the call. */
static bool prepare_unmap(struct transfer *transfer, const void *start)
{
    struct mapping mapping;
    struct part *part = &transfer->target.part;
    if (!part->allocation || !allocation_find_mapping(part->allocation, start, false, &mapping))
        return true;
    transfer->is.command.bytes = host_region_size(&mapping.region);
    if (!mapping.writable || !host_data_is_recorded(false))
        return mapping.writable;
    transfer->data = (struct clc_host_data){transfer->call->id, part->allocation->record.id,
                                            .offset = mapping.offset};
    if (transfer->is_settled) {
        host_data_record(transfer->data, mapping.region);
    } else {
        mapping.part.handle = part->handle;
        *part = mapping.part;
        transfer->device = part;
        transfer->host = mapping.region;
    }
    return true;
}

/* A copy between pointers is a write or a read where one of them is plain host memory. */
static enum clc_command_kind kind_of(const struct transfer *transfer)
{
    const struct part *source = &transfer->source.part, *target = &transfer->target.part;
    if (!source->is_pointer || !target->is_pointer || !source->allocation == !target->allocation)
        return transfer->call->function->enqueue->kind;
    return source->allocation ? CLC_COMMAND_READ : CLC_COMMAND_WRITE;
}

/* A replay cannot make the bytes that nothing wrote. */
static bool has_unknown_bytes(struct allocation *allocation)
{
    state_lock();
    bool unknown = allocation->blanks.unexplained || allocation->mappings ||
                   (allocation->blanks.count && !allocation->last.size);
    state_unlock();
    return unknown || allocation->unwatched;
}

static void *first_byte(const struct part *part)
{
    return (char *)part->allocation->object.handle + part->offset;
}

static void note_copy(struct transfer *transfer)
{
    const struct end *source = &transfer->source, *target = &transfer->target;
    if (!source->part.allocation || !target->part.allocation)
        return;
    /* The host uses such memory with no call, so a copy from it is an upload, and one into it a
     * read-back. */
    bool is_flat = call_slot(transfer->call, "size");
    if (is_flat && source->part.allocation->fine_grained)
        cross(transfer, target, false, first_byte(&source->part));
    if (!transfer->device && has_unknown_bytes(source->part.allocation))
        allocation_lose_track(target->part.allocation);
    if (!transfer->device && is_flat && target->part.allocation->fine_grained)
        cross(transfer, source, true, first_byte(&target->part));
}

static void note_accepted(struct transfer *transfer)
{
    struct api_call *call = transfer->call;
    struct clc_command *command = &transfer->is.command;
    struct end *source = &transfer->source, *target = &transfer->target;
    void *host = call_pointer(call, "ptr");
    command->source = object_id(source->part.allocation);
    command->target = command->kind == CLC_COMMAND_READ ? 0 : object_id(target->part.allocation);
    if (command->kind == CLC_COMMAND_UNMAP)
        return;
    command->bytes = count_bytes(transfer);
    end_measure(source, call, false, command->bytes);
    if (command->kind == CLC_COMMAND_READ && target->part.allocation) {
        target->part.shape = end_host_side(source, call, target->part.handle);
        target->part.offset += as_slot(target->part.shape.start) - as_slot(target->part.handle);
    } else {
        end_measure(target, call, true, command->bytes);
    }
    if (target->part.allocation)
        order_define(transfer->is.place, &target->part);
    if (command->kind == CLC_COMMAND_MAP)
        note_map(transfer);
    else if (command->kind == CLC_COMMAND_WRITE)
        cross(transfer, target, false, host ? host : pointer_of(source));
    else if (command->kind == CLC_COMMAND_READ)
        cross(transfer, source, true, pointer_of(target));
    else if (command->kind == CLC_COMMAND_COPY)
        note_copy(transfer);
}

static void look_ahead(struct transfer *transfer)
{
    const struct queue *queue = transfer->is.queue;
    struct context *context = queue->context;
    struct wait_list waits;
    if (transfer->blocking || queue->device->hangs_on_gates) {
        transfer->is_calm = transfer->is_settled = true;
        return;
    }
    if (recorder_settings()->memory == CLC_MEMORY_NONE || !turn_sees_all_commands() ||
        !turn_is_calm(context) || !command_wait_list(transfer->call, &waits) ||
        !command_waits_are_commands(context, waits))
        return;
    if (context->unfinished)
        pending_harvest_context(context);
    transfer->is_calm = !context->running;
    transfer->is_settled = !context->unfinished;
}

static void take_bytes(struct transfer *transfer)
{
    struct enqueued *enqueued = &transfer->is;
    enum clc_command_kind kind = enqueued->command.kind;
    bool in_place = transfer->blocking || (transfer->is_settled && kind == CLC_COMMAND_WRITE);
    bool waits = !in_place && transfer->is_calm && kind != CLC_COMMAND_UNMAP &&
                 (!recorder_settings()->never_wait || enqueued->queue->device->hangs_on_gates);
    if (waits) {
        uint64_t start = recorder_now();
        in_place = await_command(enqueued->queue, enqueued->event);
        recorder_overhead(transfer->call->id, start, "wait for a transfer");
    }
    if (!in_place) {
        staging_add(transfer->call, enqueued, transfer->device, &transfer->data, waits);
        return;
    }
    if (!waits || event_status(enqueued->event) == CL_COMPLETE)
        host_data_record(transfer->data, transfer->host);
    pending_add(transfer->call, enqueued);
    transfer->blocking |= waits;
}

/* For a command that may write any object in a list: a migration, or memory of another API. */
static void touch_listed(struct api_call *call)
{
    const cl_mem *list = call_pointer(call, "mem_objects");
    cl_uint count =
        (cl_uint)(call_number(call, "num_mem_objects") | call_number(call, "num_objects"));
    for (cl_uint i = 0; list && i < count; i++) {
        const struct memory *memory = object_find(list[i], OBJECT_MEMORY);
        allocation_begin_write(memory ? memory->allocation : NULL);
        allocation_end_write(memory ? memory->allocation : NULL);
    }
}

static enum role role_of(const struct clc_api_function *function)
{
    if (strstr(function->name, "Barrier") || function->number == CLC_API_clEnqueueWaitForEvents)
        return ROLE_BARRIER;
    return strstr(function->name, "Marker") ? ROLE_MARKER : ROLE_COMMAND;
}

static void forward_untimed(struct api_call *call, struct queue *queue)
{
    const struct clc_api_enqueue *enqueue = call->function->enqueue;
    struct place *place = order_enter(call, queue, role_of(call->function), NULL, 0);
    call_forward(call);
    if (call->status == CL_SUCCESS) {
        queue->busy = true;
        touch_listed(call);
        const cl_event *event =
            enqueue->event >= 0 ? as_pointer(call->slots[enqueue->event]) : NULL;
        if (event && *event)
            event_new(queue, *event, 0);
        order_placed(place, call, NULL);
    }
    order_leave(place);
}

static bool host_can_see(const struct allocation *allocation)
{
    return !allocation || allocation->unwatched || allocation->exposed;
}

static void forward_timed(struct transfer *transfer)
{
    struct api_call *call = transfer->call;
    struct enqueued *enqueued = &transfer->is;
    struct context *context = enqueued->queue->context;
    enum clc_command_kind kind = enqueued->command.kind = kind_of(transfer);
    if (kind == CLC_COMMAND_READ && !transfer->target.part.is_pointer)
        transfer->target = end_at(context, call_pointer(call, "ptr"));
    const void *unmapped = transfer->target.part.is_pointer ? transfer->target.part.handle
                                                            : call_pointer(call, "mapped_ptr");
    struct allocation *written = transfer->target.part.allocation;
    enqueued->spares_host = kind == CLC_COMMAND_UNMAP || !host_can_see(written);
    look_ahead(transfer);
    if (kind == CLC_COMMAND_MAP && map_flags(call) != CL_MAP_READ)
        written = transfer->source.part.allocation;
    if (kind == CLC_COMMAND_UNMAP && !prepare_unmap(transfer, unmapped))
        written = NULL;
    if (written)
        turn_begin_write(context);
    allocation_begin_write(written);
    enqueued->place = order_enter(call, enqueued->queue, ROLE_COMMAND, &written, written != NULL);
    bool accepted = (enqueued->event = command_forward(call, &enqueued->queue, &enqueued->command));
    if (accepted && kind == CLC_COMMAND_UNMAP && transfer->target.part.allocation)
        allocation_find_mapping(transfer->target.part.allocation, unmapped, true,
                                &(struct mapping){0});
    if (accepted && kind == CLC_COMMAND_MIGRATE)
        touch_listed(call);
    if (accepted)
        note_accepted(transfer);
    if (!accepted)
        order_leave(enqueued->place);
    else if (host_region_size(&transfer->host))
        take_bytes(transfer);
    else
        pending_add(call, enqueued);
    if (accepted && transfer->blocking)
        pending_harvest_context(context);
    allocation_end_write(written);
    if (written)
        turn_end_write(context);
}

static void enqueue_command(struct api_call *call, bool is_whole_call)
{
    const struct clc_api_enqueue *enqueue = call->function->enqueue;
    /* Held, because a callback may release the queue before the call returns. */
    struct queue *queue = object_take(as_pointer(call->slots[enqueue->queue]), OBJECT_QUEUE);
    if (!queue) {
        call_forward(call);
    } else if (enqueue->kind == CLC_COMMAND_OTHER) {
        forward_untimed(call, queue);
    } else {
        struct transfer transfer = {.call = call,
                                    .is.queue = queue,
                                    .source = end_find(call, queue->context, false),
                                    .target = end_find(call, queue->context, true),
                                    .blocking = enqueue->blocking >= 0 &&
                                                (cl_bool)call->slots[enqueue->blocking],
                                    .is_whole_call = is_whole_call};
        forward_timed(&transfer);
        object_drop(transfer.source.part.allocation);
        object_drop(transfer.target.part.allocation);
    }
    object_drop(queue);
}

void hook_command(struct api_call *call)
{
    enqueue_command(call, true);
}

void command_enqueue_recorded(struct api_call *call)
{
    enqueue_command(call, false);
}
