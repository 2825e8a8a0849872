/* What the parts of the test driver share. */
#ifndef CLC_TESTS_CUDA_DRIVER_H
#define CLC_TESTS_CUDA_DRIVER_H

#include "tests/cuda/api.h"

#include <pthread.h>

/* A device address means nothing to the host. NULL: these bytes are not all mapped. */
void *bytes_at(CUdeviceptr address, size_t size);

/* Work for the device's one thread. It owns `held`, and frees it. */
struct work {
    CUresult (*run)(struct work *work);
    uint64_t words[4];
    void *held;
    struct work *next;
};

/* While the stream is being captured, the work goes into its graph. */
CUresult submit(CUstream stream, struct work work);
/* Waits for all work, and returns the first fault. It invalidates a capture, as a real wait does.
 */
CUresult finish(void);

#endif
