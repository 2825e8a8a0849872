/* The APIs whose launches can be replayed. */
#include "replay/engine/backend.h"

extern const struct clc_backend clc_opencl_backend, clc_cuda_backend;

const struct clc_backend *const clc_backends[] = {&clc_opencl_backend, &clc_cuda_backend, NULL};
