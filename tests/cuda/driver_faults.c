/* What the test driver needs for the kernels of fault_app.c, and for capture to name them. */
#include "tests/cuda/driver.h"

#include <stdatomic.h>
#include <unistd.h>

static CUresult run_write(struct work *work)
{
    _Atomic uint64_t *word = bytes_at(work->words[0], sizeof *word);
    if (!word)
        return CUDA_ERROR_ILLEGAL_ADDRESS;
    *word = work->words[1];
    return CUDA_SUCCESS;
}

/* Like the real one, it refuses the flag that its first version had. */
CUresult cuStreamWriteValue64_v2(CUstream stream, CUdeviceptr word, uint64_t value, unsigned flags)
{
    return flags ? CUDA_ERROR_INVALID_VALUE
                 : submit(stream, (struct work){run_write, .words = {word, value}});
}

TWIN(stray, "stray", 8, 4)
{
    return add_to(item(in->pointers[0], i + ((size_t)in->ints[2] << 20)), 1);
}

TWIN(spin, "spin", 8)
{
    const atomic_uint *flag = bytes_at(in->pointers[0], sizeof *flag);
    while (flag && !*flag)
        usleep(1000);
    return flag;
}

CUresult cuMemHostGetDevicePointer_v2(CUdeviceptr *address, void *memory, unsigned flags)
{
    *address = (uintptr_t)memory;
    return bytes_at(*address, 1) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}
