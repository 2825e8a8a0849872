/* CUDA's arrays and textures in the terms of a capture. Any thread may call these functions. */
#ifndef CLC_FORMAT_API_CUDA_ARRAY_H
#define CLC_FORMAT_API_CUDA_ARRAY_H

#include "generated/cuda.h"

enum {
    CLC_CUDA_MAX_LEVELS = 32,
    CLC_CUDA_MAX_NUMBERS = 16 /* in a descriptor */
};

/* The array as an image with packed rows. Returns its bytes; 0: its format has no plain pixels. */
uint64_t clc_cuda_image_of(const CUDA_ARRAY3D_DESCRIPTOR *layout, struct clc_image *image);
/* A copy between all of an array and packed rows at an address of the host or of a device. */
CUDA_MEMCPY3D clc_cuda_array_copy(CUarray array, const struct clc_image *image, uint64_t address,
                                  bool to_array);

/* Between a descriptor, whose type is named, and the bits of its members in order. The first
 * returns their count. The second leaves the members that it has no number for. */
size_t clc_cuda_numbers_of(const char *type, const void *descriptor,
                           uint64_t numbers[CLC_CUDA_MAX_NUMBERS]);
void clc_cuda_descriptor_of(const char *type, const uint64_t *numbers, size_t count,
                            void *descriptor);

#endif
