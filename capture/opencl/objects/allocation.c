#include "capture/opencl/objects/allocation.h"

#include "capture/opencl/commands/turn.h"
#include "capture/opencl/launch/device_diff.h"

#include <stdlib.h>
#include <utlist.h>

static void destroy_allocation(void *object)
{
    struct allocation *allocation = object;
    struct mapping *mapping, *next;
    LL_FOREACH_SAFE (allocation->mappings, mapping, next)
        free(mapping);
    recorder_write(CLC_RECORD_FREE, &(struct clc_free){allocation->record.id});
    if (allocation->talks)
        turn_remove_obstacle(allocation->context);
    device_diff_forget(allocation);
    object_drop(allocation->context);
}

struct allocation *allocation_new(struct context *context, void *handle,
                                  const struct clc_allocation *record, bool initialised)
{
    struct allocation *allocation =
        object_new(sizeof *allocation, OBJECT_ANY, handle, destroy_allocation);
    if (!allocation)
        return NULL;
    allocation->context = object_hold(context);
    allocation->record = *record;
    /* A buffer or an image shares its id with its allocation. */
    allocation->record.id = allocation->object.id = record->id ? record->id : allocation->object.id;
    allocation->record.context = context->object.id;
    allocation->stamp = 1;
    allocation->unwritten[0] = (struct clc_span){0, record->size};
    allocation->unwritten_count = !initialised;
    allocation->talks = record->kind == CLC_ALLOCATION_PIPE ||
                        (record->kind == CLC_ALLOCATION_SVM && record->flags & CL_MEM_SVM_ATOMICS);
    if (allocation->talks)
        turn_add_obstacle(context);
    recorder_write(CLC_RECORD_ALLOCATION, &allocation->record);
    return allocation;
}

static void count_writer(struct allocation *allocation, int step)
{
    if (!allocation)
        return;
    state_lock();
    allocation->stamp++;
    allocation->writers += (unsigned)step;
    state_unlock();
}

void allocation_begin_write(struct allocation *allocation)
{
    count_writer(allocation, 1);
}

void allocation_end_write(struct allocation *allocation)
{
    count_writer(allocation, -1);
}

void allocation_note_queue(struct allocation *allocation, const struct queue *queue)
{
    if (!allocation)
        return;
    state_lock();
    if (!queue)
        allocation->several_queues = false;
    else if (allocation->queue)
        allocation->several_queues |=
            allocation->queue != queue->object.id || !queue_in_order(queue);
    allocation->queue = object_id(queue);
    state_unlock();
}

bool allocation_begin_read(struct allocation *allocation)
{
    state_lock();
    bool live = !allocation->freed;
    allocation->readers += live;
    state_unlock();
    return live;
}

void allocation_end_read(struct allocation *allocation)
{
    state_lock();
    if (--allocation->readers == 0)
        state_changed();
    state_unlock();
}

void allocation_mark_freed(struct allocation *allocation)
{
    state_lock();
    allocation->freed = true;
    while (allocation->readers)
        state_wait();
    state_unlock();
}

/* A span that there is no room for counts as written, which can only show more differences. */
void allocation_define(struct allocation *allocation, uint64_t offset, uint64_t size)
{
    struct clc_span kept[MAX_UNWRITTEN_SPANS + 1];
    size_t count = 0;
    uint64_t end = offset + size;
    state_lock();
    for (size_t i = 0; i < allocation->unwritten_count; i++) {
        uint64_t from = allocation->unwritten[i].offset, to = from + allocation->unwritten[i].size;
        if (from < offset)
            kept[count++] = (struct clc_span){from, (to < offset ? to : offset) - from};
        from = from > end ? from : end;
        if (from < to)
            kept[count++] = (struct clc_span){from, to - from};
    }
    /* Where the bytes of its birth are known, they tell exactly what was written. */
    if (!allocation->first_is_birth) {
        allocation->unwritten_count = count < MAX_UNWRITTEN_SPANS ? count : MAX_UNWRITTEN_SPANS;
        memcpy(allocation->unwritten, kept, allocation->unwritten_count * sizeof kept[0]);
    }
    state_unlock();
}

void allocation_map(struct allocation *allocation, const struct mapping *mapping)
{
    struct mapping *copy = track_alloc(1, sizeof *copy);
    if (!copy)
        return;
    *copy = *mapping;
    state_lock();
    LL_PREPEND(allocation->mappings, copy);
    state_unlock();
}

bool allocation_find_mapping(struct allocation *allocation, const void *start, bool remove,
                             struct mapping *mapping)
{
    struct mapping *found;
    state_lock();
    LL_SEARCH_SCALAR(allocation->mappings, found, region.start, start);
    if (found)
        *mapping = *found;
    if (found && remove)
        LL_DELETE(allocation->mappings, found);
    state_unlock();
    bool known = found != NULL;
    if (remove)
        free(found);
    return known;
}
