/* The twins of the kernels of memory_app.c. */
#include "tests/cuda/driver.h"

#include <string.h>

static CUdeviceptr word(CUdeviceptr address)
{
    const CUdeviceptr *found = bytes_at(address, sizeof *found);
    return found ? *found : 0;
}

TWIN(unaligned, "unaligned", 12)
{
    CUdeviceptr address;
    memcpy(&address, (const char *)in + 3, sizeof address);
    return add_to(item(address, i), 1);
}

TWIN(backwards, "backwards", 8)
{
    return add_to(item(in->pointers[0] - sizeof(float) * (i + 1), 0), 1);
}

TWIN(batched, "batched", 8)
{
    return add_to(item(word(in->pointers[0] + i * sizeof(CUdeviceptr)), 0), 1);
}

TWIN(chase, "chase", 8, 8, 8)
{
    CUdeviceptr address = in->pointers[0] + in->pointers[1];
    for (size_t hops = in->pointers[2]; hops; hops--)
        address = word(address);
    return add_to(item(address, i), 1);
}

TWIN(store_pointer, "store_pointer", 8, 8)
{
    CUdeviceptr *slot = bytes_at(in->pointers[0], sizeof *slot);
    return slot && (*slot = in->pointers[1], true);
}

TWIN(disguised, "disguised", 8, 8)
{
    const float *source = item(in->pointers[0] & 1 ? ~in->pointers[0] : in->pointers[0], i);
    return source &&
           add_to(item(in->pointers[1] & 1 ? ~in->pointers[1] : in->pointers[1], i), *source);
}

TWIN(all_reduce, "ncclDevKernel_AllReduce", 64)
{
    return add_to(item(in->pointers[1], i), 1);
}
