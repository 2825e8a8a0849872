/* Reads memory by commands on the app's own queue. */
#include "capture/backends/opencl/table.h"
#include "capture/memory/host_data.h"
#include "capture/memory/reading.h"

/* Enqueues a command whose last arguments are the wait list and the event. */
#define CHAIN(chain, function, ...)                                                                \
    do {                                                                                           \
        cl_event event_ = NULL;                                                                    \
        int status_ = function((chain)->queue->object.handle, __VA_ARGS__, (chain)->waits.count,   \
                               events_of((chain)->waits), (chain)->keeps_fences ? &event_ : NULL); \
        chain_add(chain, status_, (struct fence *)event_);                                         \
    } while (0)

static const size_t corner[3];

static bool is_flat(const struct view *view)
{
    return !view->origin[1] && !view->origin[2] && view->box[1] == 1 && view->box[2] == 1;
}

/* Memory that the host may not read goes through a buffer that it may. */
static void copy_hidden(struct chain *chain, const struct view *view, void *to, bool whole_pages)
{
    size_t size = host_region_size(&view->shape);
    int status;
    /* On a CPU that buffer can be our own pages, which spares a second copy. */
    bool in_place = chain->queue->device->is_cpu && whole_pages;
    cl_mem between = driver.clCreateBuffer(chain->queue->context->object.handle,
                                           in_place ? CL_MEM_USE_HOST_PTR : CL_MEM_READ_WRITE, size,
                                           in_place ? to : NULL, &status);
    if (!between) {
        chain_add(chain, status, NULL);
        return;
    }
    if (view->is_image)
        CHAIN(chain, driver.clEnqueueCopyImageToBuffer, view->handle, between, view->origin,
              view->box, 0);
    else if (is_flat(view))
        CHAIN(chain, driver.clEnqueueCopyBuffer, view->handle, between, view->origin[0], 0, size);
    else
        CHAIN(chain, driver.clEnqueueCopyBufferRect, view->handle, between, view->origin, corner,
              view->box, view->shape.row_pitch, view->shape.slice_pitch, 0, 0);
    CHAIN(chain, driver.clEnqueueReadBuffer, between, CL_FALSE, 0, size, to);
    driver.clReleaseMemObject(between);
}

void opencl_read(struct chain *chain, const struct view *view, void *to, bool whole_pages)
{
    size_t size = host_region_size(&view->shape);
    __typeof__(driver.clEnqueueSVMMemcpy) copy = NULL;
    if (view->is_pointer)
        copy = (__typeof__(copy))function_for(view->allocation, chain->queue->device,
                                              (void *)driver.clEnqueueSVMMemcpy,
                                              "clEnqueueMemcpyINTEL");
    if (copy)
        CHAIN(chain, copy, CL_FALSE, to, view->handle, size);
    else if (view->is_pointer)
        chain_add(chain, CL_INVALID_OPERATION, NULL);
    else if (view->hidden)
        copy_hidden(chain, view, to, whole_pages);
    else if (view->is_image)
        CHAIN(chain, driver.clEnqueueReadImage, view->handle, CL_FALSE, view->origin, view->box, 0,
              0, to);
    else if (is_flat(view))
        CHAIN(chain, driver.clEnqueueReadBuffer, view->handle, CL_FALSE, view->origin[0], size, to);
    else
        CHAIN(chain, driver.clEnqueueReadBufferRect, view->handle, CL_FALSE, view->origin, corner,
              view->box, view->shape.row_pitch, view->shape.slice_pitch, 0, 0, to);
}

void *opencl_map(struct chain *chain, const struct allocation *buffer)
{
    cl_event event = NULL;
    cl_int status;
    void *data = driver.clEnqueueMapBuffer(chain->queue->object.handle, buffer->object.handle,
                                           CL_FALSE, CL_MAP_READ, 0, buffer->record.size,
                                           chain->waits.count, events_of(chain->waits),
                                           chain->keeps_fences ? &event : NULL, &status);
    chain_add(chain, status, (struct fence *)event);
    return data;
}

void opencl_unmap(struct chain *chain, const struct allocation *buffer, void *data)
{
    CHAIN(chain, driver.clEnqueueUnmapMemObject, buffer->object.handle, data);
}
