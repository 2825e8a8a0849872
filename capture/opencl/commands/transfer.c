/* Every command but a kernel: what it writes, and what passes to or from the host. */
#include "capture/opencl/commands/command.h"
#include "capture/opencl/commands/host_data.h"
#include "capture/opencl/commands/pending.h"
#include "capture/opencl/commands/turn.h"

/* What a command reads or writes. `allocation` is held, and NULL for plain host memory. */
struct end {
    struct allocation *allocation;
    const struct clc_image *image;
    void *pointer; /* where it was named by one */
    uint64_t offset;
};

struct transfer {
    struct api_call *call;
    struct queue *queue;
    struct end source, target;
    struct clc_command command;
    bool blocking;
};

static struct end find_end(const struct transfer *transfer, int parameter, const char *offset_name)
{
    struct api_call *call = transfer->call;
    struct end end = {0};
    if (parameter < 0)
        return end;
    void *value = as_pointer(call->slots[parameter]);
    if (call->function->parameters[parameter].type->class != CLC_CLASS_HANDLE) {
        end.pointer = value;
        end.allocation = pointers_take(transfer->queue->context, as_slot(value));
        end.offset = end.allocation ? as_slot(value) - end.allocation->record.address : 0;
        return end;
    }
    const struct memory *memory = object_find(value, OBJECT_MEMORY);
    if (memory) {
        end.allocation = object_hold(memory->allocation);
        end.image = memory->is_image ? &memory->image : NULL;
        end.offset = memory->offset + call_number(call, "offset") + call_number(call, offset_name);
    }
    return end;
}

/* Where the call's bytes lie in host memory. Only for arguments that the driver has accepted. */
static struct host_region host_side(struct api_call *call, const struct end *device, void *start)
{
    const size_t *box = call_pointer(call, "region"), *origin = call_pointer(call, "host_origin");
    if (!box)
        return host_region_flat(start, call_number(call, "size"));
    if (origin) {
        struct host_region region = host_region_of_box(
            start, box, call_number(call, "host_row_pitch"), call_number(call, "host_slice_pitch"));
        region.start = (char *)start + origin[0] + origin[1] * region.row_pitch +
                       origin[2] * region.slice_pitch;
        return region;
    }
    if (!device->image)
        return host_region_flat(NULL, 0);
    const size_t *row = call_pointer(call, "image_row_pitch");
    const size_t *slice = call_pointer(call, "image_slice_pitch");
    return host_region_of_image(
        start, device->image, box,
        row ? *row : call_number(call, "row_pitch") + call_number(call, "input_row_pitch"),
        slice ? *slice : call_number(call, "slice_pitch") + call_number(call, "input_slice_pitch"));
}

static uint64_t count_bytes(const struct transfer *transfer)
{
    const size_t *box = call_pointer(transfer->call, "region");
    const struct clc_image *image =
        transfer->source.image ? transfer->source.image : transfer->target.image;
    return box ? box[0] * box[1] * box[2] * (image ? image->pixel_size : 1)
               : call_number(transfer->call, "size");
}

/* A box is not followed byte by byte: all of its allocation counts as written. */
static void define(const struct transfer *transfer, const struct end *end)
{
    if (!end->allocation)
        return;
    if (call_slot(transfer->call, "region"))
        allocation_define(end->allocation, 0, end->allocation->record.size);
    else
        allocation_define(end->allocation, end->offset, transfer->command.bytes);
}

static cl_map_flags map_flags(struct api_call *call)
{
    return call_number(call, "map_flags") | call_number(call, "flags");
}

static void note_map(struct transfer *transfer)
{
    const struct end *end = &transfer->source;
    void *start = end->pointer ? end->pointer : as_pointer(transfer->call->result);
    cl_map_flags flags = map_flags(transfer->call);
    struct mapping mapping = {.region = host_side(transfer->call, end, start),
                              .offset = end->offset,
                              .writable = flags != CL_MAP_READ};
    if (!end->allocation)
        return;
    allocation_map(end->allocation, &mapping);
    /* Where it works, apps write through a mapping for reading, or after the unmap. */
    if (transfer->queue->device->shares_host_memory)
        end->allocation->exposed = true;
    if (mapping.writable)
        define(transfer, end);
    if (flags & CL_MAP_READ && transfer->blocking)
        host_data_read_back(transfer->call->id, end->allocation->record.id, end->offset,
                            mapping.region);
}

/* Returns whether the host could write through the mapping. Its bytes are gone after the call. */
static bool save_unmapped(struct transfer *transfer, const void *start)
{
    struct mapping mapping;
    struct allocation *allocation = transfer->target.allocation;
    if (!allocation || !allocation_find_mapping(allocation, start, false, &mapping))
        return true;
    transfer->command.bytes = host_region_size(&mapping.region);
    pending_spoil(transfer->queue->context, &mapping.region);
    if (mapping.writable)
        host_data_upload(transfer->call->id, allocation, mapping.offset, mapping.region);
    return mapping.writable;
}

/* A copy between pointers is a write or a read where one of them is plain host memory. */
static enum clc_command_kind kind_of(const struct transfer *transfer)
{
    const struct end *source = &transfer->source, *target = &transfer->target;
    if (!source->pointer || !target->pointer || !source->allocation == !target->allocation)
        return transfer->call->function->enqueue->kind;
    return source->allocation ? CLC_COMMAND_READ : CLC_COMMAND_WRITE;
}

static void note_accepted(struct transfer *transfer, cl_event event)
{
    struct api_call *call = transfer->call;
    struct clc_command *command = &transfer->command;
    const struct end *source = &transfer->source, *target = &transfer->target;
    struct host_region read = {0};
    if (command->kind != CLC_COMMAND_UNMAP) {
        command->bytes = count_bytes(transfer);
        define(transfer, target);
    }
    command->source = object_id(source->allocation);
    command->target = object_id(target->allocation);
    void *host = call_pointer(call, "ptr");
    if (command->kind == CLC_COMMAND_MAP) {
        note_map(transfer);
    } else if (command->kind == CLC_COMMAND_WRITE) {
        host_data_upload(call->id, target->allocation, target->offset,
                         host_side(call, target, host ? host : source->pointer));
    } else if (command->kind == CLC_COMMAND_READ && read_backs_wanted()) {
        read = host_side(call, source, host ? host : target->pointer);
        pending_spoil(transfer->queue->context, &read);
        if (transfer->blocking)
            host_data_read_back(call->id, command->source, source->offset, read);
    }
    pending_add(transfer->queue, event, command, transfer->blocking ? NULL : &read, source->offset);
    if (transfer->blocking)
        pending_harvest_context(transfer->queue->context);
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

static void forward_untimed(struct api_call *call, struct queue *queue)
{
    const struct clc_api_enqueue *enqueue = call->function->enqueue;
    if (call_pointer(call, "svm_pointers"))
        pending_spoil_all(queue->context);
    call_forward(call);
    if (call->status != CL_SUCCESS)
        return;
    queue->busy = true;
    touch_listed(call);
    const cl_event *event = enqueue->event >= 0 ? as_pointer(call->slots[enqueue->event]) : NULL;
    if (event && *event)
        event_new(queue, *event, 0);
}

static void forward_timed(struct transfer *transfer)
{
    struct api_call *call = transfer->call;
    struct context *context = transfer->queue->context;
    enum clc_command_kind kind = transfer->command.kind = kind_of(transfer);
    const void *unmapped =
        transfer->target.pointer ? transfer->target.pointer : call_pointer(call, "mapped_ptr");
    struct allocation *written = transfer->target.allocation;
    if (kind == CLC_COMMAND_MAP && map_flags(call) != CL_MAP_READ)
        written = transfer->source.allocation;
    if (kind == CLC_COMMAND_UNMAP && !save_unmapped(transfer, unmapped))
        written = NULL;
    if (written)
        turn_begin_write(context);
    allocation_begin_write(written);
    allocation_note_queue(written, transfer->queue);
    cl_event event = command_forward(call, &transfer->queue, &transfer->command);
    if (event && kind == CLC_COMMAND_UNMAP && transfer->target.allocation)
        allocation_find_mapping(transfer->target.allocation, unmapped, true, &(struct mapping){0});
    if (event && kind == CLC_COMMAND_MIGRATE)
        touch_listed(call);
    if (event)
        note_accepted(transfer, event);
    allocation_end_write(written);
    if (written)
        turn_end_write(context);
}

void hook_command(struct api_call *call)
{
    const struct clc_api_enqueue *enqueue = call->function->enqueue;
    /* Held, because a callback may release the queue before the call returns. */
    struct transfer transfer = {
        .call = call,
        .queue = object_take(as_pointer(call->slots[enqueue->queue]), OBJECT_QUEUE),
        .blocking = enqueue->blocking >= 0 && (cl_bool)call->slots[enqueue->blocking]};
    if (!transfer.queue) {
        call_forward(call);
    } else if (enqueue->kind == CLC_COMMAND_OTHER) {
        forward_untimed(call, transfer.queue);
    } else {
        transfer.source = find_end(&transfer, enqueue->source, "src_offset");
        transfer.target = find_end(&transfer, enqueue->target, "dst_offset");
        forward_timed(&transfer);
    }
    object_drop(transfer.source.allocation);
    object_drop(transfer.target.allocation);
    object_drop(transfer.queue);
}
