#include "capture/backends/cuda/node_origin.h"

#include "capture/launch/origin.h"

#include <stdlib.h>

#define OBJECT_NODE_ORIGIN CUDA_OBJECT(18)

struct node_origin {
    struct object object;
    struct clc_launch record;
    struct clc_arena arena;
};

static void destroy_origin(void *origin)
{
    clc_arena_free(&((struct node_origin *)origin)->arena);
}

static bool is_wanted(void)
{
    return launch_find_origin || labels_exist();
}

/* As if it had gone into the thread's own stream. */
static struct launch *describe(struct api_call *call, CUlaunchConfig how)
{
    struct launch *launch;
    how.hStream = how.hStream == CU_STREAM_PER_THREAD ? CU_STREAM_LEGACY : CU_STREAM_PER_THREAD;
    struct api_call plain = {&clc_cuda_functions[CLC_API_cuLaunchKernelEx],
                             .slots = {as_slot(&how), call_number(call, "f"),
                                       call_number(call, "kernelParams"),
                                       call_number(call, "extra")}};
    RELAXED(launch = cuda_launch_of(&plain));
    return launch;
}

void node_origin_note(struct api_call *call, CUlaunchConfig how)
{
    CUstreamCaptureStatus status;
    const CUgraphNode *latest;
    const CUgraphEdgeData *edges;
    size_t count = 0;
    call_forward(call);
    how.hStream =
        how.hStream ? how.hStream : CU_STREAM_PER_THREAD; /* the other cannot be captured */
    if (call->status != CUDA_SUCCESS || !is_wanted() ||
        cu.cuStreamGetCaptureInfo_v3(how.hStream, &status, NULL, NULL, &latest, &edges, &count) ||
        status != CU_STREAM_CAPTURE_STATUS_ACTIVE || count != 1)
        return;
    CUgraphNode node = latest[0];
    struct launch *launch = describe(call, how);
    if (!launch)
        return;
    struct node_origin *origin =
        object_new(sizeof *origin, OBJECT_NODE_ORIGIN, node, destroy_origin);
    if (origin) {
        launch_take_origin(launch);
        origin->record = launch->record;
        origin->arena = launch->arena;
        launch->arena = (struct clc_arena){0};
        object_remove(node);
        object_publish(origin);
    }
    launch_free(launch);
}

void node_origin_forget(CUgraph graph)
{
    size_t count = 0;
    if (!is_wanted() || cu.cuGraphGetNodes(graph, NULL, &count) != CUDA_SUCCESS || !count)
        return;
    CUgraphNode *nodes = track_alloc(count, sizeof(CUgraphNode));
    if (nodes && cu.cuGraphGetNodes(graph, nodes, &count) == CUDA_SUCCESS)
        for (size_t i = 0; i < count; i++)
            object_remove(nodes[i]);
    free((void *)nodes);
}

struct node_origin *node_origin_take(CUgraphNode node)
{
    return object_take(node, OBJECT_NODE_ORIGIN);
}

void node_origin_give(const struct node_origin *origin, struct launch *launch)
{
    struct clc_launch *record = &launch->record;
    if (!origin || origin->record.kernel != record->kernel)
        return;
    size_t count = origin->record.label_count;
    record->operation = origin->record.operation;
    record->place = origin->record.place;
    record->stack = origin->record.stack;
    record->labels = count ? clc_arena_array(&launch->arena, count, sizeof *record->labels) : NULL;
    for (size_t i = 0; record->labels && i < count; i++) {
        struct clc_label label = origin->record.labels[i];
        /* Nothing ran while the graph was captured, so that tells nothing of an array's bytes. */
        label.born = 0;
        label.fresh = false;
        label.name = clc_arena_copy(&launch->arena, label.name, strlen(label.name));
        label.axes = clc_arena_copy(&launch->arena, label.axes, label.rank * sizeof *label.axes);
        if (label.name && label.axes)
            record->labels[record->label_count++] = label;
    }
}
