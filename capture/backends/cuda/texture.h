/* Texture and surface objects, and the arrays behind them. Any thread may call these functions. */
#ifndef CLC_CAPTURE_BACKENDS_CUDA_TEXTURE_H
#define CLC_CAPTURE_BACKENDS_CUDA_TEXTURE_H

#include "capture/backends/cuda/state.h"
#include "capture/launch/launch.h"

/* After the arguments: adds those that the launch may use to its record, and their memory to what
 * it reaches. */
void cuda_reach_textures(struct launch *launch);
/* Copies all of an array, which is an allocation of the kind CLC_ALLOCATION_IMAGE. */
CUresult cuda_read_array(const struct allocation *array, void *to, CUstream stream);
/* The same for some of its rows, which count on from slice to slice. */
CUresult cuda_read_rows(const struct allocation *array, struct clc_span rows, CUdeviceptr to,
                        CUstream stream);

hook cuda_hook_texture, cuda_hook_end_texture, cuda_hook_end_array;

#endif
