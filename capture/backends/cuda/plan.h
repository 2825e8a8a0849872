/* What an executable graph does, in a copy of ours: the driver answers no question about one, and
 * the app may change or destroy the graph that it was made from. One thread at a time. */
#ifndef CLC_CAPTURE_BACKENDS_CUDA_PLAN_H
#define CLC_CAPTURE_BACKENDS_CUDA_PLAN_H

#include "base/dictionary.h"
#include "capture/backends/cuda/node_origin.h"

/* Each graph, the outermost too, lies between two nodes that do nothing. */
struct node {
    CUgraphNode handle;   /* as the app names it in updates */
    CUgraphNodeParams is; /* what it points to lies in `own` */
    struct clc_buffer own;
    bool disabled;
    size_t inner;                  /* of a graph's first node: how many more belong to it */
    size_t first_need, need_count; /* the earlier nodes that it waits for */
    uint64_t event;                /* the object that an event node named */
    /* Of a kernel. */
    void *kernel; /* its CUfunction or CUkernel */
    const char *name, *symbol;
    uint32_t fingerprint;
    struct node_origin *origin; /* held, or NULL */
    CUlaunchAttribute *attributes;
    unsigned attribute_count;
    /* Made when they are first needed, and forgotten in an update. */
    struct launch *described;
    CUgraphExec alone;
};

struct plan {
    struct clc_buffer nodes;       /* in an order in which they can run */
    struct clc_buffer needs;       /* indexes of nodes */
    struct clc_dictionary indexes; /* by node */
    const char *closed;            /* why its nodes cannot run one by one, or NULL */
    const char *hidden;            /* what it has that runs unlisted, or NULL */
    bool allocates;                /* or frees */
};

static inline size_t plan_count(const struct plan *plan)
{
    return plan->nodes.size / sizeof(struct node);
}

static inline struct node *plan_node(const struct plan *plan, size_t index)
{
    return (struct node *)(void *)plan->nodes.data + index;
}

static inline size_t plan_need(const struct plan *plan, const struct node *node, size_t index)
{
    return ((const size_t *)(const void *)plan->needs.data)[node->first_need + index];
}

/* Fills a zeroed plan. What cannot be read closes it. */
void plan_read(struct plan *plan, CUgraph graph);
void plan_free(struct plan *plan);
/* These follow an update that the driver has accepted. A NULL handle stands for the whole graph. */
void plan_update(struct plan *plan, CUgraphNode handle, const CUgraphNodeParams *is);
void plan_enable(struct plan *plan, CUgraphNode handle, bool enabled);

#endif
