/* Gives a launch its textures and surfaces for one run, under the numbers that it knows. */
#ifndef CLC_REPLAY_BACKENDS_CUDA_TEXTURE_H
#define CLC_REPLAY_BACKENDS_CUDA_TEXTURE_H

#include "replay/backends/cuda/state.h"

/* Zero-initialise it. */
struct cuda_textures {
    struct clc_buffer arrays, objects;
};

/* The engine restores and checks an array as plain memory, so a real one gets a copy. */
CLC_CHECKED clc_status clc_cuda_make_textures(const struct clc_bind_request *request,
                                              struct cuda_textures *made);
/* After the run. */
CLC_CHECKED clc_status clc_cuda_read_arrays(const struct cuda_textures *made);
/* Also after a failure. */
void clc_cuda_free_textures(struct cuda_textures *made);

#endif
