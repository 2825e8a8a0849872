/* Tells the engine of each allocation, and reads memory for it. */
#include "capture/backends/cuda/state.h"
#include "capture/memory/reading.h"
#include "capture/memory/turn.h"

#define UNSAVED(what) "it uses " what " memory, which is not saved for CUDA yet"

struct kind {
    enum clc_allocation_kind kind;
    const char *unsupported;
};

static struct kind kind_of(const struct api_call *call)
{
    switch (cuda_number(call)) {
    case CLC_API_cuMemAlloc_v2:
    case CLC_API_cuMemAllocPitch_v2:
        return (struct kind){CLC_ALLOCATION_USM_DEVICE, NULL};
    case CLC_API_cuMemAllocManaged:
        return (struct kind){CLC_ALLOCATION_USM_SHARED, UNSAVED("managed")};
    case CLC_API_cuMemAllocAsync:
    case CLC_API_cuMemAllocFromPoolAsync:
        return (struct kind){CLC_ALLOCATION_USM_DEVICE, UNSAVED("stream-ordered")};
    case CLC_API_cuMemMap:
        return (struct kind){CLC_ALLOCATION_USM_DEVICE, UNSAVED("virtual")};
    default:
        return (struct kind){CLC_ALLOCATION_USM_HOST, UNSAVED("pinned host")};
    }
}

/* Each function has the address first, or a place for it. */
static uint64_t address_of(const struct api_call *call)
{
    bool is_output = call->function->parameters[0].role == CLC_ROLE_OUT;
    return is_output ? word_at(as_pointer(call->slots[0]), 0) : call->slots[0];
}

void cuda_hook_allocate(struct api_call *call)
{
    call_forward(call);
    if (call->status != CUDA_SUCCESS || !cuda_space())
        return;
    const struct cuda_context *context = cuda_current_context();
    const size_t *pitch = call_pointer(call, "pitch");
    struct kind kind = kind_of(call);
    struct clc_allocation record = {
        .context = context ? context->id : 0,
        .call = call->id,
        .kind = kind.kind,
        .size = pitch ? *pitch * call_number(call, "height") : call_number(call, "size"),
        .address = address_of(call),
    };
    struct allocation *allocation =
        record.size && record.address
            ? allocation_new(cuda_space(), as_pointer(record.address), &record, kind.unsupported)
            : NULL;
    if (!allocation)
        return;
    allocation->unwatched = true; /* graphs and other processes write to it unseen */
    allocation->unsupported = kind.unsupported;
    pointers_add(allocation);
}

/* One cuMemUnmap may end several mappings, which lie side by side. */
void cuda_hook_free(struct api_call *call)
{
    struct context *space = cuda_space();
    uint64_t address = address_of(call), end = address + call_number(call, "size");
    for (struct allocation *found; space && (found = pointers_take(space, address));) {
        pointers_free(space, address);
        address = found->record.address + found->record.size;
        object_drop(found);
        if (address >= end)
            break;
    }
    cuda_hook_wait(call);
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
        result = cu.cuMemcpyDtoHAsync_v2(to, as_slot(view->handle), view->shape.row_size,
                                         stream->handle);
        if (result == CUDA_SUCCESS)
            result = cu.cuStreamSynchronize(stream->handle);
        cu.cuCtxPopCurrent_v2(&popped);
    }
    chain_add(chain, -(int)result, NULL);
}
