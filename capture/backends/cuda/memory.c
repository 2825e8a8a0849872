/* Tells the engine of each allocation, and reads memory for it. */
#include "capture/backends/cuda/state.h"
#include "capture/memory/reading.h"
#include "capture/memory/turn.h"

#include <sys/param.h>

/* Virtual memory says so by its alignment. */
#define VIRTUAL_ALIGNMENT 4096

static const char not_accessible[] =
    "it uses virtual memory that no device had been given access to";

/* Returns it held. Only what cuMemAlloc() and its like give starts out unwritten. */
static struct allocation *add(struct clc_allocation record, const char *unsupported)
{
    const struct cuda_context *context = cuda_current_context();
    bool unwritten =
        record.kind == CLC_ALLOCATION_USM_DEVICE && !record.alignment && !record.symbol;
    record.context = context ? context->id : 0;
    struct allocation *allocation =
        record.size && record.address && cuda_space()
            ? allocation_new(cuda_space(), as_pointer(record.address), &record, !unwritten)
            : NULL;
    if (!allocation)
        return NULL;
    allocation->record.symbol = NULL; /* the caller's */
    allocation->unwatched = true;     /* graphs and other processes write to it unseen */
    allocation->unsupported = unsupported;
    pointers_add(object_hold(allocation));
    return allocation;
}

void cuda_hook_allocate(struct api_call *call)
{
    call_forward(call);
    if (call->status != CUDA_SUCCESS)
        return;
    const size_t *pitch = call_pointer(call, "pitch");
    bool is_output = call->function->parameters[0].role == CLC_ROLE_OUT;
    struct clc_allocation record = {
        .call = call->id,
        .kind = call_slot(call, "memory") ? CLC_ALLOCATION_USM_HOST : CLC_ALLOCATION_USM_DEVICE,
        .size = pitch ? *pitch * call_number(call, "height") : call_number(call, "size"),
        .address = is_output ? word_at(as_pointer(call->slots[0]), 0) : call->slots[0],
    };
    const char *unsupported = NULL;
    if (cuda_number(call) == CLC_API_cuMemAllocManaged)
        record.kind = CLC_ALLOCATION_USM_SHARED;
    if (call_slot(call, "hStream") && !cuda_stream_of(call, call_pointer(call, "hStream")))
        unsupported = "it uses memory that a graph allocates";
    if (cuda_number(call) == CLC_API_cuMemMap) {
        record.alignment = VIRTUAL_ALIGNMENT;
        unsupported = object_id_of(call_pointer(call, "handle"))
                          ? not_accessible
                          : "it uses imported or multicast memory, which is not saved";
    }
    object_drop(add(record, unsupported));
}

void cuda_hook_physical(struct api_call *call)
{
    bool creates = cuda_number(call) == CLC_API_cuMemCreate;
    if (!creates)
        object_remove(as_pointer(call->slots[0]));
    call_forward(call);
    if (creates && call->status == CUDA_SUCCESS)
        object_id_made(as_pointer(*ARGS(call, cuMemCreate)->handle));
}

static void add_virtual(uint64_t call, uint64_t address, uint64_t end)
{
    if (address < end)
        object_drop(add((struct clc_allocation){.call = call,
                                                .kind = CLC_ALLOCATION_USM_DEVICE,
                                                .size = end - address,
                                                .address = address,
                                                .alignment = VIRTUAL_ALIGNMENT},
                        NULL));
}

/* Takes the virtual memory at `address` out of the table if it can be read, and gives its place. */
static bool take_virtual(uint64_t address, bool is_granted, struct clc_span *place)
{
    struct allocation *found = pointers_take(cuda_space(), address);
    bool taken = found && found->record.alignment &&
                 (!found->unsupported || (is_granted && found->unsupported == not_accessible));
    if (taken) {
        *place = (struct clc_span){found->record.address, found->record.size};
        pointers_free(cuda_space(), place->offset);
    }
    object_drop(found);
    return taken;
}

/* An array may span mappings that lie side by side, so they become one allocation. */
void cuda_hook_access(struct api_call *call)
{
    const struct cuMemSetAccess_args *given = ARGS(call, cuMemSetAccess);
    uint64_t first = given->dptr, end = first;
    struct clc_span place;
    call_forward(call);
    if (call->status != CUDA_SUCCESS || !given->count || !given->access->flags || !cuda_space())
        return;
    for (; take_virtual(end, end < given->dptr + given->size, &place);
         end = place.offset + place.size)
        first = MIN(first, place.offset);
    if (first < end && take_virtual(first - 1, false, &place))
        first = place.offset;
    add_virtual(call->id, first, end);
}

/* One cuMemUnmap may end several mappings, or a part of those that became one. */
void cuda_hook_free(struct api_call *call)
{
    struct context *space = cuda_space();
    uint64_t address = call->slots[0], end = address + call_number(call, "size");
    for (struct allocation *found; space && (found = pointers_take(space, address));) {
        bool unmaps = found->record.alignment && !found->unsupported && end > address;
        uint64_t past = found->record.address + found->record.size;
        pointers_free(space, unmaps ? found->record.address : address);
        if (unmaps) {
            add_virtual(call->id, found->record.address, address);
            add_virtual(call->id, end, past);
        }
        object_drop(found);
        if ((address = past) >= end)
            break;
    }
    cuda_hook_wait(call);
}

struct allocation *cuda_variable(uint64_t load, const char *name, uint64_t address, size_t size)
{
    struct allocation *known = cuda_space() ? pointers_take(cuda_space(), address) : NULL;
    if (known && known->record.call == load)
        return known;
    object_drop(known);
    return add((struct clc_allocation){.call = load,
                                       .kind = CLC_ALLOCATION_USM_DEVICE,
                                       .size = size,
                                       .address = address,
                                       .symbol = name},
               NULL);
}

static void forget_if_loaded_by(struct allocation *allocation, void *load)
{
    if (allocation->record.call == *(const uint64_t *)load)
        pointers_free(allocation->context, allocation->record.address);
}

void cuda_forget_variables(uint64_t load)
{
    if (cuda_space())
        pointers_visit(cuda_space(), forget_if_loaded_by, &load);
}

static void forget_if_of(struct allocation *allocation, void *context)
{
    if (allocation->record.context == ((const struct cuda_context *)context)->id)
        pointers_forget(allocation->context, allocation->record.address);
}

void cuda_forget_memory(struct cuda_context *context)
{
    pointers_visit(cuda_space(), forget_if_of, context);
}

bool cuda_is_device_address(uint64_t address)
{
    CUmemorytype type;
    return cu.cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, address) ==
               CUDA_SUCCESS &&
           type == CU_MEMORYTYPE_DEVICE;
}

void cuda_read(struct chain *chain, const struct view *view, void *to, bool whole_pages)
{
    (void)whole_pages;
    const struct stream *stream = (const struct stream *)chain->queue;
    CUcontext popped;
    CUresult result = cu.cuCtxPushCurrent_v2(stream->context->handle);
    if (result == CUDA_SUCCESS) {
        result = cu.cuMemcpyAsync(as_slot(to), as_slot(view->handle), view->shape.row_size,
                                  stream->handle);
        if (result == CUDA_SUCCESS)
            result = cu.cuStreamSynchronize(stream->handle);
        cu.cuCtxPopCurrent_v2(&popped);
    }
    chain_add(chain, -(int)result, NULL);
}
