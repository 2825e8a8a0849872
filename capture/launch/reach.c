/* A launch's arguments, and the memory that it can reach through them. */
#include "capture/core/moments.h"
#include "capture/launch/ways.h"

#include <stdlib.h>

enum {
    FEW_ALLOCATIONS = 16,
    MAX_SPARE = 64
};

/* Freed ones, with the memory of their arenas and lists. A ring frees them by the dozen. */
static PER_PROCESS struct {
    pthread_mutex_t lock;
    size_t count;
    struct launch *list[MAX_SPARE];
} spares;

static struct launch *take_spare(void)
{
    pthread_mutex_lock(&spares.lock);
    struct launch *launch = spares.count ? spares.list[--spares.count] : NULL;
    pthread_mutex_unlock(&spares.lock);
    if (!launch)
        return track_alloc(1, sizeof *launch);
    clc_buffer_clear(&launch->memory);
    *launch = (struct launch){.arena = launch->arena, .memory = launch->memory};
    return launch;
}

static bool keep_spare(struct launch *launch)
{
    clc_arena_reset(&launch->arena);
    pthread_mutex_lock(&spares.lock);
    bool fits = spares.count < MAX_SPARE;
    if (fits)
        spares.list[spares.count++] = launch;
    pthread_mutex_unlock(&spares.lock);
    return fits;
}

struct launch *launch_new(struct queue *queue, const char *name, size_t argument_count)
{
    struct launch *launch = take_spare();
    if (!launch)
        return NULL;
    struct clc_launch *record = &launch->record;
    launch->queue = object_hold(queue);
    launch->name = name;
    launch->pointer_uses = USES_ANYTHING;
    launch->execution.kind = CLC_COMMAND_KERNEL;
    record->domain = queue->backend->domain;
    record->argument_count = argument_count;
    record->arguments = clc_arena_array(&launch->arena, argument_count, sizeof *record->arguments);
    if (record->arguments)
        return launch;
    recorder_fail(clc_no_memory());
    launch_free(launch);
    return NULL;
}

void launch_free(struct launch *launch)
{
    clc_stop_listening(&launch->listener);
    clc_buffer_free(&launch->listener.text);
    order_leave(launch->ticket);
    for (size_t i = 0; i < launch->reach_count; i++)
        object_drop(launch->reach[i]);
    object_drop(launch->program);
    object_drop(launch->queue);
    if (keep_spare(launch))
        return;
    clc_buffer_free(&launch->memory);
    clc_arena_free(&launch->arena);
    free(launch);
}

/* Its place in the hash set, or the empty one that it would take. Ids are consecutive numbers. */
static const struct allocation **place_of(const struct launch *launch,
                                          const struct allocation *allocation)
{
    size_t mask = launch->reached_size - 1, at = (allocation->object.id * 40503) & mask;
    while (launch->reached[at] && launch->reached[at] != allocation)
        at = (at + 1) & mask;
    return &launch->reached[at];
}

bool launch_reaches(const struct launch *launch, const struct allocation *allocation)
{
    for (size_t i = 0; !launch->reached && i < launch->reach_count; i++)
        if (launch->reach[i] == allocation)
            return true;
    return launch->reached && allocation && *place_of(launch, allocation);
}

/* A module of cuDNN's has 600 variables, and each of its launches reaches them all. */
static bool add_to_set(struct launch *launch, const struct allocation *allocation)
{
    if (launch->reach_count >= launch->reached_size / 2) {
        size_t size = launch->reach_count * 8;
        const struct allocation **set =
            (const struct allocation **)clc_arena_array(&launch->arena, size, sizeof(void *));
        if (!set)
            return false;
        launch->reached = set;
        launch->reached_size = size;
        for (size_t i = 0; i < launch->reach_count; i++)
            *place_of(launch, launch->reach[i]) = launch->reach[i];
    }
    *place_of(launch, allocation) = allocation;
    return true;
}

void launch_reach(struct launch *launch, struct allocation *allocation)
{
    if (!allocation || launch->memory.failed || launch_reaches(launch, allocation)) {
        object_drop(allocation);
        return;
    }
    if (allocation->unsupported)
        launch->record.reason = allocation->unsupported;
    if (allocation->talks && allocation_is_pointer(allocation))
        launch->record.caveat = "it uses SVM atomics, which the host may change while it runs";
    if (launch->reach_count >= FEW_ALLOCATIONS && !add_to_set(launch, allocation))
        launch->memory.failed = true;
    else
        clc_buffer_append(&launch->memory, &allocation, sizeof(struct allocation *));
    if (launch->memory.failed)
        object_drop(allocation);
    launch->reach = (struct allocation **)(void *)launch->memory.data;
    launch->reach_count += !launch->memory.failed;
}

void launch_reach_by_words(struct launch *launch, struct clc_bytes words)
{
    struct context *context = launch->queue->context;
    if (words.size < sizeof(uint64_t))
        return;
    state_lock();
    uint64_t low = context->pointers.lowest, span = context->pointers.highest - low;
    state_unlock();
    struct clc_span last = {0};
    bool anywhere = context->backend->allows_any_pointer;
    size_t step = anywhere ? 1 : sizeof(uint64_t);
    /* Addresses mostly share their sixth byte, which is quicker to look for. */
    bool skips = anywhere && low >> 40 == (low + span + 1) >> 40;
    for (size_t at = 0; at + sizeof(uint64_t) <= words.size; at += step) {
        const uint8_t *sixth = words.data + at + 5;
        if (skips && !(sixth = memchr(sixth, (uint8_t)(low >> 40), words.size - at - 7)))
            break;
        at = (size_t)(sixth - 5 - words.data);
        uint64_t word = word_at(words.data, at);
        if (word - low > span + 1 || word - last.offset < last.size)
            continue;
        struct allocation *found =
            anywhere ? pointers_take_pointee(context, word) : pointers_take(context, word);
        if (found)
            last = (struct clc_span){found->record.address, found->record.size};
        launch_reach(launch, found);
    }
}

void launch_set_memory(struct launch *launch, size_t index, const struct memory *memory)
{
    struct clc_argument *out = &launch->record.arguments[index];
    bool is_pipe = memory->allocation->record.kind == CLC_ALLOCATION_PIPE;
    *out = (struct clc_argument){.kind = is_pipe ? CLC_ARGUMENT_PIPE : CLC_ARGUMENT_BUFFER,
                                 .object = memory->object.id,
                                 .allocation = memory->allocation->record.id,
                                 .offset = memory->offset,
                                 .size = memory->size,
                                 .flags = memory->flags};
    if (memory->is_image) {
        out->image = clc_arena_copy(&launch->arena, &memory->image, sizeof memory->image);
        out->kind = out->image ? CLC_ARGUMENT_IMAGE : CLC_ARGUMENT_UNKNOWN;
        launch->memory.failed |= !out->image;
    }
    launch_reach(launch, object_hold(memory->allocation));
}

bool launch_set_pointer(struct launch *launch, size_t index, uint64_t address)
{
    struct clc_argument *out = &launch->record.arguments[index];
    struct allocation *allocation = pointers_take_pointee(launch->queue->context, address);
    out->kind = CLC_ARGUMENT_POINTER;
    if (!allocation)
        return false;
    out->allocation = allocation->record.id;
    out->offset = address - allocation->record.address;
    out->size = allocation->record.size - out->offset;
    launch_reach(launch, allocation);
    return true;
}

void launch_set_value(struct launch *launch, size_t index, struct clc_bytes value, bool untyped)
{
    if (untyped && value.size == sizeof(uint64_t) &&
        launch_set_pointer(launch, index, word_at(value.data, 0)))
        return;
    struct clc_argument *out = &launch->record.arguments[index];
    out->kind = CLC_ARGUMENT_VALUE;
    out->value.data = clc_arena_copy(&launch->arena, value.data, value.size);
    out->value.size = out->value.data ? value.size : 0;
    launch->memory.failed |= !out->value.data;
}

/* Where the host has an allocation's bytes, or 0. */
static uint64_t host_address(const struct allocation *allocation)
{
    if (allocation->host_pointer || allocation->record.address)
        return as_slot(allocation->host_pointer) | allocation->record.address;
    state_lock();
    const struct mapping *mapping = allocation->mappings;
    uint64_t address = mapping ? as_slot(mapping->region.start) - mapping->view.offset : 0;
    state_unlock();
    return address;
}

/* Two buffers on one piece of host memory are two allocations to us, but one to a CPU device. */
static void check_host_overlap(struct launch *launch)
{
    for (size_t i = 0; i < launch->reach_count; i++) {
        uint64_t start = as_slot(launch->reach[i]->host_pointer);
        for (size_t j = 0; start && j < launch->reach_count; j++) {
            uint64_t other = j == i ? 0 : host_address(launch->reach[j]);
            if (other && other < start + launch->reach[i]->record.size &&
                start < other + launch->reach[j]->record.size)
                launch->record.caveat = "two of its buffers overlap in host memory";
        }
    }
}

void launch_end_arguments(struct launch *launch)
{
    check_host_overlap(launch);
    launch->direct_count = launch->reach_count;
    for (size_t i = 0; launch->queue->context->has_pointers && i < launch->record.argument_count;
         i++)
        launch_reach_by_words(launch, launch->record.arguments[i].value);
}

static void scan(struct launch *launch, struct allocation *from)
{
    if (!allocation_is_pointer(from) || from->unsupported || !from->host_readable ||
        !allocation_begin_read(from))
        return;
    launch_reach_by_words(launch, (struct clc_bytes){from->object.handle, from->record.size});
    allocation_end_read(from);
}

/* An API may ask the app to declare where stored pointers lead, but on a CPU they work undeclared.
 */
static void scan_host_memory(struct launch *launch)
{
    struct context *context = launch->queue->context;
    state_lock();
    size_t most = context->pointers.count;
    for (size_t i = 0; i < launch->reach_count; i++)
        most += clc_address_map_find(&context->pointers, launch->reach[i]->record.address) !=
                launch->reach[i];
    state_unlock();
    /* Once it reaches them all, no word can add to that. */
    for (size_t i = 0; i < launch->reach_count && launch->reach_count < most; i++)
        scan(launch, launch->reach[i]);
}

void launch_follow_pointers(struct launch *launch, bool may_read)
{
    const struct context *context = launch->queue->context;
    size_t known = launch->reach_count;
    if (!context->has_pointers)
        return;
    if (context->backend->allows_any_pointer && launch->pointer_uses != USES_KNOWN)
        launch_search(launch, may_read);
    else
        scan_host_memory(launch);
    launch->guessed_count += launch->reach_count - known;
}
