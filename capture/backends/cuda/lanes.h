/* Spreads the nodes of an opened graph over streams, so that what could run side by side in the
 * graph still can: such kernels may wait for each other. One thread at a time. */
#ifndef CLC_CAPTURE_BACKENDS_CUDA_LANES_H
#define CLC_CAPTURE_BACKENDS_CUDA_LANES_H

#include "capture/backends/cuda/plan.h"

struct lanes;

/* Makes its streams and events in the current context. NULL: the driver refused. */
struct lanes *lanes_new(const struct plan *plan);
/* Accepts NULL. */
void lanes_free(struct lanes *lanes);

/* Bracket each node in turn. The first gives a stream that has waited for all that the node needs.
 * The first and the last node are on the app's `stream`. */
CUstream lanes_enter(const struct lanes *lanes, const struct plan *plan, size_t index,
                     CUstream stream);
void lanes_leave(const struct lanes *lanes, size_t index, CUstream lane);

#endif
