/* SVM and USM allocations, which are found by any address inside them. */
#include "capture/backends/opencl/commands/host_data.h"
#include "capture/backends/opencl/commands/turn.h"
#include "capture/backends/opencl/launch/addresses.h"
#include "capture/backends/opencl/query.h"
#include "capture/core/save.h"

enum {
    MAX_BIRTH_SNAPSHOT = 16 << 20
};

/* The last context that made one, for a pointer that comes without a context. Locked, and held. */
static struct context *latest;

static struct allocation **list_of(const struct context *context, size_t *count)
{
    *count = context->pointers.size / sizeof(struct allocation *);
    return (struct allocation **)(void *)context->pointers.data;
}

/* How many allocations start at or below the address. With the lock. */
static size_t count_below(const struct context *context, uint64_t address)
{
    size_t low = 0, high;
    struct allocation **list = list_of(context, &high);
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (list[middle]->record.address <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct allocation *pointers_take(struct context *context, uint64_t address)
{
    size_t count;
    state_lock();
    size_t below = count_below(context, address);
    struct allocation *found = below ? list_of(context, &count)[below - 1] : NULL;
    if (found && address - found->record.address >= found->record.size)
        found = NULL;
    object_hold(found);
    state_unlock();
    return found;
}

enum pointee pointers_classify(const struct context *context, uint64_t address)
{
    size_t count;
    enum pointee pointee = POINTEE_OTHER;
    state_lock();
    size_t below = count_below(context, address);
    const struct clc_allocation *record =
        below ? &list_of(context, &count)[below - 1]->record : NULL;
    if (record && address - record->address <= record->size)
        pointee = POINTEE_LIVE;
    for (size_t i = 0; !pointee && i < CLC_COUNT(context->freed); i++)
        if (address - context->freed[i].offset < context->freed[i].size)
            pointee = POINTEE_FREED;
    state_unlock();
    return pointee;
}

void pointers_take_all(struct context *context, struct clc_buffer *out)
{
    size_t count;
    state_lock();
    struct allocation **list = list_of(context, &count);
    clc_buffer_append(out, context->pointers.data, context->pointers.size);
    for (size_t i = 0; i < count && !out->failed; i++)
        object_hold(list[i]);
    state_unlock();
}

void pointers_forget(struct context *context, const void *pointer)
{
    size_t count;
    state_lock();
    struct allocation **list = list_of(context, &count);
    size_t below = count_below(context, as_slot(pointer));
    struct allocation *found = below ? list[below - 1] : NULL;
    if (found && found->object.handle == pointer) {
        memmove(list + below - 1, list + below, (count - below) * sizeof(struct allocation *));
        context->pointers.size -= sizeof(struct allocation *);
        context->freed[context->freed_count++ % CLC_COUNT(context->freed)] =
            (struct clc_span){found->record.address, found->record.size};
    } else {
        found = NULL;
    }
    state_unlock();
    object_drop(found);
}

static void remember(struct context *context, struct allocation *allocation)
{
    size_t count;
    state_lock();
    bool room = clc_buffer_room(&context->pointers, sizeof(struct allocation *));
    if (room) {
        struct allocation **list = list_of(context, &count);
        size_t below = count_below(context, allocation->record.address);
        memmove(list + below + 1, list + below, (count - below) * sizeof(struct allocation *));
        list[below] = allocation;
        context->pointers.size += sizeof(struct allocation *);
    }
    context->has_pointers = true;
    struct context *previous = latest;
    latest = object_hold(context);
    state_unlock();
    object_drop(previous);
    if (!room) {
        recorder_fail(clc_no_memory());
        object_drop(allocation);
    }
}

static enum clc_allocation_kind kind_made_by(unsigned function)
{
    switch (function) {
    case CLC_API_clHostMemAllocINTEL:
        return CLC_ALLOCATION_USM_HOST;
    case CLC_API_clDeviceMemAllocINTEL:
        return CLC_ALLOCATION_USM_DEVICE;
    case CLC_API_clSharedMemAllocINTEL:
        return CLC_ALLOCATION_USM_SHARED;
    default:
        return CLC_ALLOCATION_SVM;
    }
}

static bool has_only_a_cpu(cl_context context)
{
    cl_device_id only;
    const struct device *device =
        QUERY(clGetContextInfo, &only, context, CL_CONTEXT_DEVICES) ? device_of(only) : NULL;
    return device && device->is_cpu;
}

void hook_allocate_pointer(struct api_call *call)
{
    call_forward(call);
    void *pointer = as_pointer(call->result);
    struct context *context = pointer ? context_of(as_pointer(call->slots[0])) : NULL;
    struct clc_allocation record = {.call = call->id,
                                    .kind = kind_made_by(call->function->number),
                                    .size = call_number(call, "size"),
                                    .flags = call_number(call, "flags"),
                                    .address = call->result,
                                    .alignment = (cl_uint)call_number(call, "alignment")};
    struct allocation *allocation =
        context ? allocation_new(context, pointer, &record, false) : NULL;
    if (!allocation)
        return;
    allocation->unwatched = true;
    allocation->fine_grained = record.flags & CL_MEM_SVM_FINE_GRAIN_BUFFER ||
                               record.kind == CLC_ALLOCATION_USM_HOST ||
                               record.kind == CLC_ALLOCATION_USM_SHARED;
    allocation->host_readable = record.flags & CL_MEM_SVM_FINE_GRAIN_BUFFER ||
                                record.kind == CLC_ALLOCATION_USM_HOST ||
                                has_only_a_cpu(context->object.handle);
    /* The host writes such memory with no call, so only its first bytes tell what it left alone. */
    if (allocation->host_readable && record.size <= MAX_BIRTH_SNAPSHOT && host_data_wanted())
        allocation->first_is_birth = !save_content(pointer, record.size, true, &allocation->first);
    if (allocation->host_readable && recorder_settings()->memory != CLC_MEMORY_NONE)
        addresses_note_junk(allocation, pointer, &allocation->blanks);
    pointers_forget(context, pointer);
    remember(context, allocation);
}

/* The driver is about to wait for these kernels too. */
static void wait_for_launches(struct allocation *allocation)
{
    state_lock();
    bool in_use = allocation->launches;
    state_unlock();
    if (in_use)
        context_flush(allocation->context);
    state_lock();
    while (allocation->launches && !track_in_callback())
        state_wait();
    state_unlock();
}

void hook_free_pointer(struct api_call *call)
{
    struct context *context = object_take(as_pointer(call->slots[0]), OBJECT_CONTEXT);
    if (context) {
        struct allocation *allocation = pointers_take(context, call->slots[1]);
        if (allocation && call->function->number == CLC_API_clMemBlockingFreeINTEL)
            wait_for_launches(allocation);
        /* A snapshot may be reading it: a kernel that could reach it need not use it. */
        turn_begin_write(context);
        if (allocation && allocation->record.address == call->slots[1])
            allocation_mark_freed(allocation);
        object_drop(allocation);
        pointers_forget(context, as_pointer(call->slots[1]));
        turn_end_write(context);
    }
    call_forward(call);
    object_drop(context);
}

uint64_t track_allocation_of(const void *handle)
{
    const struct memory *memory = object_find(handle, OBJECT_MEMORY);
    if (memory)
        return memory->allocation->record.id;
    state_lock();
    struct context *context = object_hold(latest);
    state_unlock();
    struct allocation *allocation = context ? pointers_take(context, as_slot(handle)) : NULL;
    uint64_t id = object_id(allocation);
    object_drop(allocation);
    object_drop(context);
    return id;
}
