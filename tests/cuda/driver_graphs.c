/* The test driver's graphs. An executable is a copy of its graph, and runs its nodes in the order
 * of their making. A captured graph is a chain. */
#include "tests/cuda/driver.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_NODES = 64,
    MAX_NEEDS = 8
};

struct clc_CUuserObject {
    CUhostFn destroy;
    void *data;
    _Atomic unsigned references;
};

struct clc_CUgraphNode {
    CUgraphNodeParams is;
    union packed values;
    void *each[MAX_PARAMETERS];
    CUlaunchAttribute cluster;
    CUstreamBatchMemOpParams operation;
    size_t needs[MAX_NEEDS], need_count;
    CUgraph graph;
    CUgraphNode origin; /* that it is a copy of */
    bool is_needed, disabled;
};

struct clc_CUgraph {
    CUgraphNode nodes[MAX_NODES];
    size_t count;
    CUuserObject object;
    unsigned long long flags;
};

static CUgraph captured;
static _Atomic CUdeviceptr freed_by_node;

bool is_freed_by_node(CUdeviceptr address)
{
    return freed_by_node && address - freed_by_node < ITEMS * sizeof(float);
}

/* Capture's own kernel: see graph_copy.c. */
TWIN(move_rows, "clcapture_move", 80)
{
    const CUdeviceptr *to = in->pointers, *from = to + 3, *shape = to + 6;
    for (size_t at = 0; i == 0 && at < shape[2]; at++) {
        size_t x = at % shape[0], y = at / shape[0] % shape[1], z = at / shape[0] / shape[1];
        char *target = bytes_at(to[0] + x + y * to[1] + z * to[2], 1);
        const char *source = from[0] ? bytes_at(from[0] + x + y * from[1] + z * from[2], 1)
                                     : (const char *)&in->pointers[9] + x % 4;
        if (!target || !source)
            return false;
        *target = *source;
    }
    return true;
}

/* An app need not destroy its graphs, so the driver knows of them all. */
static CUgraph new_graph(void)
{
    __attribute__((used)) static _Atomic(CUgraph) made[1024];
    static _Atomic size_t count;
    CUgraph graph = calloc(1, sizeof *graph);
    made[count++ % CLC_COUNT(made)] = graph;
    return graph;
}

CUresult cuGraphCreate(CUgraph *graph, unsigned flags)
{
    *graph = new_graph();
    return CUDA_SUCCESS;
}

static CUgraph *inner_graph(CUgraphNode node)
{
    if (node->is.type == CU_GRAPH_NODE_TYPE_CONDITIONAL)
        return (CUgraph *)(void *)&node->each[0];
    return node->is.type == CU_GRAPH_NODE_TYPE_GRAPH ? &node->is.graph.graph : NULL;
}

static CUresult release_object(struct work *work)
{
    CUuserObject object = (CUuserObject)work->words[0];
    if (--object->references == 0) {
        object->destroy(object->data);
        free(object);
    }
    return CUDA_SUCCESS;
}

CUresult cuGraphDestroy(CUgraph graph)
{
    for (size_t i = 0; i < graph->count; i++) {
        if (inner_graph(graph->nodes[i]))
            cuGraphDestroy(*inner_graph(graph->nodes[i]));
        free(graph->nodes[i]);
    }
    if (graph->object)
        release_object(&(struct work){.words = {(uintptr_t)graph->object}});
    free(graph);
    return CUDA_SUCCESS;
}

static void set_kernel(CUgraphNode node, CUDA_KERNEL_NODE_PARAMS_v3 given)
{
    union packed values = {0};
    size_t offset, size;
    if (given.extra)
        memcpy(&values, given.extra[1], *(size_t *)given.extra[3]);
    cuKernelGetFunction(&given.func, given.func ? (CUkernel)given.func : given.kern);
    for (size_t i = 0; cuFuncGetParamInfo(given.func, i, &offset, &size) == CUDA_SUCCESS; i++) {
        if (given.kernelParams)
            memcpy((char *)&values + offset, given.kernelParams[i], size);
        node->each[i] = (char *)&node->values + offset;
    }
    node->values = values;
    given.kernelParams = node->each;
    given.extra = NULL;
    cuCtxGetCurrent(&given.ctx);
    node->is.kernel = given;
}

/* A batch is one write. */
static void keep_parameters(CUgraphNode node)
{
    if (node->is.type == CU_GRAPH_NODE_TYPE_KERNEL)
        set_kernel(node, node->is.kernel);
    if (node->is.type == CU_GRAPH_NODE_TYPE_BATCH_MEM_OP) {
        node->operation = *node->is.memOp.paramArray;
        node->is.memOp.paramArray = &node->operation;
    }
}

static CUgraph copy_of(CUgraph graph)
{
    CUgraph copy = memcpy(new_graph(), graph, sizeof *copy);
    for (size_t i = 0; i < graph->count; i++) {
        CUgraphNode node = copy->nodes[i] = malloc(sizeof *node);
        *node = *graph->nodes[i];
        node->graph = copy;
        node->origin = graph->nodes[i];
        if (inner_graph(node))
            *inner_graph(node) = copy_of(*inner_graph(node));
        keep_parameters(node);
    }
    if (copy->object)
        copy->object->references++;
    return copy;
}

/* A graph's memory stays mapped. A condition is its default value. */
CUresult cuGraphAddNode_v2(CUgraphNode *made, CUgraph graph, const CUgraphNode *needs,
                           const CUgraphEdgeData *edges, size_t count, CUgraphNodeParams *is)
{
    CUgraphNode node = *made = calloc(1, sizeof *node);
    if (is->type == CU_GRAPH_NODE_TYPE_MEM_ALLOC)
        cuMemAlloc_v2(&is->alloc.dptr, is->alloc.bytesize);
    if (is->type == CU_GRAPH_NODE_TYPE_MEM_FREE)
        freed_by_node = is->free.dptr;
    *node = (struct clc_CUgraphNode){*is, .graph = graph, .need_count = count};
    for (size_t i = 0; i < count; i++) {
        while (graph->nodes[node->needs[i]] != needs[i])
            node->needs[i]++;
        needs[i]->is_needed = true;
    }
    keep_parameters(node);
    if (is->type == CU_GRAPH_NODE_TYPE_GRAPH)
        node->is.graph.graph = copy_of(is->graph.graph);
    else if (is->type == CU_GRAPH_NODE_TYPE_CONDITIONAL)
        cuGraphCreate(is->conditional.phGraph_out = inner_graph(node), 0);
    graph->nodes[graph->count++] = node;
    return CUDA_SUCCESS;
}

CUresult cuGraphAddMemcpyNode(CUgraphNode *made, CUgraph graph, const CUgraphNode *needs,
                              size_t count, const CUDA_MEMCPY3D *copy, CUcontext context)
{
    CUgraphNodeParams is = {CU_GRAPH_NODE_TYPE_MEMCPY, .memcpy.copyParams = *copy};
    if (is_freed_by_node(copy->srcDevice) || is_freed_by_node(copy->dstDevice))
        return CUDA_ERROR_INVALID_VALUE;
    return cuGraphAddNode_v2(made, graph, needs, NULL, count, &is);
}

CUresult capture_node(CUgraphNodeParams is)
{
    CUgraphNode made;
    if (!captured)
        cuGraphCreate(&captured, 0);
    size_t count = captured->count;
    return cuGraphAddNode_v2(&made, captured, &captured->nodes[count - (count > 0)], NULL,
                             count > 0, &is);
}

CUresult cuStreamGetCaptureInfo_v3(CUstream stream, CUstreamCaptureStatus *status, cuuint64_t *id,
                                   CUgraph *graph, const CUgraphNode **latest,
                                   const CUgraphEdgeData **edges, size_t *count)
{
    *count = *status = is_captured(stream) && captured;
    *latest = *count ? &captured->nodes[captured->count - 1] : NULL;
    return CUDA_SUCCESS;
}

CUgraph take_captured(void)
{
    CUgraph graph = captured;
    captured = NULL;
    return graph;
}

SUCCEEDS(cuGraphConditionalHandleCreate,
         (CUgraphConditionalHandle * handle, CUgraph graph, CUcontext context, unsigned value,
          unsigned flags),
         *handle = value)
SUCCEEDS(cuUserObjectCreate,
         (CUuserObject * made, void *data, CUhostFn destroy, unsigned count, unsigned flags),
         *(*made = malloc(sizeof **made)) = ((struct clc_CUuserObject){destroy, data, count}))
SUCCEEDS(cuGraphRetainUserObject,
         (CUgraph graph, CUuserObject object, unsigned count, unsigned moves),
         graph->object = object;
         object->references += !moves)
SUCCEEDS(cuGraphNodeGetType, (CUgraphNode node, CUgraphNodeType *type), *type = node->is.type)
SUCCEEDS(cuGraphKernelNodeSetAttribute,
         (CUgraphNode node, CUlaunchAttributeID id, const CUlaunchAttributeValue *value),
         node->cluster = ((CUlaunchAttribute){id, .value = *value}))
SUCCEEDS(cuGraphKernelNodeGetAttribute,
         (CUgraphNode node, CUlaunchAttributeID id, CUlaunchAttributeValue *value),
         *value = id == node->cluster.id ? node->cluster.value : (CUlaunchAttributeValue){0})

#define GIVES(name, type, member)                                                                  \
    SUCCEEDS(name, (CUgraphNode node, __typeof__(type) *out),                                      \
             memcpy((void *)out, (void *)&node->is.member, sizeof(type)))
GIVES(cuGraphKernelNodeGetParams_v2, CUDA_KERNEL_NODE_PARAMS, kernel)
GIVES(cuGraphMemcpyNodeGetParams, CUDA_MEMCPY3D, memcpy.copyParams)
GIVES(cuGraphMemsetNodeGetParams, CUDA_MEMSET_NODE_PARAMS, memset)
GIVES(cuGraphHostNodeGetParams, CUDA_HOST_NODE_PARAMS, host)
GIVES(cuGraphChildGraphNodeGetGraph, CUgraph, graph.graph)
GIVES(cuGraphEventRecordNodeGetEvent, CUevent, eventRecord.event)
GIVES(cuGraphEventWaitNodeGetEvent, CUevent, eventWait.event)
GIVES(cuGraphMemAllocNodeGetParams, CUDA_MEM_ALLOC_NODE_PARAMS, alloc)
GIVES(cuGraphBatchMemOpNodeGetParams, CUDA_BATCH_MEM_OP_NODE_PARAMS, memOp)
GIVES(cuGraphMemFreeNodeGetParams, CUdeviceptr, free.dptr)

CUresult cuGraphGetNodes(CUgraph graph, CUgraphNode *nodes, size_t *count)
{
    for (size_t i = 0; nodes && i < graph->count && i < *count; i++)
        nodes[i] = graph->nodes[i];
    *count = graph->count;
    return CUDA_SUCCESS;
}

CUresult cuGraphNodeGetDependencies_v2(CUgraphNode node, CUgraphNode *needs, CUgraphEdgeData *edges,
                                       size_t *count)
{
    for (size_t i = 0; needs && i < node->need_count && i < *count; i++)
        needs[i] = node->graph->nodes[node->needs[i]];
    *count = node->need_count;
    return CUDA_SUCCESS;
}

SUCCEEDS(cuGraphInstantiateWithFlags, (CUgraphExec * made, CUgraph from, unsigned long long flags),
         *made = (CUgraphExec)copy_of(from);
         ((CUgraph)*made)->flags = flags)
SUCCEEDS(cuGraphExecGetFlags, (CUgraphExec executable, cuuint64_t *flags),
         *flags = ((CUgraph)executable)->flags)
SUCCEEDS(cuGraphUpload, (CUgraphExec executable, CUstream stream), )

CUresult cuGraphExecDestroy(CUgraphExec executable)
{
    return cuGraphDestroy((CUgraph)executable);
}

static CUgraphNode copy_in(CUgraph graph, CUgraphNode origin)
{
    CUgraphNode found = NULL;
    for (size_t i = 0; i < graph->count && !found; i++) {
        CUgraphNode node = graph->nodes[i];
        if (node->origin == origin &&
            origin->graph) /* a destroyed one is the sanitizer's to find */
            found = node;
        else if (inner_graph(node))
            found = copy_in(*inner_graph(node), origin);
    }
    return found;
}

static bool update_graph(CUgraph graph, CUgraph newer);

static bool update_node(CUgraphNode node, const CUgraphNodeParams *is)
{
    if (!node || node->is.type != is->type)
        return false;
    if (is->type == CU_GRAPH_NODE_TYPE_GRAPH)
        return update_graph(node->is.graph.graph, is->graph.graph);
    node->is = *is;
    keep_parameters(node);
    return true;
}

static bool update_from(CUgraphNode node, CUgraphNode newer)
{
    bool paired = node->need_count == newer->need_count && update_node(node, &newer->is);
    for (size_t i = 0; paired && i < node->need_count; i++)
        paired =
            update_from(node->graph->nodes[node->needs[i]], newer->graph->nodes[newer->needs[i]]);
    return paired;
}

/* The last nodes are paired in order, and the others along the edges. */
static bool update_graph(CUgraph graph, CUgraph newer)
{
    bool paired = graph->count == newer->count;
    for (size_t i = 0, j = 0; paired && i < graph->count; i++) {
        if (graph->nodes[i]->is_needed)
            continue;
        while (j < newer->count && newer->nodes[j]->is_needed)
            j++;
        paired = j < newer->count && update_from(graph->nodes[i], newer->nodes[j++]);
    }
    return paired;
}

CUresult cuGraphExecUpdate_v2(CUgraphExec executable, CUgraph newer,
                              CUgraphExecUpdateResultInfo *info)
{
    bool paired = update_graph((CUgraph)executable, newer);
    *info = (CUgraphExecUpdateResultInfo){.result =
                                              paired ? CU_GRAPH_EXEC_UPDATE_SUCCESS
                                                     : CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED};
    return paired ? CUDA_SUCCESS : CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE;
}

CUresult cuGraphExecNodeSetParams(CUgraphExec executable, CUgraphNode node, CUgraphNodeParams *is)
{
    return update_node(copy_in((CUgraph)executable, node), is) ? CUDA_SUCCESS
                                                               : CUDA_ERROR_INVALID_VALUE;
}

#define UPDATES(name, kind, member, bytes, ...)                                                    \
    CUresult cuGraphExec##name(CUgraphExec executable, CUgraphNode node, __VA_ARGS__)              \
    {                                                                                              \
        CUgraphNodeParams is = {.type = CU_GRAPH_NODE_TYPE_##kind};                                \
        memcpy((void *)&is.member, (const void *)&(bytes), sizeof(__typeof__(bytes)));             \
        return cuGraphExecNodeSetParams(executable, node, &is);                                    \
    }
UPDATES(KernelNodeSetParams_v2, KERNEL, kernel, *in, const CUDA_KERNEL_NODE_PARAMS *in)
UPDATES(HostNodeSetParams, HOST, host, *in, const CUDA_HOST_NODE_PARAMS *in)
UPDATES(MemcpyNodeSetParams, MEMCPY, memcpy.copyParams, *in, const CUDA_MEMCPY3D *in, CUcontext c)
UPDATES(MemsetNodeSetParams, MEMSET, memset, *in, const CUDA_MEMSET_NODE_PARAMS *in, CUcontext c)
UPDATES(BatchMemOpNodeSetParams, BATCH_MEM_OP, memOp, *in, const CUDA_BATCH_MEM_OP_NODE_PARAMS *in)
UPDATES(ChildGraphNodeSetParams, GRAPH, graph.graph, in, CUgraph in)
UPDATES(EventWaitNodeSetEvent, WAIT_EVENT, eventWait.event, in, CUevent in)
UPDATES(EventRecordNodeSetEvent, EVENT_RECORD, eventRecord.event, in, CUevent in)

SUCCEEDS(cuGraphNodeSetEnabled, (CUgraphExec executable, CUgraphNode node, unsigned enabled),
         copy_in((CUgraph)executable, node)->disabled = !enabled)
SUCCEEDS(cuGraphNodeGetEnabled, (CUgraphExec executable, CUgraphNode node, unsigned *enabled),
         *enabled = !copy_in((CUgraph)executable, node)->disabled)

#define ROW(box, side, y)                                                                          \
    ((box)->side##MemoryType == CU_MEMORYTYPE_HOST ? (char *)(box)->side##Host                     \
                                                   : (char *)item((box)->side##Device, 0)) +       \
        (y) * (box)->side##Pitch

/* Even pageable memory is used only when the node's turn comes. */
static CUresult run_copy_or_fill(struct work *work)
{
    const CUgraphNodeParams *is = work->held;
    const CUDA_MEMCPY3D *box = &is->memcpy.copyParams;
    const CUDA_MEMSET_NODE_PARAMS_v2 *fill = &is->memset;
    for (size_t y = 0; is->type == CU_GRAPH_NODE_TYPE_MEMCPY && y < box->Height; y++)
        memmove(ROW(box, dst, y), ROW(box, src, y), box->WidthInBytes);
    for (size_t i = 0; is->type == CU_GRAPH_NODE_TYPE_MEMSET && i < fill->width; i++)
        memcpy(bytes_at(fill->dst + i * fill->elementSize, 1), &fill->value, fill->elementSize);
    return CUDA_SUCCESS;
}

static CUresult submit_copy_or_fill(const CUgraphNodeParams *is, CUstream stream)
{
    return submit(stream, (struct work){run_copy_or_fill,
                                        .held = memcpy(malloc(sizeof *is), is, sizeof *is)});
}

CUresult cuMemsetD32Async(CUdeviceptr address, unsigned value, size_t count, CUstream stream)
{
    CUgraphNodeParams is = {CU_GRAPH_NODE_TYPE_MEMSET,
                            .memset = {address, 0, value, sizeof value, count, .height = 1}};
    if (is_freed_by_node(address))
        return CUDA_ERROR_INVALID_VALUE;
    return is_captured(stream) ? capture_node(is) : submit_copy_or_fill(&is, stream);
}

CUresult cuStreamBatchMemOp_v2(CUstream stream, unsigned count, CUstreamBatchMemOpParams *batch,
                               unsigned flags)
{
    return cuMemsetD32Async(batch->writeValue.address, batch->writeValue.value, 1, stream);
}

static CUresult run_node(CUgraphNode node, CUstream stream)
{
    const CUgraphNodeParams *is = &node->is;
    const CUDA_KERNEL_NODE_PARAMS_v3 *k = &is->kernel;
    switch (node->disabled ? CU_GRAPH_NODE_TYPE_EMPTY : is->type) {
    case CU_GRAPH_NODE_TYPE_KERNEL:
        return cuLaunchKernelEx(
            &(CUlaunchConfig){k->gridDimX, 1, 1, k->blockDimX, 1, 1, 0, stream, &node->cluster, 1},
            k->func, k->kernelParams, NULL);
    case CU_GRAPH_NODE_TYPE_MEMCPY:
    case CU_GRAPH_NODE_TYPE_MEMSET:
        return submit_copy_or_fill(is, stream);
    case CU_GRAPH_NODE_TYPE_BATCH_MEM_OP:
        return cuStreamBatchMemOp_v2(stream, 1, is->memOp.paramArray, 0);
    case CU_GRAPH_NODE_TYPE_HOST:
        return cuLaunchHostFunc(stream, is->host.fn, is->host.userData);
    case CU_GRAPH_NODE_TYPE_EVENT_RECORD:
        return cuEventRecord(is->eventRecord.event, stream);
    case CU_GRAPH_NODE_TYPE_GRAPH:
    case CU_GRAPH_NODE_TYPE_CONDITIONAL:
        return is->type == CU_GRAPH_NODE_TYPE_GRAPH || is->conditional.handle
                   ? cuGraphLaunch((CUgraphExec)*inner_graph(node), stream)
                   : CUDA_SUCCESS;
    default:
        return CUDA_SUCCESS;
    }
}

/* Only a fault of earlier work is told at once. */
CUresult cuGraphLaunch(CUgraphExec executable, CUstream stream)
{
    CUgraph graph = (CUgraph)executable;
    CUresult earlier =
        submit_copy_or_fill(&(CUgraphNodeParams){.type = CU_GRAPH_NODE_TYPE_EMPTY}, stream);
    for (size_t i = 0; i < graph->count; i++)
        run_node(graph->nodes[i], stream);
    if (graph->object && !earlier) {
        graph->object->references++;
        submit(stream, (struct work){release_object, .words = {(uintptr_t)graph->object}});
    }
    return earlier;
}
