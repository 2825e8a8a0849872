/* For the CUDA backend. */
#ifndef CLC_CAPTURE_CALLS_VALUES_H
#define CLC_CAPTURE_CALLS_VALUES_H

#include "capture/core/guest.h"
#include "capture/core/recorder.h"

static inline bool values_store_content(const void *data, size_t size, struct clc_content *content)
{
    clc_status status = clc_writer_content(recorder_writer(), data, size, content);
    recorder_fail(status);
    return !clc_failed(status);
}

#endif
