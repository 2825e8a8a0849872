/* The kernels that the test driver needs for clreplay's workbench. */
#include "tests/cuda/driver.h"

TWIN(shift, "_Z5shiftIfEvPT_", 8)
{
    return add_to(item(in->pointers[0], i), 1);
}

/* It has no cache to flush, so one read for each block of 8 KiB will do. */
TWIN(evict, "clc_evict", 8)
{
    return i % 256 || bytes_at(in->pointers[0] + i * 32, 8192);
}

/* NVRTC asks for the driver's cache. */
CUresult cuGetExportTable(const void **table, const void *name);

CUresult cuGetExportTable(const void **table, const void *name)
{
    return CUDA_ERROR_NOT_SUPPORTED;
}
