#ifndef CLC_TESTS_CUDA_DRIVER_TEXTURES_H
#define CLC_TESTS_CUDA_DRIVER_TEXTURES_H

#include "tests/cuda/driver.h"

/* All of an array, to or from packed rows at a unified address. */
CUresult copy_array(const CUDA_MEMCPY3D *copy);

#endif
