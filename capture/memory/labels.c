#include "capture/memory/labels.h"

#include "capture/memory/pointers.h"
#include "format/record/label.h"

#include <stdlib.h>

static atomic_bool any;

void (*_Atomic labels_supplier)(void);

void labels_catch_up(void)
{
    void (*supply)(void) = labels_supplier;
    if (supply)
        supply();
}

bool labels_exist(void)
{
    return atomic_load_explicit(&any, memory_order_relaxed);
}

/* Adds the place of `memory` in its allocation to `offset`. */
static struct allocation *take_allocation(const void *memory, uint64_t *offset)
{
    if (!recorder_started())
        return NULL;
    const struct memory *buffer = object_find(memory, OBJECT_MEMORY);
    if (buffer) {
        *offset += buffer->offset;
        return buffer->is_image ? NULL : object_hold(buffer->allocation);
    }
    uint64_t address = as_slot(memory) + *offset;
    struct allocation *allocation = pointers_take(NULL, address);
    if (allocation)
        *offset = address - allocation->record.address;
    return allocation;
}

struct allocation *labels_locate(struct array *array, struct clc_label *label)
{
    const struct clc_label_type *type = clc_label_type(array->type);
    uint64_t origin = array->offset, size, before;
    if (!type || !clc_axes_span(array->axes, array->rank, type->size, &size, &before))
        return NULL;
    struct allocation *allocation = take_allocation(array->memory, &origin);
    if (!allocation || before > origin || origin >= allocation->record.size ||
        type->size > allocation->record.size - origin) {
        object_drop(allocation);
        return NULL;
    }
    uint64_t room = allocation->record.size - (origin - before);
    if (size > room) {
        array->rank = 1;
        array->axes[0] = (struct clc_label_axis){room / type->size, type->size};
        size = array->axes[0].size * type->size;
    }
    *label = (struct clc_label){.allocation = allocation->record.id,
                                .offset = origin - before,
                                .size = size,
                                .name = array->name ? array->name : "",
                                .type = type->name,
                                .axes = array->axes,
                                .rank = array->rank};
    return allocation;
}

static void end_locked(struct allocation *allocation, uint64_t offset, uint64_t size)
{
    for (void *old; (old = clc_address_map_take(&allocation->labels, offset, size));)
        free(old);
}

/* One block, with its axes and its name behind it. */
static struct clc_label *copy_label(const struct clc_label *label)
{
    size_t axes = label->rank * sizeof *label->axes, name = strlen(label->name) + 1;
    struct clc_label *copy = track_alloc(1, sizeof *copy + axes + name);
    if (!copy)
        return NULL;
    *copy = *label;
    copy->axes = memcpy(copy + 1, label->axes, axes);
    copy->name = memcpy(copy->axes + copy->rank, label->name, name);
    return copy;
}

void labels_add(struct array *array, bool is_new)
{
    struct clc_label found;
    struct allocation *allocation = labels_locate(array, &found);
    struct clc_label *label = allocation ? copy_label(&found) : NULL;
    if (label) {
        any = true;
        state_lock();
        const struct clc_label *old = labels_find_locked(allocation, label->offset);
        label->fresh = is_new || (old && old->fresh);
        label->born = is_new ? recorder_launch_count() + 1 : old ? old->born : 0;
        end_locked(allocation, label->offset, label->size);
        bool added = clc_address_map_add(&allocation->labels, label->offset, label->size, label);
        state_unlock();
        if (!added) {
            free(label);
            recorder_fail(clc_no_memory());
        }
    }
    object_drop(allocation);
}

void labels_end(const void *memory, uint64_t offset, uint64_t size)
{
    struct allocation *allocation = labels_exist() ? take_allocation(memory, &offset) : NULL;
    if (!allocation)
        return;
    state_lock();
    end_locked(allocation, offset, size);
    state_unlock();
    object_drop(allocation);
}

struct clc_label *labels_find_locked(const struct allocation *allocation, uint64_t offset)
{
    return clc_address_map_find(&allocation->labels, offset);
}

void labels_free(struct allocation *allocation)
{
    end_locked(allocation, 0, UINT64_MAX);
}
