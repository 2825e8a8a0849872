/* Reads the code that an app gives the driver: a fatbin, its wrapper, a cubin or PTX. Any thread
 * may call these functions. */
#ifndef CLC_CAPTURE_BACKENDS_CUDA_IMAGE_H
#define CLC_CAPTURE_BACKENDS_CUDA_IMAGE_H

#include "base/buffer.h"

/* The bytes of an image that the driver has accepted, without a wrapper. */
struct clc_bytes image_extent(const void *image);

/* What a module's kernels may use besides their arguments. */
struct image_survey {
    bool read;         /* false: all of its code is compressed, so nothing is known */
    bool prints;       /* printf() */
    bool allocates;    /* malloc() */
    char variable[64]; /* the start of a __device__ variable's symbol, or "" */
};

struct image_survey image_survey(struct clc_bytes image);

#endif
