/* Moves bytes between the host and a resident, of whatever kind. */
#include "replay/core/resident.h"

#include <stdlib.h>
#include <string.h>

/* Moves `count` whole rows, numbered through all slices and layers. */
static clc_status move_rows(struct clc_resident *resident, bool write, size_t row, size_t count,
                            uint8_t *data)
{
    const struct clc_image *image = &resident->allocation.image;
    cl_command_queue queue = resident->place->queue;
    size_t height = image->type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? image->layers : image->height;
    while (count > 0) {
        size_t origin[3] = {0, row % height, row / height};
        size_t region[3] = {image->width, count < height - origin[1] ? count : height - origin[1],
                            1};
        cl_int error = write ? clEnqueueWriteImage(queue, resident->object, CL_TRUE, origin, region,
                                                   0, 0, data, 0, NULL, NULL)
                             : clEnqueueReadImage(queue, resident->object, CL_TRUE, origin, region,
                                                  0, 0, data, 0, NULL, NULL);
        CLC_TRY(clc_cl_status(error, write ? "clEnqueueWriteImage" : "clEnqueueReadImage"));
        row += region[1];
        count -= region[1];
        data += region[1] * image->width * image->pixel_size;
    }
    return clc_ok();
}

static clc_status move_part_of_row(struct clc_resident *resident, bool write, size_t row_size,
                                   size_t offset, size_t size, uint8_t *data)
{
    uint8_t *row = malloc(row_size);
    if (!row)
        return clc_no_memory();
    clc_status status;
    CLC_TRY_CLEANUP(move_rows(resident, false, offset / row_size, 1, row));
    if (write) {
        memcpy(row + offset % row_size, data, size);
        status = move_rows(resident, true, offset / row_size, 1, row);
    } else {
        memcpy(data, row + offset % row_size, size);
    }
cleanup:
    free(row);
    return status;
}

/* The device takes a pixel's size from the format, so a wrong one would overrun the host's rows. */
static bool image_is_consistent(const struct clc_resident *resident)
{
    const struct clc_image *image = &resident->allocation.image;
    size_t pixel_size = 0;
    clGetImageInfo(resident->object, CL_IMAGE_ELEMENT_SIZE, sizeof pixel_size, &pixel_size, NULL);
    return pixel_size == image->pixel_size && pixel_size && image->width && image->height &&
           image->layers;
}

static clc_status move_image(struct clc_resident *resident, bool write, size_t offset, size_t size,
                             uint8_t *data)
{
    if (!image_is_consistent(resident))
        return clc_fail(CLC_UNSUPPORTED, "an image's pixels have another size on this device");
    size_t row_size = resident->allocation.image.width * resident->allocation.image.pixel_size;
    while (size > 0) {
        size_t part = size - size % row_size;
        if (offset % row_size || part == 0) {
            size_t rest = row_size - offset % row_size;
            part = size < rest ? size : rest;
            CLC_TRY(move_part_of_row(resident, write, row_size, offset, part, data));
        } else {
            CLC_TRY(move_rows(resident, write, offset / row_size, part / row_size, data));
        }
        offset += part;
        size -= part;
        data += part;
    }
    return clc_ok();
}

static clc_status move_shared(struct clc_resident *resident, void *to, const void *from,
                              size_t size)
{
    struct clc_place *place = resident->place;
    if (resident->home == CLC_HOME_USM)
        return clc_cl_status(place->usm.copy(place->queue, CL_TRUE, to, from, size, 0, NULL, NULL),
                             "clEnqueueMemcpyINTEL");
    if (resident->home == CLC_HOME_SVM)
        return clc_cl_status(
            clEnqueueSVMMemcpy(place->queue, CL_TRUE, to, from, size, 0, NULL, NULL),
            "clEnqueueSVMMemcpy");
    memcpy(to, from, size);
    return clc_ok();
}

static clc_status move(struct clc_resident *resident, bool write, int64_t offset, size_t size,
                       void *data)
{
    size_t start = resident->key.guard + (size_t)offset;
    size_t total = resident->allocation.size + 2 * resident->key.guard;
    cl_command_queue queue = resident->place->queue;
    if (start > total || size > total - start || resident->home == CLC_HOME_PIPE)
        return clc_fail(CLC_INVALID, "a transfer lies outside its allocation");
    if (size == 0)
        return clc_ok();
    if (resident->home == CLC_HOME_IMAGE)
        return move_image(resident, write, start, size, data);
    if (resident->home != CLC_HOME_BUFFER)
        return write ? move_shared(resident, resident->base + start, data, size)
                     : move_shared(resident, data, resident->base + start, size);
    if (write)
        return clc_cl_status(clEnqueueWriteBuffer(queue, resident->object, CL_TRUE, start, size,
                                                  data, 0, NULL, NULL),
                             "clEnqueueWriteBuffer");
    return clc_cl_status(
        clEnqueueReadBuffer(queue, resident->object, CL_TRUE, start, size, data, 0, NULL, NULL),
        "clEnqueueReadBuffer");
}

clc_status clc_resident_read(struct clc_resident *resident, int64_t offset, size_t size, void *data)
{
    return move(resident, false, offset, size, data);
}

clc_status clc_resident_write(struct clc_resident *resident, int64_t offset, size_t size,
                              const void *data)
{
    resident->scanned = resident->blank = false;
    return move(resident, true, offset, size, (void *)data);
}
