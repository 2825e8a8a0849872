/* --replace on CUDA: the app keeps its own function, and a substitute is launched with its
 * arguments. */
#ifndef CLC_CAPTURE_BACKENDS_CUDA_SUBSTITUTE_H
#define CLC_CAPTURE_BACKENDS_CUDA_SUBSTITUTE_H

#include "capture/backends/cuda/state.h"

/* Gives a launch to `launch`, changed into one of the substitute where its kernel is replaced.
 * `how` is its configuration. Any thread may call this. */
void cuda_launch_substitute(struct api_call *call, CUlaunchConfig how, hook *launch);
/* Gives a copy or a fill to `transfer`, in turn with the substitutes that share its target. */
void cuda_transfer_in_turn(struct api_call *call, hook *transfer);
/* For a kernel of a graph that runs: says so if it is the app's own, and should be replaced. */
void cuda_check_substituted(const void *function, const char *name, const char *symbol,
                            uint32_t program);

#endif
