/* The described functions of a libcuda.so.1 that was loaded at run time. */
#ifndef CLC_FORMAT_API_CUDA_DRIVER_H
#define CLC_FORMAT_API_CUDA_DRIVER_H

#include "generated/cuda.h"

#define CLC_CUDA_LIBRARY "libcuda.so.1"

struct clc_cuda_driver {
    void (*by_number[CLC_API_CUDA_LIMIT])(void);
#define EXPORTED(name, type, give, parameters, ...) type(*name) parameters;
#include "generated/cuda_entries.h"
#undef EXPORTED
};

/* `library` is from dlopen(). A function that it lacks returns CUDA_ERROR_NOT_SUPPORTED. */
void clc_cuda_bind(void *library, struct clc_cuda_driver *driver);
/* Words such as "an illegal memory access" for an error of either sign, or NULL if it is no fault.
 */
const char *clc_cuda_name_fault(int status);
/* CLC_RUNTIME with "cannot WHAT: CUDA_ERROR_...", unless `result` is CUDA_SUCCESS. */
CLC_CHECKED clc_status clc_cuda_status(CUresult result, const char *what);

#define CLC_CUDA_VENDOR "NVIDIA Corporation"
#define CLC_CUDA_PLATFORM "CUDA"

/* A device as both a capture and a replay name it. */
struct clc_cuda_device {
    char name[256], version[32], driver[32];
    unsigned architecture; /* 90 for sm_90 */
    uint32_t multiprocessors;
    size_t memory_size;
};

void clc_cuda_describe(const struct clc_cuda_driver *driver, CUdevice device,
                       struct clc_cuda_device *found);

#endif
