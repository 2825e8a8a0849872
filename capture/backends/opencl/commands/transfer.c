/* Describes to the engine every command but a kernel: what it writes, and what crosses. */
#include "capture/launch/transfer.h"
#include "capture/backends/opencl/commands/commands.h"
#include "capture/memory/host_data.h"

struct opencl_transfer {
    struct transfer transfer;
    struct end source, target;
    bool is_whole_call; /* and not one command of a buffer */
};

static uint64_t count_bytes(const struct transfer *transfer)
{
    const size_t *box = call_pointer(transfer->call, "region");
    const struct end *end = OPENCL(transfer, transfer)->source.view.is_image
                                ? &OPENCL(transfer, transfer)->source
                                : &OPENCL(transfer, transfer)->target;
    return box ? box[0] * box[1] * box[2] * (end->view.is_image ? end->memory->image.pixel_size : 1)
               : call_number(transfer->call, "size");
}

static cl_map_flags map_flags(struct api_call *call)
{
    return call_number(call, "map_flags") | call_number(call, "flags");
}

static void *pointer_of(const struct end *end)
{
    return end->view.is_pointer ? end->view.handle : NULL;
}

static void cross(struct transfer *transfer, const struct end *device, bool read_back, void *host)
{
    if (device->view.allocation && OPENCL(transfer, transfer)->is_whole_call)
        transfer_cross(transfer, &device->view, end_host_side(device, transfer->call, host),
                       read_back);
}

/* Whether it is all of an allocation, in which bytes that nothing wrote may be more than zeros. */
static bool holds_junk(const struct view *view, const void *bytes)
{
    size_t size = view->allocation->record.size;
    state_lock();
    bool has_blanks = view->allocation->blanks.spans.size && !view->allocation->first.size;
    state_unlock();
    return has_blanks && !view->is_image && view->shape.row_size == size && size <= MAX_JUNK_SIZE &&
           !clc_all_zero(bytes, size);
}

static void note_map(struct transfer *transfer)
{
    const struct end *end = &OPENCL(transfer, transfer)->source;
    void *start = end->view.is_pointer ? end->view.handle : as_pointer(transfer->call->result);
    cl_map_flags flags = map_flags(transfer->call);
    if (!end->view.allocation)
        return;
    allocation_map(end->view.allocation,
                   &(struct mapping){.region = end_host_side(end, transfer->call, start),
                                     .view = end->view,

                                     .writable = flags != CL_MAP_READ});
    /* Where it works, apps write through a mapping for reading, or after the unmap. */
    if (transfer->is.queue->device->shares_host_memory)
        end->view.allocation->exposed = true;
    if (flags != CL_MAP_READ && transfer->blocking && holds_junk(&end->view, start))
        host_data_note_birth(end->view.allocation, start);
    /* Where the bytes of its birth are known, they tell what the host writes. */
    state_lock();
    bool is_known = end->view.allocation->first_is_birth;
    state_unlock();
    if (flags != CL_MAP_READ && !is_known)
        order_define(transfer->is.ticket, &end->view);
    /* A mapping for writing has the latest bytes too, and an app may read them. */
    if (flags & (CL_MAP_READ | CL_MAP_WRITE))
        cross(transfer, end, true, start);
}

/* Returns whether the host could write through the mapping. Its bytes are gone after the call. */
static bool prepare_unmap(struct transfer *transfer, const void *start)
{
    struct mapping mapping;
    struct view *view = &OPENCL(transfer, transfer)->target.view;
    if (!view->allocation || !allocation_find_mapping(view->allocation, start, false, &mapping))
        return true;
    transfer->is.command.bytes = host_region_size(&mapping.region);
    if (!mapping.writable || !host_data_is_recorded(false))
        return mapping.writable;
    transfer->data = (struct clc_host_data){transfer->call->id, view->allocation->record.id,
                                            .offset = mapping.view.base};
    if (transfer->is_settled) {
        host_data_record(transfer->data, mapping.region);
    } else {
        mapping.view.handle = view->handle;
        *view = mapping.view;
        transfer->device = view;
        transfer->host = mapping.region;
    }
    return true;
}

/* A copy between pointers is a write or a read where one of them is plain host memory. */
static enum clc_command_kind kind_of(const struct transfer *transfer)
{
    const struct view *source = &OPENCL(transfer, transfer)->source.view,
                      *target = &OPENCL(transfer, transfer)->target.view;
    if (!source->is_pointer || !target->is_pointer || !source->allocation == !target->allocation)
        return transfer->call->function->enqueue->kind;
    return source->allocation ? CLC_COMMAND_READ : CLC_COMMAND_WRITE;
}

static void *first_byte(const struct view *view)
{
    return (char *)view->allocation->object.handle + view->offset;
}

static void note_copy(struct transfer *transfer)
{
    const struct end *source = &OPENCL(transfer, transfer)->source,
                     *target = &OPENCL(transfer, transfer)->target;
    if (!source->view.allocation || !target->view.allocation)
        return;
    /* The host uses such memory with no call, so a copy from it is an upload, and one into it a
     * read-back. */
    bool is_flat = call_slot(transfer->call, "size");
    if (is_flat && source->view.allocation->fine_grained)
        cross(transfer, target, false, first_byte(&source->view));
    if (!transfer->device)
        transfer_note_copy(source->view.allocation, target->view.allocation);
    if (!transfer->device && is_flat && target->view.allocation->fine_grained)
        cross(transfer, source, true, first_byte(&target->view));
}

static void note_accepted(struct transfer *transfer)
{
    struct api_call *call = transfer->call;
    struct clc_command *command = &transfer->is.command;
    struct end *source = &OPENCL(transfer, transfer)->source,
               *target = &OPENCL(transfer, transfer)->target;
    void *host = call_pointer(call, "ptr");
    command->source = object_id(source->view.allocation);
    command->target = command->kind == CLC_COMMAND_READ ? 0 : object_id(target->view.allocation);
    if (command->kind == CLC_COMMAND_UNMAP)
        return;
    command->bytes = count_bytes(transfer);
    end_measure(source, call, false, command->bytes);
    if (command->kind == CLC_COMMAND_READ && target->view.allocation) {
        target->view.shape = end_host_side(source, call, target->view.handle);
        target->view.offset += as_slot(target->view.shape.start) - as_slot(target->view.handle);
    } else {
        end_measure(target, call, true, command->bytes);
    }
    if (command->kind == CLC_COMMAND_COPY && source->view.allocation && target->view.allocation &&
        call_slot(call, "size"))
        transfer_define_copy(transfer, &source->view, &target->view);
    else if (target->view.allocation)
        order_define(transfer->is.ticket, &target->view);
    if (command->kind == CLC_COMMAND_MAP)
        note_map(transfer);
    else if (command->kind == CLC_COMMAND_WRITE)
        cross(transfer, target, false, host ? host : pointer_of(source));
    else if (command->kind == CLC_COMMAND_READ)
        cross(transfer, source, true, pointer_of(target));
    else if (command->kind == CLC_COMMAND_COPY)
        note_copy(transfer);
}

/* For a command that may write any object in a list: a migration, or memory of another API. */
static void touch_listed(struct api_call *call)
{
    const cl_mem *list = call_pointer(call, "mem_objects");
    cl_uint count =
        (cl_uint)(call_number(call, "num_mem_objects") | call_number(call, "num_objects"));
    for (cl_uint i = 0; list && i < count; i++) {
        const struct memory *memory = object_find(list[i], OBJECT_MEMORY);
        allocation_count_writer(memory ? memory->allocation : NULL, 0);
    }
}

static enum role role_of(const struct clc_api_function *function)
{
    if (function->does == CLC_DOES_BARRIER)
        return ROLE_BARRIER;
    return function->does == CLC_DOES_MARKER ? ROLE_MARKER : ROLE_COMMAND;
}

static void forward_untimed(struct api_call *call, struct queue *queue)
{
    const struct clc_api_enqueue *enqueue = call->function->enqueue;
    struct ticket *ticket = order_enter(call, queue, role_of(call->function), NULL, 0);
    call_forward(call);
    if (call->status == CL_SUCCESS) {
        queue_set_busy(queue, true);
        touch_listed(call);
        const cl_event *event =
            enqueue->event >= 0 ? as_pointer(call->slots[enqueue->event]) : NULL;
        if (event && *event)
            event_track(queue, *event);
        order_enqueued(ticket, call, NULL);
    }
    order_leave(ticket);
}

static void forward_timed(struct transfer *transfer, const struct end *source, struct end *target)
{
    struct api_call *call = transfer->call;
    enum clc_command_kind kind = transfer->is.command.kind = kind_of(transfer);
    if (kind == CLC_COMMAND_READ && !target->view.is_pointer)
        *target = end_at(transfer->is.queue->context, call_pointer(call, "ptr"));
    const void *unmapped =
        target->view.is_pointer ? target->view.handle : call_pointer(call, "mapped_ptr");
    struct allocation *written = target->view.allocation;
    transfer_look_ahead(transfer, written);
    if (kind == CLC_COMMAND_MAP && map_flags(call) != CL_MAP_READ)
        written = source->view.allocation;
    /* A blocking map of all of it brings those bytes by itself. */
    if (kind == CLC_COMMAND_MAP && written &&
        !(transfer->blocking && call_number(call, "size") == written->record.size))
        transfer_note_birth(transfer, written);
    if (kind == CLC_COMMAND_UNMAP && !prepare_unmap(transfer, unmapped))
        written = NULL;
    if (!transfer_submit(transfer, written))
        return;
    if (kind == CLC_COMMAND_UNMAP && target->view.allocation)
        allocation_find_mapping(target->view.allocation, unmapped, true, &(struct mapping){0});
    if (kind == CLC_COMMAND_MIGRATE)
        touch_listed(call);
    note_accepted(transfer);
    transfer_end(transfer);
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
        bool blocking = enqueue->blocking >= 0 && (cl_bool)call->slots[enqueue->blocking];
        struct opencl_transfer whole = {{.call = call, .is.queue = queue, .blocking = blocking},
                                        end_find(call, queue->context, false),
                                        end_find(call, queue->context, true),
                                        is_whole_call};
        forward_timed(&whole.transfer, &whole.source, &whole.target);
        object_drop(whole.source.view.allocation);
        object_drop(whole.target.view.allocation);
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
