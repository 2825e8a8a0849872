/* Finds a library of CUDA's toolkit at run time. Any thread may call this. */
#ifndef CLC_FORMAT_API_CUDA_TOOLKIT_H
#define CLC_FORMAT_API_CUDA_TOOLKIT_H

#include "format/api/cuda/driver.h"

/* `name` is a literal, as below. */
#define CLC_TOOLKIT_ADVICE(name)                                                                   \
    "run 'pip install nvidia-cuda-" name                                                           \
    "' (for CUDA 12, add -cu12), or name a toolkit in CUDA_HOME"

/* dlopen() for "nvrtc" or "cupti", in the newest version that the driver can serve; or NULL. It
 * looks where the linker does, under CUDA_HOME, beside the folders of PATH and the program's own,
 * and wherever else pip or NVIDIA's installer put it. */
void *clc_toolkit_open(const struct clc_cuda_driver *driver, const char *name);

#endif
