/* The way in from the app. */
#ifndef CLC_CAPTURE_BACKENDS_CUDA_ENTRY_H
#define CLC_CAPTURE_BACKENDS_CUDA_ENTRY_H

#include "capture/backends/cuda/state.h"

/* For cuGetProcAddress(): gives the app our function in place of the driver's. */
hook cuda_hook_address;

#endif
