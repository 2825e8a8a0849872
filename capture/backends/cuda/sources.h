/* Keeps what the app gives NVRTC, so that a module can be saved with its source. Any thread may
 * call these functions. */
#ifndef CLC_CAPTURE_BACKENDS_CUDA_SOURCES_H
#define CLC_CAPTURE_BACKENDS_CUDA_SOURCES_H

#include "capture/backends/cuda/state.h"

/* Adds the source, options and headers to the build, if NVRTC made this image in this process. The
 * arena gets what the build then points to. */
void cuda_add_source(struct clc_bytes image, struct clc_arena *arena, struct clc_build *build);
/* Adds what such a source says of a kernel's parameters, which lie at `places`. */
void cuda_name_parameters(const struct clc_span *places, struct clc_arena *arena,
                          struct clc_kernel *kernel);

#endif
