/* The twins of pool_app.c's own kernels. */
#include "tests/cuda/driver.h"

TWIN(apply, "_Z5applyPf4Step", 8, 1)
{
    return add_to(item(in->pointers[0], i), 1);
}

TWIN(weigh, "_Z5weighPfPPii", 8, 8, 4)
{
    const CUdeviceptr *table = bytes_at(in->pointers[1], sizeof *table);
    int *mark = table ? (int *)item(*table, i) : NULL;
    return mark && (*mark = in->ints[4], add_to(item(in->pointers[0], i), 1));
}
