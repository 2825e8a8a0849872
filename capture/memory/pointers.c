#include "capture/memory/pointers.h"

#include "capture/memory/host_data.h"
#include "capture/memory/ring.h"
#include "capture/memory/turn.h"

#include <stdlib.h>

enum {
    GRANULE_BITS = 21
};

static struct allocation **recent_at(struct context *context, uint64_t granule)
{
    return &context->pointees[granule % CLC_COUNT(context->pointees)];
}

/* With the lock. A walk down the map misses the CPU's cache at each step. */
static struct allocation *find(struct context *context, uint64_t address)
{
    struct allocation **recent = recent_at(context, address >> GRANULE_BITS), *found = *recent;
    if (found && address - found->record.address < found->record.size)
        return found;
    if ((found = clc_address_map_find(&context->pointers, address)))
        *recent = found;
    return found;
}

static struct allocation *find_pointee(struct context *context, uint64_t address)
{
    struct allocation *found = find(context, address);
    return found || !address ? found : find(context, address - 1);
}

static void forget_recent(struct context *context, const struct allocation *allocation)
{
    uint64_t first = allocation->record.address >> GRANULE_BITS;
    uint64_t last = (allocation->record.address + allocation->record.size) >> GRANULE_BITS;
    for (uint64_t i = 0; i <= last - first && i < CLC_COUNT(context->pointees); i++)
        *recent_at(context, first + i) = NULL;
}

struct allocation *pointers_take(struct context *context, uint64_t address)
{
    state_lock();
    struct allocation *found = context ? find(context, address) : NULL;
    for (struct context *any = context ? NULL : context_first(); any && !found; any = any->next)
        found = clc_address_map_find(&any->pointers, address);
    object_hold(found);
    state_unlock();
    return found;
}

struct allocation *pointers_take_pointee(struct context *context, uint64_t address)
{
    state_lock();
    struct allocation *found = object_hold(find_pointee(context, address));
    state_unlock();
    return found;
}

enum pointee pointers_classify(const struct context *context, uint64_t address)
{
    state_lock();
    enum pointee pointee =
        clc_address_map_pointee(&context->pointers, address) ? POINTEE_ALLOCATED : POINTEE_OTHER;
    for (size_t i = 0; !pointee && i < CLC_COUNT(context->freed); i++)
        if (address - context->freed[i].offset < context->freed[i].size)
            pointee = POINTEE_FREED;
    state_unlock();
    return pointee;
}

static void take(const struct clc_address_range *range, void *argument)
{
    struct clc_buffer *out = argument;
    if (!out->failed)
        clc_buffer_append(out, (const void *)&range->value, sizeof range->value);
    if (!out->failed)
        object_hold(range->value);
}

void pointers_visit(struct context *context, void (*visit)(struct allocation *, void *),
                    void *argument)
{
    struct clc_buffer all = {0};
    state_lock();
    clc_address_map_each(&context->pointers, take, &all);
    state_unlock();
    recorder_fail(clc_buffer_status(&all));
    struct allocation **list = (struct allocation **)(void *)all.data;
    for (size_t i = 0; i < all.size / sizeof(struct allocation *); i++) {
        visit(list[i], argument);
        object_drop(list[i]);
    }
    clc_buffer_free(&all);
}

/* Forgets one that overlaps these bytes or, with no size, that starts there. False: there is none.
 */
static bool forget(struct context *context, uint64_t address, uint64_t size)
{
    state_lock();
    struct allocation *found = clc_address_map_find(&context->pointers, address);
    found = size || (found && found->record.address == address)
                ? clc_address_map_take(&context->pointers, address, size)
                : NULL;
    if (found) {
        forget_recent(context, found);
        context->freed[context->freed_count++ % CLC_COUNT(context->freed)] =
            (struct clc_span){found->record.address, found->record.size};
    }
    state_unlock();
    object_drop(found);
    return found != NULL;
}

void pointers_forget(struct context *context, uint64_t address)
{
    forget(context, address, 0);
}

void pointers_free_behind(struct context *context, uint64_t address, struct queue *queue)
{
    /* A kernel that could reach it need not use it, so the app may free it during a snapshot. */
    turn_begin_write(context);
    struct allocation *allocation = pointers_take(context, address);
    if (allocation && allocation->record.address == address) {
        ring_forget(allocation, queue);
        allocation_mark_freed(allocation);
    }
    object_drop(allocation);
    pointers_forget(context, address);
    turn_end_write(context);
}

void pointers_add(struct allocation *allocation)
{
    struct context *context = allocation->context;
    const struct clc_allocation *record = &allocation->record;
    const void *bytes = allocation->object.handle;
    if (allocation->host_readable)
        host_data_note_birth(allocation, bytes);
    if (allocation->host_readable && recorder_settings()->memory != CLC_MEMORY_NONE)
        pointers_note_junk(allocation, bytes, &allocation->blanks);
    /* Some memory is freed without a word, such as that of a context that is destroyed. */
    while (forget(context, record->address, record->size))
        continue;
    state_lock();
    bool added = clc_address_map_add(&context->pointers, record->address, record->size, allocation);
    context->has_pointers = true;
    state_unlock();
    if (!added) {
        recorder_fail(clc_no_memory());
        object_drop(allocation);
    }
}

uint64_t allocation_id_of(const void *handle)
{
    const struct memory *memory = object_find(handle, OBJECT_MEMORY);
    if (memory)
        return memory->allocation->record.id;
    struct allocation *allocation = pointers_take(NULL, as_slot(handle));
    uint64_t id = object_id(allocation);
    object_drop(allocation);
    return id;
}

int compare_words(const void *left, const void *right)
{
    uint64_t a = word_at(left, 0), b = word_at(right, 0);
    return (a > b) - (a < b);
}

void pointers_note_junk(struct allocation *allocation, const void *bytes,
                        const struct blanks *blanks)
{
    struct clc_buffer junk = {0};
    for (size_t i = 0;
         allocation->record.size <= MAX_JUNK_SIZE && i < clc_span_count(&blanks->spans); i++) {
        const struct clc_span *span = &clc_spans(&blanks->spans)[i];
        for (size_t at = span->offset & ~(size_t)7; at + 8 <= span->offset + span->size; at += 8)
            if (may_be_address(word_at(bytes, at)))
                clc_buffer_append(&junk, (const char *)bytes + at, sizeof(uint64_t));
    }
    if (junk.size)
        qsort(junk.data, junk.size / sizeof(uint64_t), sizeof(uint64_t), compare_words);
    state_lock();
    bool first = !allocation->junk.size;
    if (first)
        allocation->junk = junk;
    state_unlock();
    if (!first)
        clc_buffer_free(&junk);
}
