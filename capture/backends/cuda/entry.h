/* How the stand-in for libcuda.so.1 hands a call to the capture library. Any thread may call it. */
#ifndef CLC_CAPTURE_BACKENDS_CUDA_ENTRY_H
#define CLC_CAPTURE_BACKENDS_CUDA_ENTRY_H

#include <stdint.h>

/* Records the described function `number`, and passes it on to the driver. */
__attribute__((visibility("default"))) uint64_t clcapture_cuda_call(unsigned number,
                                                                    const uint64_t *slots);

#endif
