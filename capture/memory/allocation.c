#include "capture/memory/allocation.h"

#include "capture/memory/turn.h"

#include <stdlib.h>
#include <utlist.h>

enum {
    MAX_BLANKS = 256
};

static void destroy_allocation(void *object)
{
    struct allocation *allocation = object;
    struct mapping *mapping, *next;
    LL_FOREACH_SAFE (allocation->mappings, mapping, next)
        free(mapping);
    free(allocation->blanks.spans);
    clc_buffer_free(&allocation->junk);
    recorder_write(CLC_RECORD_FREE, &(struct clc_free){allocation->record.id});
    if (allocation->talks)
        turn_remove_obstacle(allocation->context);
    free(allocation->chunks);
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
    if (!record->context)
        allocation->record.context = context->object.id;
    allocation->stamp = 1;
    if (!initialised && (allocation->blanks.spans = track_alloc(1, sizeof(struct clc_span))))
        allocation->blanks.spans[allocation->blanks.count++].size = record->size;
    recorder_write(CLC_RECORD_ALLOCATION, &allocation->record);
    return allocation;
}

void allocation_set_talks(struct allocation *allocation)
{
    allocation->talks = true;
    turn_add_obstacle(allocation->context);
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

bool allocation_begin_read(struct allocation *allocation)
{
    state_lock();
    bool exists = !allocation->freed;
    allocation->readers += exists;
    state_unlock();
    return exists;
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
static void define(struct blanks *blanks, uint64_t offset, uint64_t size)
{
    uint64_t end = offset + size;
    for (size_t i = blanks->count; size && i-- > 0;) {
        struct clc_span *span = &blanks->spans[i];
        uint64_t from = span->offset, to = from + span->size;
        if (to <= offset)
            break;
        if (from >= end)
            continue;
        if (from >= offset && to <= end) {
            memmove(span, span + 1, (--blanks->count - i) * sizeof *span);
            continue;
        }
        *span = from < offset ? (struct clc_span){from, offset - from}
                              : (struct clc_span){end, to - end};
        if (from >= offset || to <= end)
            continue;
        span = blanks->count < MAX_BLANKS
                   ? realloc(blanks->spans, (blanks->count + 1) * sizeof *span)
                   : NULL;
        blanks->unexplained |= !span;
        if (!span)
            break;
        blanks->spans = span;
        memmove(span + i + 2, span + i + 1, (blanks->count++ - i - 1) * sizeof *span);
        span[i + 1] = (struct clc_span){end, to - end};
    }
}

struct view view_of(struct allocation *allocation, uint64_t offset, size_t size)
{
    bool is_pointer = allocation_is_pointer(allocation);
    return (struct view){allocation,
                         (char *)allocation->object.handle + (is_pointer ? offset : 0),
                         .is_pointer = is_pointer,
                         .hidden = allocation->hidden,
                         .origin = {is_pointer ? 0 : offset},
                         .box = {size, 1, 1},
                         .offset = offset,
                         .shape = {NULL, size, 1, 1, size, size}};
}

void allocation_define_locked(const struct view *view)
{
    struct blanks *blanks = &view->allocation->blanks;
    const struct host_region *shape = &view->shape;
    /* Where the bytes of its birth are known, they tell exactly what was written. */
    if (view->allocation->first_is_birth)
        return;
    for (size_t i = 0; blanks->count && i < shape->rows * shape->slices; i++)
        define(blanks,
               view->offset + i / shape->rows * shape->slice_pitch +
                   i % shape->rows * shape->row_pitch,
               shape->row_size);
}

void allocation_take_blanks(struct allocation *allocation, struct blanks *blanks)
{
    size_t size = allocation->blanks.count * sizeof *blanks->spans;
    *blanks = allocation->blanks;
    allocation->blanks.unexplained = false;
    blanks->spans = size ? malloc(size) : NULL;
    if (blanks->spans)
        memcpy(blanks->spans, allocation->blanks.spans, size);
    else
        blanks->count = 0;
}

void allocation_lose_track(struct allocation *allocation)
{
    state_lock();
    allocation->blanks.unexplained = true;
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
