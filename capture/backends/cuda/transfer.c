/* Every command but a launch: copies, fills, host functions, waits and graphs. */
#include "capture/launch/transfer.h"

#include "capture/backends/cuda/state.h"
#include "capture/backends/cuda/substitute.h"
#include "capture/core/guest.h"
#include "capture/launch/search.h"
#include "capture/memory/host_data.h"
#include "capture/memory/turn.h"

/* One end of a copy or fill. An array has no address. */
struct end {
    uint64_t address;
    bool on_host;
    struct allocation *allocation; /* held, or NULL */
    struct host_region rows;       /* from `address` on */
};

struct move {
    struct end source, target;
    uint64_t size; /* 0: not known */
};

static atomic_bool has_host_functions;

static struct end end_at(uint64_t address, CUmemorytype type)
{
    struct end end = {address, type == CU_MEMORYTYPE_HOST,
                      .allocation = pointers_take(cuda_space(), address)};
    if (type == CU_MEMORYTYPE_UNIFIED)
        end.on_host = end.allocation ? end.allocation->record.kind == CLC_ALLOCATION_USM_HOST
                                     : !cuda_is_device_address(address);
    return end;
}

/* A CUdeviceptr may point to either side. */
static struct end end_named(struct api_call *call, const char *name)
{
    const uint64_t *slot = call_slot(call, name);
    if (!slot)
        return (struct end){0};
    bool either = call->function->parameters[slot - call->slots].type->class == CLC_CLASS_POINTER;
    return end_at(*slot, either ? CU_MEMORYTYPE_UNIFIED : CU_MEMORYTYPE_HOST);
}

/* `first` is the distance of the first byte. */
static struct end end_of_box(const CUDA_MEMCPY3D *box, CUmemorytype type, uint64_t address,
                             uint64_t first, size_t pitch, size_t height)
{
    struct end end = type == CU_MEMORYTYPE_ARRAY ? (struct end){0} : end_at(address + first, type);
    end.rows = host_region_of_box(as_pointer(end.address),
                                  (size_t[]){box->WidthInBytes, box->Height, box->Depth}, pitch,
                                  pitch * height);
    return end;
}

#define BOX_END(box, side)                                                                         \
    end_of_box(box, (box)->side##MemoryType,                                                       \
               (box)->side##MemoryType == CU_MEMORYTYPE_HOST ? as_slot((box)->side##Host)          \
                                                             : (box)->side##Device,                \
               (box)->side##XInBytes +                                                             \
                   ((box)->side##Y + (box)->side##Z * (box)->side##Height) * (box)->side##Pitch,   \
               (box)->side##Pitch, (box)->side##Height)

static struct move move_of_box(const CUDA_MEMCPY3D *box)
{
    return (struct move){BOX_END(box, src), BOX_END(box, dst),
                         box->WidthInBytes * box->Height * box->Depth};
}

static struct move move_of(struct api_call *call)
{
    const CUDA_MEMCPY3D *box = call_pointer(call, "box");
    const CUDA_MEMCPY2D *flat = call_pointer(call, "rectangle");
    if (box && guest_readable(box, sizeof *box))
        return move_of_box(box);
    if (flat && guest_readable(flat, sizeof *flat))
        return move_of_box(&(CUDA_MEMCPY3D){.srcMemoryType = flat->srcMemoryType,
                                            .srcHost = flat->srcHost,
                                            .srcDevice = flat->srcDevice,
                                            .srcXInBytes = flat->srcXInBytes,
                                            .srcY = flat->srcY,
                                            .srcPitch = flat->srcPitch,
                                            .dstMemoryType = flat->dstMemoryType,
                                            .dstHost = flat->dstHost,
                                            .dstDevice = flat->dstDevice,
                                            .dstXInBytes = flat->dstXInBytes,
                                            .dstY = flat->dstY,
                                            .dstPitch = flat->dstPitch,
                                            .WidthInBytes = flat->WidthInBytes,
                                            .Height = flat->Height,
                                            .Depth = 1});
    struct move move = {end_named(call, "src"), end_named(call, "dst"), call_number(call, "size")};
    const uint64_t *value = call_slot(call, "value"), *pitch = call_slot(call, "pitch");
    size_t shape[3] = {move.size, pitch ? call_number(call, "height") : 1, 1};
    if (value && move.target.address && !call_slot(call, "size")) {
        const uint64_t *count = call_slot(call, pitch ? "width" : "count");
        shape[0] =
            (count ? *count : 1) * call->function->parameters[value - call->slots].type->size;
        move.size = shape[0] * shape[1];
    }
    move.source.rows = host_region_flat(as_pointer(move.source.address), move.size);
    move.target.rows =
        host_region_of_box(as_pointer(move.target.address), shape, pitch ? *pitch : 0, 0);
    return move;
}

/* Without an allocation where the bytes do not lie in one. */
static struct view view_at(const struct move *move, const struct end *end)
{
    const struct clc_allocation *record = end->allocation ? &end->allocation->record : NULL;
    size_t extent = move->size ? host_region_extent(&end->rows) : 0;
    if (!record || extent > record->address + record->size - end->address)
        return (struct view){.shape = host_region_flat(NULL, move->size)};
    struct view view = view_of(end->allocation, end->address - record->address, move->size);
    if (extent != move->size) {
        view.shape = end->rows;
        view.shape.start = NULL;
    }
    return view;
}

/* The app may read what a copy leaves in managed memory. Where the host may not touch that while
 * the device works, neither may we. */
static void note_managed_result(struct transfer *transfer, const struct move *move,
                                const struct view *device)
{
    int is_safe = 0;
    cu.cuDeviceGetAttribute(&is_safe, CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS,
                            ((const struct stream *)transfer->is.queue)->context->ordinal);
    if (is_safe && device->shape.row_size == move->size)
        transfer_cross(transfer, device, move->target.rows, true);
    else
        host_data_record((struct clc_host_data){transfer->call->id, .read_back = true,
                                                .reason = "it was copied into managed memory"},
                         move->target.rows);
}

static void note_move(struct transfer *transfer, const struct move *move, struct view *device)
{
    struct allocation *source = move->source.allocation, *target = move->target.allocation;
    struct clc_command *command = &transfer->is.command;
    command->bytes = move->size;
    command->source = source && !move->source.on_host ? source->record.id : 0;
    command->target = target && !move->target.on_host ? target->record.id : 0;
    *device = view_at(move, command->kind == CLC_COMMAND_READ ? &move->source : &move->target);
    if (command->kind == CLC_COMMAND_READ) {
        /* Readers take the bytes of a read-back to lie side by side in its allocation. */
        if (device->shape.row_size != move->size)
            *device = (struct view){.shape = host_region_flat(NULL, move->size)};
        transfer_cross(transfer, device, move->target.rows, true);
        return;
    }
    if (command->kind == CLC_COMMAND_WRITE && move->source.on_host)
        transfer_cross(transfer, device, move->source.rows, false);
    if (!target || move->target.on_host)
        return;
    struct view whole = view_of(target, 0, target->record.size);
    order_define(transfer->is.ticket, device->allocation ? device : &whole);
    if (command->source) {
        transfer_note_copy(source, target);
        pointers_note_copy(move->source.address, move->target.address, move->size);
    }
    if (command->kind == CLC_COMMAND_COPY && target->record.kind == CLC_ALLOCATION_USM_SHARED)
        note_managed_result(transfer, move, device);
}

/* After the transfer's end. A host function may have yet to write the bytes. */
static void note_pointers(const struct transfer *transfer, const struct move *move,
                          const struct view *device, bool is_past)
{
    if (transfer->is.command.kind != CLC_COMMAND_WRITE || !move->source.on_host ||
        !device->allocation || !move->size || recorder_settings()->memory == CLC_MEMORY_NONE)
        return;
    if (is_past || (has_host_functions && !transfer->blocking && !transfer->is_settled))
        pointers_note_unknown(move->target.address);
    else
        pointers_note_bytes(device->allocation, device->offset, move->source.rows.start,
                            move->source.rows.row_size);
}

static enum clc_command_kind kind_of(const struct api_call *call, const struct move *move)
{
    const struct clc_api_enqueue *enqueue = call->function->enqueue;
    if (!enqueue || enqueue->kind == CLC_COMMAND_KERNEL)
        return CLC_COMMAND_OTHER;
    if (enqueue->kind != CLC_COMMAND_COPY || move->source.on_host == move->target.on_host)
        return enqueue->kind;
    return move->target.on_host ? CLC_COMMAND_READ : CLC_COMMAND_WRITE;
}

/* Returns false where the command went into a graph, or was refused. */
static bool run(struct api_call *call, bool unlisted, cuda_why_gone *why_gone)
{
    struct stream *stream = cuda_stream_of(call, call_pointer(call, "hStream"));
    if (!stream) {
        call_forward(call);
        return false;
    }
    struct move move = unlisted ? (struct move){0} : move_of(call);
    struct view device;
    struct transfer transfer = {call, .is = {&stream->queue, .command.kind = kind_of(call, &move)}};
    enum clc_command_kind kind = transfer.is.command.kind;
    transfer.blocking =
        !call_slot(call, "hStream") && (kind == CLC_COMMAND_READ || kind == CLC_COMMAND_WRITE);
    struct allocation *written = move.target.on_host ? NULL : move.target.allocation;
    /* It may write anywhere or wait for the app, so it must not come between a launch's reads. */
    bool takes_turn = unlisted || kind == CLC_COMMAND_OTHER;
    if (cuda_number(call) == CLC_API_cuLaunchHostFunc ||
        cuda_number(call) == CLC_API_cuStreamAddCallback)
        has_host_functions = true;
    if (takes_turn)
        turn_begin_write(cuda_space());
    transfer_look_ahead(&transfer, written);
    bool submitted = transfer_submit(&transfer, written);
    if (submitted) {
        note_move(&transfer, &move, &device);
        if (why_gone && host_region_size(&transfer.host))
            transfer.data.reason = why_gone(&transfer.host);
        transfer_end(&transfer);
        note_pointers(&transfer, &move, &device, why_gone);
    }
    if (takes_turn)
        turn_end_write(cuda_space());
    object_drop(move.source.allocation);
    object_drop(move.target.allocation);
    return submitted;
}

static void transfer_as_given(struct api_call *call)
{
    run(call, false, NULL);
}

void cuda_hook_transfer(struct api_call *call)
{
    if (recorder_settings()->replace)
        cuda_transfer_in_turn(call, transfer_as_given);
    else
        transfer_as_given(call);
}

void cuda_past_transfer(struct api_call *call, cuda_why_gone *why_gone)
{
    run(call, false, why_gone);
}

void cuda_hook_unlisted(struct api_call *call)
{
    const char *name = call->function->name;
    if (run(call, true, NULL) || (call->status == CUDA_SUCCESS && !call_slot(call, "hStream")))
        recorder_note(CLC_NOTE_INCOMPLETE, "the %s of %s are not listed or saved yet",
                      strstr(name, "Launch") ? "launches" : "copies", name);
}
