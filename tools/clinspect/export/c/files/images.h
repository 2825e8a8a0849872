/* Helpers for images and samplers. */
#ifndef IMAGES_H
#define IMAGES_H

#include "support.h"

/* `file` is NULL for an image over the memory that `shape` names. */
static inline cl_mem load_image(const char *file, cl_mem_flags flags, cl_image_format format,
                                cl_image_desc shape)
{
    size_t size;
    void *data = file ? read_file(file, &size) : NULL;
    cl_int error;
    cl_mem image = clCreateImage(context, flags | (file ? CL_MEM_COPY_HOST_PTR : 0), &format,
                                 &shape, data, &error);
    check(error, "clCreateImage");
    free(data);
    return image;
}

static inline cl_sampler create_sampler(cl_bool normalized, cl_addressing_mode addressing,
                                        cl_filter_mode filter)
{
    cl_int error;
    cl_sampler sampler = clCreateSampler(context, normalized, addressing, filter, &error);
    check(error, "clCreateSampler");
    return sampler;
}

static inline int check_image(cl_mem image, const size_t region[3], enum element type,
                              const char *file, const char *name)
{
    size_t size = 0, origin[3] = {0, 0, 0};
    CHECK(clGetImageInfo(image, CL_IMAGE_ELEMENT_SIZE, sizeof size, &size, NULL));
    size *= region[0] * region[1] * region[2];
    void *data = allocate(size);
    CHECK(clEnqueueReadImage(queue, image, CL_TRUE, origin, region, 0, 0, data, 0, NULL, NULL));
    int differs = compare(data, size, type, file, name);
    free(data);
    return differs;
}

#endif
