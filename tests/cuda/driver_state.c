/* The test driver's limits, and the kernels of state_app.c. */
#include "tests/cuda/driver.h"

static _Atomic size_t limits[] = {[CU_LIMIT_STACK_SIZE] = 1024,
                                  [CU_LIMIT_PRINTF_FIFO_SIZE] = 1 << 20,
                                  [CU_LIMIT_MALLOC_HEAP_SIZE] = 8 << 20};

CUresult cuCtxSetLimit(CUlimit limit, size_t value)
{
    if (limit >= CLC_COUNT(limits))
        return CUDA_ERROR_UNSUPPORTED_LIMIT;
    limits[limit] = value;
    return CUDA_SUCCESS;
}

CUresult cuCtxGetLimit(size_t *value, CUlimit limit)
{
    if (limit >= CLC_COUNT(limits))
        return CUDA_ERROR_UNSUPPORTED_LIMIT;
    *value = limits[limit];
    return CUDA_SUCCESS;
}

TWIN(deep, "deep", 8)
{
    return limits[CU_LIMIT_STACK_SIZE] >= 4096 && add_to(item(in->pointers[0], i), 1);
}

TWIN(export_address, "export_address", 8)
{
    CUdeviceptr *place = bytes_at(in->pointers[0], sizeof *place);
    size_t size;
    return place && cuModuleGetGlobal_v2(place, &size, module, "amount") == CUDA_SUCCESS;
}
