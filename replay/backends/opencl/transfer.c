/* Moves bytes between the host and device memory of any kind, and between two of those. */
#include "replay/backends/opencl/opencl.h"

#include <stdlib.h>
#include <string.h>

/* Moves `count` whole rows, numbered through all slices and layers. */
static clc_status move_rows(const struct clc_opencl *cl, const struct clc_memory *memory,
                            bool write, size_t row, size_t count, uint8_t *data)
{
    const struct clc_image *image = &memory->allocation->image;
    cl_mem object = clc_opencl_memory(memory)->object;
    size_t height = image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? image->layers : image->height;
    while (count > 0) {
        size_t origin[3] = {0, row % height, row / height};
        size_t region[3] = {image->width, count < height - origin[1] ? count : height - origin[1],
                            1};
        cl_int error = write ? clc_cl.clEnqueueWriteImage(cl->queue, object, CL_TRUE, origin,
                                                          region, 0, 0, data, 0, NULL, NULL)
                             : clc_cl.clEnqueueReadImage(cl->queue, object, CL_TRUE, origin, region,
                                                         0, 0, data, 0, NULL, NULL);
        CLC_TRY(clc_cl_status(error, write ? "clEnqueueWriteImage" : "clEnqueueReadImage"));
        row += region[1];
        count -= region[1];
        data += region[1] * image->width * image->pixel_size;
    }
    return clc_ok();
}

static clc_status move_some_of_row(const struct clc_opencl *cl, const struct clc_memory *memory,
                                   bool write, size_t row_size, size_t offset, size_t size,
                                   uint8_t *data)
{
    uint8_t *row = malloc(row_size);
    if (!row)
        return clc_no_memory();
    clc_status status;
    CLC_TRY_CLEANUP(move_rows(cl, memory, false, offset / row_size, 1, row));
    if (write) {
        memcpy(row + offset % row_size, data, size);
        status = move_rows(cl, memory, true, offset / row_size, 1, row);
    } else {
        memcpy(data, row + offset % row_size, size);
    }
cleanup:
    free(row);
    return status;
}

/* The device takes a pixel's size from the format, so a wrong one would overrun the host's rows. */
static bool image_is_consistent(const struct clc_memory *memory)
{
    const struct clc_image *image = &memory->allocation->image;
    size_t pixel_size = 0;
    clc_cl.clGetImageInfo(clc_opencl_memory(memory)->object, CL_IMAGE_ELEMENT_SIZE,
                          sizeof pixel_size, &pixel_size, NULL);
    return pixel_size == image->pixel_size && pixel_size && image->width && image->height &&
           image->layers;
}

static clc_status move_image(const struct clc_opencl *cl, const struct clc_memory *memory,
                             bool write, size_t offset, size_t size, uint8_t *data)
{
    if (!image_is_consistent(memory))
        return clc_fail(CLC_UNSUPPORTED, "an image's pixels have another size on this device");
    size_t row_size = memory->allocation->image.width * memory->allocation->image.pixel_size;
    while (size > 0) {
        size_t piece = size - size % row_size;
        if (offset % row_size || piece == 0) {
            size_t rest = row_size - offset % row_size;
            piece = size < rest ? size : rest;
            CLC_TRY(move_some_of_row(cl, memory, write, row_size, offset, piece, data));
        } else {
            CLC_TRY(move_rows(cl, memory, write, offset / row_size, piece / row_size, data));
        }
        offset += piece;
        size -= piece;
        data += piece;
    }
    return clc_ok();
}

/* A function that copies one kind of shared memory takes the host's too. */
static clc_status move_shared(const struct clc_opencl *cl, enum clc_storage storage, void *to,
                              const void *from, size_t size)
{
    if (storage == CLC_STORAGE_USM)
        return clc_cl_status(cl->usm.copy(cl->queue, CL_TRUE, to, from, size, 0, NULL, NULL),
                             "clEnqueueMemcpyINTEL");
    if (storage == CLC_STORAGE_SVM)
        return CLC_CL(clEnqueueSVMMemcpy, cl->queue, CL_TRUE, to, from, size, 0, NULL, NULL);
    memcpy(to, from, size);
    return clc_ok();
}

clc_status clc_opencl_read(void *context, const struct clc_memory *memory, uint64_t offset,
                           size_t size, void *data)
{
    const struct clc_opencl *cl = context;
    const struct clc_opencl_memory *own = memory->handle;
    if (memory->allocation->kind == CLC_ALLOCATION_IMAGE)
        return move_image(cl, memory, false, offset, size, data);
    if (own->pointer)
        return move_shared(cl, own->storage, data, own->pointer + offset, size);
    return CLC_CL(clEnqueueReadBuffer, cl->queue, own->object, CL_TRUE, offset, size, data, 0, NULL,
                  NULL);
}

clc_status clc_opencl_write(void *context, const struct clc_memory *memory, uint64_t offset,
                            size_t size, const void *data)
{
    const struct clc_opencl *cl = context;
    const struct clc_opencl_memory *own = memory->handle;
    if (memory->allocation->kind == CLC_ALLOCATION_IMAGE)
        return move_image(cl, memory, true, offset, size, (void *)data);
    if (own->pointer)
        return move_shared(cl, own->storage, own->pointer + offset, data, size);
    return CLC_CL(clEnqueueWriteBuffer, cl->queue, own->object, CL_TRUE, offset, size, data, 0,
                  NULL, NULL);
}

clc_status clc_opencl_copy(void *context, const struct clc_memory *to,
                           const struct clc_memory *from)
{
    const struct clc_opencl *cl = context;
    const struct clc_opencl_memory *target = to->handle, *source = from->handle;
    if (target->pointer)
        return move_shared(cl,
                           target->storage == CLC_STORAGE_PAGES ? source->storage : target->storage,
                           target->pointer, source->pointer, to->size);
    CLC_TRY(CLC_CL(clEnqueueCopyBuffer, cl->queue, source->object, target->object, 0, 0, to->size,
                   0, NULL, NULL));
    return CLC_CL(clFinish, cl->queue);
}
