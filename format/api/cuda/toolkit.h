/* Finds a library of CUDA's toolkit at run time. Any thread may call this. */
#ifndef CLC_FORMAT_API_CUDA_TOOLKIT_H
#define CLC_FORMAT_API_CUDA_TOOLKIT_H

#include "format/api/cuda/driver.h"

#define CLC_TOOLKIT_ADVICE                                                                         \
    "install CUDA's toolkit, or put its folder in CUDA_HOME or a Python that has it on PATH"

/* dlopen() for "nvrtc" or "cupti", in the newest version that the driver can serve; or NULL. It
 * looks where the linker does, under CUDA_HOME, beside the folders of PATH, and in the usual place.
 */
void *clc_toolkit_open(const struct clc_cuda_driver *driver, const char *name);

#endif
