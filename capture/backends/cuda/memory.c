/* Tells the engine of each allocation, and reads memory for it. */
#include "capture/backends/cuda/graph.h"
#include "capture/backends/cuda/sweeper.h"
#include "capture/backends/cuda/texture.h"
#include "capture/memory/reading.h"
#include "capture/memory/ring.h"
#include "capture/memory/turn.h"

#include <sys/param.h>

/* Virtual memory says so by its alignment. */
#define VIRTUAL_ALIGNMENT 4096

#define OBJECT_PHYSICAL CUDA_OBJECT(32)

/* What cuMemCreate() gave. Locked. */
struct physical {
    struct object object;
    uint64_t address;   /* of its latest mapping */
    const char *caveat; /* for its mappings, or NULL */
};

static const char with_process[] = "it shares memory with another process, which may write to it";
static const char not_accessible[] =
    "it uses virtual memory that no device had been given access to";

/* Returns it held. Only what cuMemAlloc() and its like give starts out unwritten. */
static struct allocation *add(struct clc_allocation record, const char *unsupported, bool is_pinned)
{
    const struct cuda_context *context = cuda_current_context();
    bool unwritten =
        record.kind == CLC_ALLOCATION_USM_DEVICE && !record.alignment && !record.symbol;
    record.context = context && !record.context ? context->id : record.context;
    struct allocation *allocation =
        record.size && record.address && cuda_space()
            ? allocation_new(cuda_space(), as_pointer(record.address), &record, !unwritten)
            : NULL;
    if (!allocation)
        return NULL;
    allocation->record.symbol = NULL; /* the caller's */
    allocation->unwatched = true;     /* graphs and other processes write to it unseen */
    allocation->unsupported = unsupported;
    allocation->fine_grained = record.kind != CLC_ALLOCATION_USM_DEVICE;
    allocation->needs_calls = !allocation->fine_grained;
    allocation->host_readable = is_pinned;
    pointers_add(object_hold(allocation));
    const char *caveat = cuda_unshare(record.address, record.size);
    if (caveat && record.alignment)
        cuda_share(record.address, caveat);
    return allocation;
}

/* A pool may be of any kind. */
static enum clc_allocation_kind kind_at(uint64_t address)
{
    unsigned managed = 0;
    cu.cuPointerGetAttribute(&managed, CU_POINTER_ATTRIBUTE_IS_MANAGED, address);
    return managed                           ? CLC_ALLOCATION_USM_SHARED
           : cuda_is_device_address(address) ? CLC_ALLOCATION_USM_DEVICE
                                             : CLC_ALLOCATION_USM_HOST;
}

/* A stream or a pool may be another device's. */
static bool is_on_current_device(uint64_t address)
{
    const struct cuda_context *context = cuda_current_context();
    int ordinal;
    return context && (cu.cuPointerGetAttribute(&ordinal, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
                                                address) != CUDA_SUCCESS ||
                       ordinal == context->ordinal);
}

static void add_mapping(struct clc_allocation record, struct physical *physical)
{
    record.alignment = VIRTUAL_ALIGNMENT;
    object_drop(
        add(record,
            physical ? not_accessible : "it uses imported or multicast memory, which is not saved",
            false));
    if (!physical)
        return;
    state_lock();
    uint64_t earlier = physical->address;
    physical->address = record.address;
    const char *caveat = physical->caveat;
    state_unlock();
    if (!caveat && earlier != record.address &&
        pointers_classify(cuda_space(), earlier + 1) == POINTEE_ALLOCATED)
        cuda_share(earlier,
                   caveat = "its memory is mapped at two addresses, which a replay keeps apart");
    if (caveat)
        cuda_share(record.address, caveat);
}

/* While a stream is being captured nothing happens yet. */
static bool goes_into_graph(struct api_call *call)
{
    return call_slot(call, "hStream") && !cuda_stream_of(call, call_pointer(call, "hStream"));
}

void cuda_hook_allocate(struct api_call *call)
{
    cuda_reserve_for_ring();
    call_forward(call);
    if (call->status != CUDA_SUCCESS || goes_into_graph(call))
        return;
    const size_t *pitch = call_pointer(call, "pitch");
    bool is_output = call->function->parameters[0].role == CLC_ROLE_OUT;
    bool is_pinned = call_slot(call, "memory");
    struct clc_allocation record = {
        .call = call->id,
        .kind = is_pinned ? CLC_ALLOCATION_USM_HOST : CLC_ALLOCATION_USM_DEVICE,
        .size = pitch ? *pitch * call_number(call, "height") : call_number(call, "size"),
        .address = is_output ? word_at(as_pointer(call->slots[0]), 0) : call->slots[0],
    };
    if (cuda_number(call) == CLC_API_cuMemAllocManaged)
        record.kind = CLC_ALLOCATION_USM_SHARED;
    if (cuda_number(call) == CLC_API_cuMemAllocFromPoolAsync)
        record.kind = kind_at(record.address);
    if (call_slot(call, "hStream") && !is_on_current_device(record.address))
        record.context = object_id(cuda_space());
    if (cuda_number(call) == CLC_API_cuMemMap)
        add_mapping(record, object_find(call_pointer(call, "handle"), OBJECT_PHYSICAL));
    else if (is_pinned && !is_output && call_number(call, "flags") & CU_MEMHOSTREGISTER_IOMEMORY)
        object_drop(add(record, "it uses another device's memory, which is not saved", false));
    else
        object_drop(add(record, NULL, is_pinned));
}

void cuda_hook_physical(struct api_call *call)
{
    const struct cuMemCreate_args *given = ARGS(call, cuMemCreate);
    bool creates = cuda_number(call) == CLC_API_cuMemCreate;
    if (!creates)
        object_remove(as_pointer(call->slots[0]));
    call_forward(call);
    struct physical *physical =
        creates && call->status == CUDA_SUCCESS
            ? object_new(sizeof *physical, OBJECT_PHYSICAL, as_pointer(*given->handle), NULL)
            : NULL;
    if (!physical)
        return;
    if (given->properties->location.type != CU_MEM_LOCATION_TYPE_DEVICE)
        physical->caveat = "the host may change its virtual memory while it runs";
    object_publish(physical);
}

/* The second parameter is an address, or physical memory. */
void cuda_hook_export(struct api_call *call)
{
    uint64_t address = call->slots[1];
    call_forward(call);
    if (call->status != CUDA_SUCCESS || !cuda_space())
        return;
    state_lock();
    struct physical *physical = object_find_locked(as_pointer(address), OBJECT_PHYSICAL);
    if (physical) {
        physical->caveat = with_process;
        address = physical->address;
    }
    state_unlock();
    cuda_share(address, with_process);
}

void cuda_hook_import(struct api_call *call)
{
    CUdeviceptr first;
    size_t size;
    call_forward(call);
    if (call->status != CUDA_SUCCESS ||
        cu.cuMemGetAddressRange_v2(&first, &size, word_at(as_pointer(call->slots[0]), 0)) !=
            CUDA_SUCCESS)
        return;
    struct allocation *allocation = add(
        (struct clc_allocation){
            .call = call->id, .kind = CLC_ALLOCATION_USM_DEVICE, .size = size, .address = first},
        NULL, false);
    if (!allocation)
        return;
    struct view whole = view_of(allocation, 0, size);
    state_lock();
    allocation_define_locked(&whole);
    state_unlock();
    cuda_share(first, with_process);
    object_drop(allocation);
}

/* `context` is 0 for the current one. */
static void add_virtual(uint64_t call, uint64_t context, uint64_t address, uint64_t end)
{
    if (address < end)
        object_drop(add((struct clc_allocation){.context = context,
                                                .call = call,
                                                .kind = CLC_ALLOCATION_USM_DEVICE,
                                                .size = end - address,
                                                .address = address,
                                                .alignment = VIRTUAL_ALIGNMENT},
                        NULL, false));
}

/* Memory counts as a context's own only where its kernels can read it, and else as the space's.
 * 0: the call does not concern the current context. */
static uint64_t owner_of(const struct cuMemSetAccess_args *given)
{
    const struct cuda_context *context = cuda_current_context();
    for (size_t i = 0; context && i < given->count; i++)
        if (given->access[i].location.type == CU_MEM_LOCATION_TYPE_DEVICE &&
            given->access[i].location.id == context->ordinal)
            return given->access[i].flags ? context->id : object_id(cuda_space());
    return 0;
}

struct merger {
    uint64_t first, end, owner;
    uint64_t granted_to; /* see owner_of() */
};

/* Takes the virtual memory at `address` out of the table, if it can be read. */
static bool merge(struct merger *merger, uint64_t address, bool is_granted)
{
    struct allocation *found = pointers_take(cuda_space(), address);
    bool taken = found && found->record.alignment &&
                 (!found->unsupported || (is_granted && found->unsupported == not_accessible));
    if (taken) {
        uint64_t owner = is_granted && merger->granted_to ? merger->granted_to
                         : found->unsupported             ? object_id(cuda_space())
                                                          : found->record.context;
        merger->owner = !merger->owner || merger->owner == owner ? owner : object_id(cuda_space());
        merger->first = MIN(merger->first, found->record.address);
        merger->end = MAX(merger->end, found->record.address + found->record.size);
        pointers_free(cuda_space(), found->record.address);
    }
    object_drop(found);
    return taken;
}

/* Access may end while a launch runs that never uses the memory, but not while its sweep does. */
static void await_sweeps(uint64_t address, uint64_t end)
{
    for (struct allocation *found;
         address < end && cuda_space() && (found = pointers_take(cuda_space(), address));) {
        uint64_t past = found->record.address + found->record.size;
        ring_forget(found, NULL);
        object_drop(found);
        address = MAX(past, address + 1);
    }
}

/* An array may span mappings that lie side by side, so they become one allocation. */
void cuda_hook_access(struct api_call *call)
{
    const struct cuMemSetAccess_args *given = ARGS(call, cuMemSetAccess);
    await_sweeps(given->dptr, given->dptr + given->size);
    call_forward(call);
    if (call->status != CUDA_SUCCESS || !given->count || !cuda_space())
        return;
    struct merger merger = {given->dptr, given->dptr, .granted_to = owner_of(given)};
    while (merge(&merger, merger.end, merger.end < given->dptr + given->size))
        continue;
    if (merger.first < merger.end)
        merge(&merger, merger.first - 1, false);
    add_virtual(call->id, merger.owner, merger.first, merger.end);
}

/* One cuMemUnmap may end several mappings, or a part of those that became one. */
void cuda_hook_free(struct api_call *call)
{
    struct context *space = goes_into_graph(call) ? NULL : cuda_space();
    struct stream *stream =
        call_slot(call, "hStream") ? cuda_stream_of(call, call_pointer(call, "hStream")) : NULL;
    uint64_t address = call->slots[0], end = address + call_number(call, "size");
    for (struct allocation *found; space && (found = pointers_take(space, address));) {
        bool unmaps = found->record.alignment && !found->unsupported && end > address;
        uint64_t past = found->record.address + found->record.size;
        pointers_free_behind(space, unmaps ? found->record.address : address,
                             (struct queue *)stream);
        const char *caveat = cuda_unshare(found->record.address, found->record.size);
        if (unmaps) {
            add_virtual(call->id, found->record.context, found->record.address, address);
            add_virtual(call->id, found->record.context, end, past);
        }
        if (unmaps && caveat) {
            cuda_share(found->record.address, caveat);
            cuda_share(past - 1, caveat);
        }
        object_drop(found);
        if ((address = past) >= end)
            break;
    }
    (space ? cuda_hook_wait : call_forward)(call);
}

struct allocation *cuda_variable(uint64_t load, const char *name, uint64_t address, size_t size)
{
    struct allocation *known = cuda_space() ? pointers_take(cuda_space(), address) : NULL;
    if (known && known->record.call == load)
        return known;
    object_drop(known);
    return add((struct clc_allocation){.call = load,
                                       .kind = kind_at(address),
                                       .size = size,
                                       .address = address,
                                       .symbol = name},
               NULL, false);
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
        pointers_free(allocation->context, allocation->record.address);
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
        size_t size = view->shape.row_size;
        CUdeviceptr from = as_slot(view->handle);
        result = view->is_image        ? cuda_read_array(view->allocation, to, stream->handle)
                 : graph_borrows(from) ? cuda_read_graph_memory(to, from, size, stream->handle)
                                       : cu.cuMemcpyAsync(as_slot(to), from, size, stream->handle);
        if (result == CUDA_SUCCESS)
            result = cu.cuStreamSynchronize(stream->handle);
        cu.cuCtxPopCurrent_v2(&popped);
    }
    chain_add(chain, -(int)result, NULL);
}
