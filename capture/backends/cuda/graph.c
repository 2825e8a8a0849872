/* Keeps each executable graph's plan in step with the driver, which answers every call itself. */
#include "capture/backends/cuda/graph.h"

#include "capture/core/moments.h"

#define OBJECT_SOURCE CUDA_OBJECT(17)

/* A graph whose executable needs it. */
struct source {
    struct object object;
    struct executable *executable;
};

static PER_PROCESS _Atomic uint64_t numbers;
static PER_PROCESS atomic_uint device_graphs;

bool cuda_has_device_graphs(void)
{
    return device_graphs;
}

static void destroy_executable(void *object)
{
    struct executable *executable = object;
    plan_free(&executable->plan);
    lanes_free(executable->lanes);
    if (executable->end)
        cu.cuEventDestroy_v2(executable->end);
    if (executable->owns_source)
        cu.cuGraphDestroy(executable->source);
    else if (executable->source)
        object_remove(executable->source);
    device_graphs -= executable->is_for_device;
    pthread_mutex_destroy(&executable->lock);
}

static void keep_source(struct executable *executable, CUgraph graph)
{
    struct source *source = object_new(sizeof *source, OBJECT_SOURCE, graph, NULL);
    if (!source) {
        executable->plan.closed = "capture had run out of memory";
        return;
    }
    source->executable = executable;
    executable->source = graph;
    object_publish(source);
}

void cuda_hook_instantiate(struct api_call *call)
{
    call_forward(call);
    if (call->status != CUDA_SUCCESS)
        return;
    CUgraphExec handle = *(CUgraphExec *)as_pointer(call->slots[0]);
    CUgraph graph = as_pointer(call->slots[1]);
    struct executable *executable =
        object_new(sizeof *executable, OBJECT_EXECUTABLE, handle, destroy_executable);
    cuuint64_t flags = 0;
    if (!executable)
        return;
    pthread_mutex_init(&executable->lock, NULL);
    executable->number = ++numbers;
    cu.cuGraphExecGetFlags(handle, &flags);
    executable->is_for_device = flags & CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH;
    device_graphs += executable->is_for_device;
    RELAXED(plan_read(&executable->plan, graph));
    if (executable->plan.allocates)
        keep_source(executable, graph);
    object_publish(executable);
}

void cuda_hook_end_graph(struct api_call *call)
{
    void *handle = as_pointer(call->slots[0]);
    const struct source *source = object_find(handle, OBJECT_SOURCE);
    node_origin_forget(handle);
    if (source)
        source->executable->owns_source = true;
    object_remove(handle);
    if (source)
        call_set_status(call, CUDA_SUCCESS);
    else
        call_forward(call);
}

/* Forwards an update. Returns the executable, locked, if the driver accepted it. */
static struct executable *begin_update(struct api_call *call)
{
    struct executable *executable = object_find(as_pointer(call->slots[0]), OBJECT_EXECUTABLE);
    if (executable)
        pthread_mutex_lock(&executable->lock);
    (executable && executable->source ? cuda_hook_graph_memory : call_forward)(call);
    if (executable && call->status != CUDA_SUCCESS)
        pthread_mutex_unlock(&executable->lock);
    return call->status == CUDA_SUCCESS ? executable : NULL;
}

/* The second parameter of cuGraphExecUpdate() is a graph. */
void cuda_hook_update_graph(struct api_call *call)
{
    struct executable *executable = begin_update(call);
    if (!executable)
        return;
    CUgraphNodeParams is = {CU_GRAPH_NODE_TYPE_GRAPH, .graph.graph = as_pointer(call->slots[1])};
    RELAXED(plan_update(&executable->plan, NULL, &is));
    pthread_mutex_unlock(&executable->lock);
}

static CUgraphNodeParams parameters_of(const struct api_call *call)
{
    void *given = as_pointer(call->slots[2]);
    CUgraphNodeParams is = {CU_GRAPH_NODE_TYPE_KERNEL};
    switch (cuda_number(call)) {
    case CLC_API_cuGraphExecKernelNodeSetParams:
        memcpy(&is.kernel, given, sizeof(CUDA_KERNEL_NODE_PARAMS_v1));
        return is;
    case CLC_API_cuGraphExecKernelNodeSetParams_v2:
        memcpy(&is.kernel, given, sizeof(CUDA_KERNEL_NODE_PARAMS));
        return is;
    case CLC_API_cuGraphExecMemcpyNodeSetParams:
        is.type = CU_GRAPH_NODE_TYPE_MEMCPY;
        is.memcpy.copyParams = *(const CUDA_MEMCPY3D *)given;
        return is;
    case CLC_API_cuGraphExecMemsetNodeSetParams:
        is.type = CU_GRAPH_NODE_TYPE_MEMSET;
        memcpy(&is.memset, given, sizeof(CUDA_MEMSET_NODE_PARAMS));
        return is;
    case CLC_API_cuGraphExecHostNodeSetParams:
        is.type = CU_GRAPH_NODE_TYPE_HOST;
        memcpy(&is.host, given, sizeof(CUDA_HOST_NODE_PARAMS));
        return is;
    case CLC_API_cuGraphExecBatchMemOpNodeSetParams:
        is.type = CU_GRAPH_NODE_TYPE_BATCH_MEM_OP;
        memcpy(&is.memOp, given, sizeof(CUDA_BATCH_MEM_OP_NODE_PARAMS));
        return is;
    case CLC_API_cuGraphExecChildGraphNodeSetParams:
        return (CUgraphNodeParams){CU_GRAPH_NODE_TYPE_GRAPH, .graph.graph = given};
    case CLC_API_cuGraphExecEventRecordNodeSetEvent:
        return (CUgraphNodeParams){CU_GRAPH_NODE_TYPE_EVENT_RECORD, .eventRecord.event = given};
    case CLC_API_cuGraphExecEventWaitNodeSetEvent:
        return (CUgraphNodeParams){CU_GRAPH_NODE_TYPE_WAIT_EVENT, .eventWait.event = given};
    default:
        return *(const CUgraphNodeParams *)given;
    }
}

void cuda_hook_update_node(struct api_call *call)
{
    struct executable *executable = begin_update(call);
    if (!executable)
        return;
    CUgraphNodeParams is = parameters_of(call);
    RELAXED(plan_update(&executable->plan, as_pointer(call->slots[1]), &is));
    pthread_mutex_unlock(&executable->lock);
}

void cuda_hook_enable_node(struct api_call *call)
{
    struct executable *executable = begin_update(call);
    if (!executable)
        return;
    plan_enable(&executable->plan, as_pointer(call->slots[1]), (unsigned)call->slots[2]);
    pthread_mutex_unlock(&executable->lock);
}

void cuda_hook_end_executable(struct api_call *call)
{
    void *handle = as_pointer(call->slots[0]);
    struct executable *executable = object_take(handle, OBJECT_EXECUTABLE);
    object_remove(handle);
    (executable && executable->source ? cuda_hook_graph_memory : call_forward)(call);
    if (call->status == CUDA_SUCCESS) /* else what we made for it has gone with its context */
        RELAXED(object_drop(executable));
}
