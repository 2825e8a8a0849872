/* The test driver's fill by rows. */
#include "tests/cuda/driver.h"

CUresult cuMemsetD2D32_v2(CUdeviceptr address, size_t pitch, unsigned value, size_t width,
                          size_t height)
{
    CUresult result = CUDA_SUCCESS;
    for (size_t row = 0; row < height && result == CUDA_SUCCESS; row++)
        result = cuMemsetD32Async(address + row * pitch, value, width, NULL);
    return result;
}
