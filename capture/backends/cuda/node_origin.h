/* A captured kernel's operator, line and arrays. The app is there only while it captures the
 * stream, and not when the graph runs. Any thread may call these functions. */
#ifndef CLC_CAPTURE_BACKENDS_CUDA_NODE_ORIGIN_H
#define CLC_CAPTURE_BACKENDS_CUDA_NODE_ORIGIN_H

#include "capture/backends/cuda/module.h"
#include "capture/backends/cuda/relaxed.h"

struct node_origin;

/* Forwards a launch that goes into a graph. */
void node_origin_note(struct api_call *call, CUlaunchConfig how);
/* The app is about to destroy the graph. */
void node_origin_forget(CUgraph graph);
/* Held, or NULL. */
struct node_origin *node_origin_take(CUgraphNode node);
/* Accepts NULL. */
void node_origin_give(const struct node_origin *origin, struct launch *launch);

#endif
