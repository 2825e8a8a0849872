#include "capture/backends/opencl/launch/reading.h"

#include "capture/backends/opencl/commands/host_data.h"

#include <stdlib.h>
#include <sys/mman.h>

enum {
    MIN_MAP_SIZE = 256 << 10, /* below this, a copy is cheaper than a second wait for the unmap */
    MIN_DIFF_SIZE = 1 << 20,
    MIN_OWN_PAGES = 512,
};

void chain_follow(struct chain *chain, cl_event event)
{
    chain->last = event;
    chain->waits =
        chain->keeps_events ? (struct wait_list){1, &chain->last} : (struct wait_list){0};
}

void chain_hold(struct chain *chain, cl_event gate)
{
    chain->held[0] = chain->last;
    chain->held[1] = gate;
    if (gate)
        chain->waits = (struct wait_list){CLC_COUNT(chain->held), chain->held};
}

static void chain_add(struct chain *chain, cl_int status, cl_event event)
{
    if (status != CL_SUCCESS && !chain->error)
        chain->error = status;
    if (status != CL_SUCCESS || !event)
        return;
    clc_buffer_append(&chain->events, &event, sizeof(cl_event));
    chain_follow(chain, event);
}

/* Enqueues a command whose last arguments are the wait list and the event. */
#define CHAIN(chain, function, ...)                                                                \
    do {                                                                                           \
        cl_event event_ = NULL;                                                                    \
        cl_int status_ =                                                                           \
            function((chain)->queue->object.handle, __VA_ARGS__, (chain)->waits.count,             \
                     (chain)->waits.events, (chain)->keeps_events ? &event_ : NULL);               \
        chain_add(chain, status_, event_);                                                         \
    } while (0)

cl_int enqueue_marker(struct queue *queue, struct wait_list waits, cl_event *event)
{
    static const char nothing;
    cl_command_queue handle = queue->object.handle;
    if (queue_in_order(queue))
        return driver.clEnqueueMarkerWithWaitList(handle, waits.count, waits.events, event);
    /* A real marker waits for every earlier command if its list is empty, and in PoCL always. */
    cl_int status;
    cl_mem byte =
        driver.clCreateBuffer(queue->context->object.handle, 0, sizeof nothing, NULL, &status);
    if (!byte)
        return status;
    status = driver.clEnqueueWriteBuffer(handle, byte, CL_FALSE, 0, sizeof nothing, &nothing,
                                         waits.count, waits.events, event);
    driver.clReleaseMemObject(byte);
    return status;
}

void chain_mark(struct chain *chain)
{
    cl_event event = NULL;
    cl_int status = enqueue_marker(chain->queue, chain->waits, &event);
    chain_add(chain, status, event);
}

void chain_free(struct chain *chain)
{
    const cl_event *events = (const cl_event *)(void *)chain->events.data;
    for (size_t i = 0; i < chain->events.size / sizeof(cl_event); i++)
        driver.clReleaseEvent(events[i]);
    clc_buffer_free(&chain->events);
}

enum way reading_choose(const struct allocation *allocation, const struct device *device,
                        bool may_wait)
{
    const struct clc_allocation *record = &allocation->record;
    if (record->kind == CLC_ALLOCATION_PIPE)
        return WAY_NONE;
    if (allocation->host_readable)
        return WAY_DIRECT;
    if (!may_wait || record->kind != CLC_ALLOCATION_BUFFER)
        return WAY_COPY;
    if (recorder_settings()->device_diff ||
        (!device->shares_host_memory && record->size >= MIN_DIFF_SIZE))
        return WAY_DIFF;
    /* To map a buffer on an array of the app, a driver may write to that array. */
    if (!host_may_read(record->flags) || allocation->host_pointer)
        return WAY_COPY;
    /* A driver may take our unmap for that of a mapping which the app has at the same address. */
    return record->size >= MIN_MAP_SIZE && !allocation->mappings ? WAY_MAP : WAY_COPY;
}

static void copy_pointer(struct reading *reading, struct chain *chain, const struct part *part)
{
    __typeof__(driver.clEnqueueSVMMemcpy) copy = driver.clEnqueueSVMMemcpy;
    if (part->allocation->record.kind != CLC_ALLOCATION_SVM) {
        void *address = driver.clGetExtensionFunctionAddressForPlatform(
            chain->queue->device->platform, "clEnqueueMemcpyINTEL");
        memcpy(&copy, &address, sizeof copy);
    }
    if (copy)
        CHAIN(chain, copy, CL_FALSE, reading->data, part->handle, reading->size);
    else
        chain_add(chain, CL_INVALID_OPERATION, NULL);
}

static const size_t corner[3];

static bool is_flat(const struct part *part)
{
    return !part->origin[1] && !part->origin[2] && part->box[1] == 1 && part->box[2] == 1;
}

/* Memory that the host may not read goes through a buffer that it may. */
static void copy_hidden(struct reading *reading, struct chain *chain, const struct part *part)
{
    cl_int status;
    /* On a CPU that buffer can be our own pages, which spares a second copy. */
    bool in_place = chain->queue->device->is_cpu && reading->is_mapped;
    cl_mem between = driver.clCreateBuffer(chain->queue->context->object.handle,
                                           in_place ? CL_MEM_USE_HOST_PTR : CL_MEM_READ_WRITE,
                                           reading->size, in_place ? reading->data : NULL, &status);
    if (!between) {
        chain_add(chain, status, NULL);
        return;
    }
    if (part->is_image)
        CHAIN(chain, driver.clEnqueueCopyImageToBuffer, part->handle, between, part->origin,
              part->box, 0);
    else if (is_flat(part))
        CHAIN(chain, driver.clEnqueueCopyBuffer, part->handle, between, part->origin[0], 0,
              reading->size);
    else
        CHAIN(chain, driver.clEnqueueCopyBufferRect, part->handle, between, part->origin, corner,
              part->box, part->shape.row_pitch, part->shape.slice_pitch, 0, 0);
    CHAIN(chain, driver.clEnqueueReadBuffer, between, CL_FALSE, 0, reading->size, reading->data);
    driver.clReleaseMemObject(between);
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

void reading_copy(struct reading *reading, struct chain *chain, const struct part *part,
                  bool may_wait)
{
    reading->way = WAY_COPY;
    reading->size = host_region_size(&part->shape);
    if (!make_room(reading, !may_wait || part->hidden))
        chain_add(chain, CL_OUT_OF_HOST_MEMORY, NULL);
    else if (part->is_pointer)
        copy_pointer(reading, chain, part);
    else if (part->hidden)
        copy_hidden(reading, chain, part);
    else if (part->is_image)
        CHAIN(chain, driver.clEnqueueReadImage, part->handle, CL_FALSE, part->origin, part->box, 0,
              0, reading->data);
    else if (is_flat(part))
        CHAIN(chain, driver.clEnqueueReadBuffer, part->handle, CL_FALSE, part->origin[0],
              reading->size, reading->data);
    else
        CHAIN(chain, driver.clEnqueueReadBufferRect, part->handle, CL_FALSE, part->origin, corner,
              part->box, part->shape.row_pitch, part->shape.slice_pitch, 0, 0, reading->data);
}

static void copy_whole(struct reading *reading, struct chain *chain, bool may_wait)
{
    const struct clc_allocation *record = &reading->allocation->record;
    struct part whole = {reading->allocation,
                         reading->allocation->object.handle,
                         .is_pointer = allocation_is_pointer(reading->allocation),
                         .is_image = record->kind == CLC_ALLOCATION_IMAGE,
                         .box = {record->size, 1, 1},
                         .shape = host_region_flat(NULL, record->size)};
    whole.hidden = !whole.is_pointer && !host_may_read(record->flags);
    if (whole.is_image)
        image_box(&record->image, whole.box);
    reading_copy(reading, chain, &whole, may_wait);
}

void reading_enqueue(struct reading *reading, struct chain *chain, bool may_wait)
{
    const struct allocation *allocation = reading->allocation;
    if (reading->way == WAY_MAP) {
        cl_event event = NULL;
        cl_int status;
        reading->data = driver.clEnqueueMapBuffer(
            chain->queue->object.handle, allocation->object.handle, CL_FALSE, CL_MAP_READ, 0,
            allocation->record.size, chain->waits.count, chain->waits.events,
            chain->keeps_events ? &event : NULL, &status);
        chain_add(chain, status, event);
    } else if (reading->way == WAY_COPY) {
        copy_whole(reading, chain, may_wait);
    }
}

void reading_defer(struct reading *reading, struct chain *chain)
{
    if (reading->way == WAY_MAP && reading->data)
        CHAIN(chain, driver.clEnqueueUnmapMemObject, reading->allocation->object.handle,
              reading->data);
    if (reading->way != WAY_MAP && reading->way != WAY_DIFF)
        return;
    reading->data = NULL;
    copy_whole(reading, chain, false);
}

bool reading_end(struct reading *reading, struct queue *queue)
{
    void *data = reading->data;
    reading->data = NULL;
    if (data && reading->way == WAY_MAP)
        return driver.clEnqueueUnmapMemObject(queue->object.handle,
                                              reading->allocation->object.handle, data, 0, NULL,
                                              NULL) == CL_SUCCESS;
    if (data && reading->is_mapped)
        munmap(data, reading->size);
    else
        free(data);
    return false;
}
