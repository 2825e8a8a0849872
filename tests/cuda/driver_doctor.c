/* The kernel of `clinspect doctor`. */
#include "tests/cuda/driver.h"

TWIN(twice, "twice", 8)
{
    int *value = bytes_at(in->pointers[0], sizeof *value);
    return value && (*value *= 2, true);
}
