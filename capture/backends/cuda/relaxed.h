/* While any thread captures a stream, a call that waits, asks or allocates would spoil its graph,
 * unless the calling thread is relaxed. Any thread may use this. */
#ifndef CLC_CAPTURE_BACKENDS_CUDA_RELAXED_H
#define CLC_CAPTURE_BACKENDS_CUDA_RELAXED_H

#include "capture/backends/cuda/state.h"

#define RELAXED(statement)                                                                         \
    do {                                                                                           \
        CUstreamCaptureMode mode_ = CU_STREAM_CAPTURE_MODE_RELAXED;                                \
        cu.cuThreadExchangeStreamCaptureMode(&mode_);                                              \
        statement;                                                                                 \
        cu.cuThreadExchangeStreamCaptureMode(&mode_);                                              \
    } while (0)

#endif
