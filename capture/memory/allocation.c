#include "capture/memory/allocation.h"

#include "capture/core/save.h"
#include "capture/memory/labels.h"
#include "capture/memory/turn.h"

#include <stdlib.h>
#include <sys/param.h>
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
    clc_buffer_free(&allocation->blanks.spans);
    clc_buffer_free(&allocation->junk);
    labels_free(allocation);
    recorder_write(CLC_RECORD_FREE, &(struct clc_free){allocation->record.id});
    if (allocation->talks)
        turn_remove_obstacle(allocation->context);
    free(allocation->chunks);
    free(allocation->junk_bytes);
    save_hold(&allocation->last, (struct clc_content){0});
    save_hold(&allocation->first, (struct clc_content){0});
    save_hold(&allocation->tree, (struct clc_content){0});
    track_drop(allocation->track);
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
    if (!initialised)
        clc_spans_add(&allocation->blanks.spans, 0, record->size);
    recorder_write(CLC_RECORD_ALLOCATION, &allocation->record);
    return allocation;
}

void allocation_set_talks(struct allocation *allocation)
{
    allocation->talks = true;
    turn_add_obstacle(allocation->context);
}

void allocation_count_writer(struct allocation *allocation, int step)
{
    if (!allocation)
        return;
    state_lock();
    allocation_count_writer_locked(allocation, step);
    state_unlock();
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
                         .base = offset,
                         .shape = {NULL, size, 1, 1, size, size}};
}

void allocation_define_locked(const struct view *view)
{
    struct blanks *blanks = &view->allocation->blanks;
    const struct host_region *shape = &view->shape;
    struct clc_label *label = labels_find_locked(view->allocation, view->offset);
    if (label)
        label->fresh = false;
    if (!blanks->spans.size)
        return;
    struct clc_buffer rows = {0};
    for (size_t i = 0; i < shape->rows * shape->slices; i++)
        clc_spans_add(&rows,
                      view->offset + i / shape->rows * shape->slice_pitch +
                          i % shape->rows * shape->row_pitch,
                      shape->row_size);
    clc_spans_remove(&blanks->spans, &rows);
    /* A span that there is no room for counts as written, which can only show more differences. */
    size_t room = rows.failed || blanks->spans.failed ? 0 : MAX_BLANKS * sizeof(struct clc_span);
    blanks->unexplained |= blanks->spans.size > room || !room;
    blanks->spans.size = MIN(blanks->spans.size, room);
    clc_buffer_free(&rows);
}

void allocation_take_blanks(struct allocation *allocation, struct blanks *blanks)
{
    blanks->unexplained = allocation->blanks.unexplained;
    allocation->blanks.unexplained = false;
    if (allocation->blanks.spans.size)
        clc_buffer_append(&blanks->spans, allocation->blanks.spans.data,
                          allocation->blanks.spans.size);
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
