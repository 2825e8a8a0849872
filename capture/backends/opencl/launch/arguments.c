/* Works out what a kernel's arguments are, and which memory it can reach. */
#include "capture/backends/opencl/launch/launch.h"
#include "capture/backends/opencl/launch/pointer_uses.h"

#include <stdlib.h>

void launch_reach(struct launch *launch, struct allocation *allocation)
{
    size_t count;
    struct allocation **list = launch_memory(launch, &count);
    if (!allocation)
        return;
    for (size_t i = 0; i < count; i++) {
        if (list[i] == allocation) {
            object_drop(allocation);
            return;
        }
    }
    if (allocation->unsupported)
        launch->record.reason = allocation->unsupported;
    if (allocation->talks && allocation->record.kind == CLC_ALLOCATION_SVM)
        launch->record.caveat = "it uses SVM atomics, which the host may change while it runs";
    if (!launch->memory.failed)
        clc_buffer_append(&launch->memory, &allocation, sizeof(struct allocation *));
    if (launch->memory.failed)
        object_drop(allocation);
}

static void refuse(struct launch *launch, size_t index, const char *what)
{
    const char *reason = clc_arena_printf(&launch->arena, "argument %zu %s", index, what);
    launch->record.reason = reason ? reason : what;
}

/* An aligned word that holds the address of live SVM may be a pointer to it. */
static void reach_by_words(struct launch *launch, const uint8_t *bytes, size_t size)
{
    for (size_t at = 0; at + sizeof(uint64_t) <= size; at += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, bytes + at, sizeof word);
        if (word)
            launch_reach(launch, pointers_take(launch->queue->context, word));
    }
}

static void resolve_memory(struct launch *launch, struct memory *memory, struct clc_argument *out)
{
    bool is_pipe = memory->allocation->record.kind == CLC_ALLOCATION_PIPE;
    *out = (struct clc_argument){.kind = is_pipe ? CLC_ARGUMENT_PIPE : CLC_ARGUMENT_BUFFER,
                                 .allocation = memory->allocation->record.id,
                                 .offset = memory->offset,
                                 .size = memory->size,
                                 .flags = memory->flags};
    if (memory->is_image) {
        out->image = clc_arena_copy(&launch->arena, &memory->image, sizeof memory->image);
        out->kind = out->image ? CLC_ARGUMENT_IMAGE : CLC_ARGUMENT_UNKNOWN;
    }
    launch_reach(launch, object_hold(memory->allocation));
}

static bool resolve_handle(struct launch *launch, const void *handle, uint32_t space,
                           struct clc_argument *out)
{
    struct object *object = object_find(handle, OBJECT_ANY);
    if (!object)
        return false;
    if (object->type == OBJECT_QUEUE && ((struct queue *)object)->properties & CL_QUEUE_ON_DEVICE) {
        out->kind = CLC_ARGUMENT_QUEUE;
    } else if (object->type == OBJECT_MEMORY && space != CL_KERNEL_ARG_ADDRESS_PRIVATE) {
        resolve_memory(launch, (struct memory *)object, out);
    } else {
        return false;
    }
    out->object = object->id;
    launch->memory.failed |= out->kind == CLC_ARGUMENT_UNKNOWN;
    return true;
}

static void resolve_sampler(struct launch *launch, const struct argument *argument, void *handle,
                            struct clc_argument *out)
{
    out->sampler = clc_arena_copy(&launch->arena, &argument->sampler, sizeof *out->sampler);
    out->kind = out->sampler ? CLC_ARGUMENT_SAMPLER : CLC_ARGUMENT_UNKNOWN;
    out->object = argument->sampler_id;
    launch->memory.failed |= !out->sampler;
    if (track_object_id(handle) != argument->sampler_id)
        launch->record.caveat = "the app had released one of its samplers before the enqueue";
}

static void resolve_pointer(struct launch *launch, size_t index, uint64_t address,
                            struct clc_argument *out)
{
    struct allocation *allocation = pointers_take(launch->queue->context, address);
    /* A pointer just past the end is legal C, as the end of a range. */
    if (!allocation)
        allocation = pointers_take(launch->queue->context, address - 1);
    out->kind = CLC_ARGUMENT_POINTER;
    if (!allocation) {
        refuse(launch, index, "is a system SVM pointer, whose extent is unknown");
        return;
    }
    out->allocation = allocation->record.id;
    out->offset = address - allocation->record.address;
    out->size = allocation->record.size - out->offset;
    launch_reach(launch, allocation);
}

static void resolve(struct launch *launch, size_t index, const struct argument *argument,
                    struct clc_argument *out)
{
    uint32_t space = launch->description->address_spaces[index];
    bool is_memory =
        space == CL_KERNEL_ARG_ADDRESS_GLOBAL || space == CL_KERNEL_ARG_ADDRESS_CONSTANT;
    bool is_word = argument->value.size == sizeof(uint64_t);
    uint64_t word = 0;
    if (is_word)
        memcpy(&word, argument->value.data, sizeof word);
    if (argument->setting == SETTING_UNSEEN) {
        refuse(launch, index, "was set in a way that capture cannot see");
    } else if (argument->setting == SETTING_POINTER && word) {
        resolve_pointer(launch, index, word, out);
    } else if (argument->setting == SETTING_POINTER ||
               (is_memory && !word && (is_word || argument->setting == SETTING_NO_BYTES))) {
        out->kind = CLC_ARGUMENT_NULL;
    } else if (argument->setting == SETTING_NO_BYTES) {
        out->kind = CLC_ARGUMENT_LOCAL;
        out->size = argument->size;
    } else if (argument->sampler_id) {
        resolve_sampler(launch, argument, as_pointer(word), out);
    } else if (word && resolve_handle(launch, as_pointer(word), space, out)) {
        return;
    } else if (is_memory && is_word) {
        refuse(launch, index, "is a memory object that was released, or that capture never saw");
    } else {
        out->kind = CLC_ARGUMENT_VALUE;
        out->value.data =
            clc_arena_copy(&launch->arena, argument->value.data, argument->value.size);
        out->value.size = out->value.data ? argument->value.size : 0;
        launch->memory.failed |= !out->value.data;
    }
}

static void reach_by_kind(struct launch *launch, unsigned kinds)
{
    struct clc_buffer all = {0};
    pointers_take_all(launch->queue->context, &all);
    struct allocation **list = (struct allocation **)(void *)all.data;
    for (size_t i = 0; i < all.size / sizeof(struct allocation *); i++) {
        if (kinds >> list[i]->record.kind & 1)
            launch_reach(launch, list[i]);
        else
            object_drop(list[i]);
    }
    launch->memory.failed |= all.failed;
    clc_buffer_free(&all);
}

/* Where the host has an allocation's bytes, or 0. */
static uint64_t host_address(const struct allocation *allocation)
{
    if (allocation->host_pointer || allocation->record.address)
        return as_slot(allocation->host_pointer) | allocation->record.address;
    state_lock();
    const struct mapping *mapping = allocation->mappings;
    uint64_t address = mapping ? as_slot(mapping->region.start) - mapping->part.offset : 0;
    state_unlock();
    return address;
}

/* Two buffers on one piece of host memory are two allocations to us, but one to a CPU device. */
static void check_host_overlap(struct launch *launch)
{
    size_t count;
    struct allocation **list = launch_memory(launch, &count);
    for (size_t i = 0; i < count; i++) {
        uint64_t start = as_slot(list[i]->host_pointer);
        for (size_t j = 0; start && j < count; j++) {
            uint64_t other = j == i ? 0 : host_address(list[j]);
            if (other && other < start + list[i]->record.size &&
                start < other + list[j]->record.size)
                launch->record.caveat = "two of its buffers overlap in host memory";
        }
    }
}

static void take_arguments(struct launch *launch, const struct kernel *kernel)
{
    const struct queue *queue = launch->queue;
    const struct description *description = kernel->description;
    cl_device_id device = queue->device->object.handle;
    if (description->build && description->build != program_build(kernel->program, device)) {
        const struct description *own =
            description_of(kernel->program, kernel->object.handle, device);
        if (own && own->parameter_count == description->parameter_count)
            description = own;
    }
    launch->program = object_hold(kernel->program);
    launch->description = description;
    if (!description->pointer_uses && recorder_settings()->memory != CLC_MEMORY_NONE)
        ((struct description *)description)->pointer_uses = pointer_uses_of(description->build);
    launch->pointer_uses = description->pointer_uses;
    launch->narrow_arguments = kernel->description->narrow_arguments;
    struct clc_launch *record = &launch->record;
    record->arguments =
        clc_arena_array(&launch->arena, description->parameter_count, sizeof *record->arguments);
    record->argument_count = record->arguments ? description->parameter_count : 0;
    launch->memory.failed = !record->arguments;
    for (size_t i = 0; i < record->argument_count; i++)
        resolve(launch, i, &kernel->arguments[i], &record->arguments[i]);
    check_host_overlap(launch);
    launch_memory(launch, &launch->direct_count);
    if (queue->context->has_pointers) {
        for (size_t i = 0; i < record->argument_count; i++)
            reach_by_words(launch, record->arguments[i].value.data,
                           record->arguments[i].value.size);
        for (size_t i = 0; i < EXEC_LISTS; i++)
            reach_by_words(launch, kernel->exec_pointers[i].data, kernel->exec_pointers[i].size);
        if (kernel->indirect_kinds)
            reach_by_kind(launch, kernel->indirect_kinds);
    }
    if (description->build && build_caveat(description->build, description->name))
        record->caveat = build_caveat(description->build, description->name);
    if (description->build && description->build->reason)
        record->reason = description->build->reason;
    if (kernel->uses_system_svm)
        record->reason = "it may follow system SVM pointers, whose extent is unknown";
    if (!description->build)
        record->reason = "its program was made before capture began";
}

struct launch *launch_new(const struct kernel *kernel, struct queue *queue)
{
    struct launch *launch = track_alloc(1, sizeof *launch);
    if (!launch)
        return NULL;
    launch->queue = object_hold(queue);
    launch->execution.kind = CLC_COMMAND_KERNEL;
    if (kernel)
        take_arguments(launch, kernel);
    return launch;
}

void launch_free(struct launch *launch)
{
    clc_stop_listening(&launch->listener);
    clc_buffer_free(&launch->listener.text);
    order_leave(launch->place);
    size_t count;
    struct allocation **list = launch_memory(launch, &count);
    for (size_t i = 0; i < count; i++)
        object_drop(list[i]);
    clc_buffer_free(&launch->memory);
    clc_arena_free(&launch->arena);
    object_drop(launch->program);
    object_drop(launch->queue);
    free(launch);
}
