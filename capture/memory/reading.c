#include "capture/memory/reading.h"

#include "capture/memory/host_data.h"

#include <stdlib.h>
#include <sys/mman.h>

enum {
    MIN_MAP_SIZE = 256 << 10, /* below this, a copy is cheaper than a second wait for the unmap */
    MIN_DIGESTED_SIZE = 1 << 20,
    MIN_OWN_PAGES = 512,
};

void chain_follow(struct chain *chain, struct fence *event)
{
    chain->last = event;
    chain->waits =
        chain->keeps_fences ? (struct wait_list){1, &chain->last} : (struct wait_list){0};
}

void chain_hold(struct chain *chain, struct fence *gate)
{
    chain->held[0] = chain->last;
    chain->held[1] = gate;
    if (gate)
        chain->waits = (struct wait_list){CLC_COUNT(chain->held), chain->held};
}

void chain_add(struct chain *chain, int status, struct fence *event)
{
    if (status != 0 && !chain->error)
        chain->error = status;
    if (status != 0 || !event)
        return;
    clc_buffer_append(&chain->fences, &event, sizeof(struct fence *));
    chain_follow(chain, event);
}

void chain_mark(struct chain *chain)
{
    struct fence *event = NULL;
    int status = chain->queue->backend->mark(chain->queue, chain->waits, false, &event);
    chain_add(chain, status, event);
}

void chain_free(struct chain *chain)
{
    struct fence **events = (struct fence **)(void *)chain->fences.data;
    for (size_t i = 0; i < chain->fences.size / sizeof(struct fence *); i++)
        chain->queue->backend->release(events[i]);
    clc_buffer_free(&chain->fences);
}

enum way reading_choose(const struct allocation *allocation, const struct queue *queue,
                        bool may_wait)
{
    const struct clc_allocation *record = &allocation->record;
    if (record->kind == CLC_ALLOCATION_PIPE)
        return WAY_NONE;
    bool is_afar = !allocation->host_readable && !queue->device->shares_host_memory;
    if (may_wait && queue->backend->digest && record->kind != CLC_ALLOCATION_IMAGE &&
        !allocation->fine_grained && record->address % sizeof(uint64_t) == 0 &&
        (recorder_settings()->device_diff || (is_afar && record->size >= MIN_DIGESTED_SIZE)))
        return WAY_CHANGES;
    if (allocation->host_readable)
        return WAY_DIRECT;
    /* To map a buffer on an array of the app, a driver may write to that array. It may also take
     * our unmap for that of a mapping which the app has at the same address. */
    return may_wait && queue->backend->map && record->kind == CLC_ALLOCATION_BUFFER &&
                   record->size >= MIN_MAP_SIZE && !allocation->hidden &&
                   !allocation->host_pointer && !allocation->mappings
               ? WAY_MAP
               : WAY_COPY;
}

/* Many launches may be queued at once, and only the one that is running should take up memory. */
static bool make_room(struct reading *reading, bool wants_pages)
{
    if (!reading->data && wants_pages && reading->size >= MIN_OWN_PAGES) {
        void *pages = mmap(NULL, reading->size, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        reading->is_mapped = pages != MAP_FAILED;
        reading->data = reading->is_mapped ? pages : NULL;
    } else if (!reading->data) {
        reading->data = malloc(reading->size);
    }
    if (!reading->data)
        recorder_fail(clc_no_memory());
    return reading->data != NULL;
}

void reading_copy(struct reading *reading, struct chain *chain, const struct view *view,
                  bool may_wait)
{
    reading->way = WAY_COPY;
    reading->size = host_region_size(&view->shape);
    if (!make_room(reading, !may_wait || view->hidden))
        chain_add(chain, STATUS_REFUSED, NULL);
    else
        chain->queue->backend->read(chain, view, reading->data, reading->is_mapped);
}

static void copy_whole(struct reading *reading, struct chain *chain, bool may_wait)
{
    struct allocation *allocation = reading->allocation;
    struct view whole = view_of(allocation, 0, allocation->record.size);
    if ((whole.is_image = allocation->record.kind == CLC_ALLOCATION_IMAGE))
        memcpy(whole.box, allocation->box, sizeof whole.box);
    reading_copy(reading, chain, &whole, may_wait);
}

void reading_enqueue(struct reading *reading, struct chain *chain, bool may_wait)
{
    if (reading->way == WAY_MAP)
        reading->data = chain->queue->backend->map(chain, reading->allocation);
    else if (reading->way == WAY_COPY)
        copy_whole(reading, chain, may_wait);
}

void reading_defer(struct reading *reading, struct chain *chain)
{
    if (reading->way == WAY_MAP && reading->data)
        chain->queue->backend->unmap(chain, reading->allocation, reading->data);
    if (reading->way != WAY_MAP && reading->way != WAY_CHANGES)
        return;
    reading->data = NULL;
    copy_whole(reading, chain, false);
}

bool reading_end(struct reading *reading, struct queue *queue)
{
    void *data = reading->data;
    reading->data = NULL;
    if (data && reading->way == WAY_MAP) {
        queue->backend->unmap(&(struct chain){.queue = queue}, reading->allocation, data);
        return true;
    }
    if (data && reading->is_mapped)
        munmap(data, reading->size);
    else
        free(data);
    return false;
}
