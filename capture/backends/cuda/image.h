/* Reads the code that an app gives the driver: a fatbin, its wrapper, a cubin or PTX. Any thread
 * may call these functions. */
#ifndef CLC_CAPTURE_BACKENDS_CUDA_IMAGE_H
#define CLC_CAPTURE_BACKENDS_CUDA_IMAGE_H

#include "base/buffer.h"

/* The bytes of an image that the driver has accepted, without a wrapper. */
struct clc_bytes image_extent(const void *image);

enum {
    IMAGE_MAX_VARIABLES = 4096
};

/* What a module's kernels may use besides their arguments. */
struct image_survey {
    bool read;      /* false: it is past a limit or in an unknown form, so the rest may lack some */
    bool prints;    /* printf() */
    bool allocates; /* malloc() */
    bool launches;  /* kernels, from the device */
    struct clc_buffer variables; /* the symbols of its __device__ ones, each with its NUL */
    size_t variable_count;
};

/* Of the code that a GPU of this architecture runs. The caller frees `variables`. */
struct image_survey image_survey(struct clc_bytes image, unsigned architecture);
/* Adds a name to such a list, unless it is there. */
void image_add_name(struct clc_buffer *names, struct clc_bytes name);

#endif
