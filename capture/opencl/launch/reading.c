#include "capture/opencl/launch/reading.h"

#include "capture/opencl/commands/host_data.h"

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

void chain_close(struct chain *chain)
{
    if (chain->last)
        return;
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
    if (!allocation_host_may_read(allocation))
        return WAY_COPY;
    /* A driver may take our unmap for that of a mapping which the app has at the same address. */
    return record->size >= MIN_MAP_SIZE && !allocation->mappings ? WAY_MAP : WAY_COPY;
}

static void copy_pointer(struct reading *reading, struct chain *chain)
{
    const struct allocation *allocation = reading->allocation;
    __typeof__(driver.clEnqueueSVMMemcpy) copy = driver.clEnqueueSVMMemcpy;
    if (allocation->record.kind != CLC_ALLOCATION_SVM) {
        void *address = driver.clGetExtensionFunctionAddressForPlatform(
            chain->queue->device->platform, "clEnqueueMemcpyINTEL");
        memcpy(&copy, &address, sizeof copy);
    }
    if (copy)
        CHAIN(chain, copy, CL_FALSE, reading->data, allocation->object.handle,
              allocation->record.size);
    else
        chain_add(chain, CL_INVALID_OPERATION, NULL);
}

/* Memory that the host may not read goes through a buffer that it may. */
static void copy_hidden(struct reading *reading, struct chain *chain, const size_t *origin,
                        const size_t *box)
{
    const struct allocation *allocation = reading->allocation;
    cl_mem source = allocation->object.handle;
    size_t size = allocation->record.size;
    cl_int status;
    /* On a CPU that buffer can be our own pages, which spares a second copy. */
    bool in_place = chain->queue->device->is_cpu && reading->is_mapped;
    cl_mem between = driver.clCreateBuffer(allocation->context->object.handle,
                                           in_place ? CL_MEM_USE_HOST_PTR : CL_MEM_READ_WRITE, size,
                                           in_place ? reading->data : NULL, &status);
    if (!between) {
        chain_add(chain, status, NULL);
        return;
    }
    if (allocation->record.kind == CLC_ALLOCATION_IMAGE)
        CHAIN(chain, driver.clEnqueueCopyImageToBuffer, source, between, origin, box, 0);
    else
        CHAIN(chain, driver.clEnqueueCopyBuffer, source, between, 0, 0, size);
    CHAIN(chain, driver.clEnqueueReadBuffer, between, CL_FALSE, 0, size, reading->data);
    driver.clReleaseMemObject(between);
}

static void copy_object(struct reading *reading, struct chain *chain)
{
    const struct allocation *allocation = reading->allocation;
    cl_mem source = allocation->object.handle;
    size_t origin[3] = {0}, box[3];
    image_box(&allocation->record.image, box);
    if (!allocation_host_may_read(allocation))
        copy_hidden(reading, chain, origin, box);
    else if (allocation->record.kind == CLC_ALLOCATION_IMAGE)
        CHAIN(chain, driver.clEnqueueReadImage, source, CL_FALSE, origin, box, 0, 0, reading->data);
    else
        CHAIN(chain, driver.clEnqueueReadBuffer, source, CL_FALSE, 0, allocation->record.size,
              reading->data);
}

/* Many launches may be queued at once, and only the one that is running should take up memory. */
static bool make_room(struct reading *reading, bool may_wait)
{
    size_t size = reading->allocation->record.size;
    bool wants_pages = !may_wait || !allocation_host_may_read(reading->allocation);
    if (!reading->data && wants_pages && size >= MIN_OWN_PAGES) {
        void *pages = mmap(NULL, size, PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        reading->is_mapped = pages != MAP_FAILED;
        reading->data = reading->is_mapped ? pages : NULL;
    } else if (!reading->data) {
        reading->data = malloc(size);
    }
    if (!reading->data)
        recorder_fail(clc_no_memory());
    return reading->data != NULL;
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
    } else if (reading->way == WAY_COPY && !make_room(reading, may_wait)) {
        chain_add(chain, CL_OUT_OF_HOST_MEMORY, NULL);
    } else if (reading->way == WAY_COPY && allocation_is_pointer(allocation)) {
        copy_pointer(reading, chain);
    } else if (reading->way == WAY_COPY) {
        copy_object(reading, chain);
    }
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
        munmap(data, reading->allocation->record.size);
    else
        free(data);
    return false;
}
