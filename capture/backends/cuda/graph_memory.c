/* Memory that graphs allocate. Only the driver can put it at their fixed addresses, and only by
 * launching the graph. So an opened run follows an empty one, and uses memory that the driver takes
 * to be free again. It stays mapped until another call on graphs needs it. */
#include "capture/backends/cuda/fault.h"
#include "capture/backends/cuda/graph.h"
#include "capture/memory/turn.h"

#include <unistd.h>

/* The run may be waiting for the app. */
#define MAX_WAIT_NS (10ULL * PATIENCE_NS)
#define POLL_US 50

static PER_PROCESS pthread_mutex_t lock; /* taken after an executable's */
static PER_PROCESS const struct cuda_context *in_use_by;
static PER_PROCESS CUevent in_use_until;

static void await_use(void)
{
    uint64_t deadline = recorder_now() + MAX_WAIT_NS;
    while (cu.cuEventQuery(in_use_until) == CUDA_ERROR_NOT_READY && recorder_now() < deadline)
        usleep(POLL_US);
}

void graph_memory_lock(void)
{
    pthread_mutex_lock(&lock);
    if (in_use_by && !in_use_by->dead)
        RELAXED(await_use());
}

void graph_memory_unlock(const struct graph_run *opened)
{
    in_use_by = opened ? opened->stream->context : NULL;
    in_use_until = opened ? opened->executable->end : NULL;
    pthread_mutex_unlock(&lock);
}

void cuda_hook_graph_memory(struct api_call *call)
{
    graph_memory_lock();
    call_forward(call);
    graph_memory_unlock(NULL);
}

static void do_nothing(void *unused)
{
    (void)unused;
}

static CUresult set_empty(const struct executable *executable, bool empty)
{
    CUgraphExec handle = executable->object.handle;
    CUresult first = CUDA_SUCCESS;
    for (size_t i = 0; i < plan_count(&executable->plan); i++) {
        const struct node *node = plan_node(&executable->plan, i);
        CUgraphNodeType type = node->is.type;
        CUresult result = CUDA_SUCCESS;
        if (type == CU_GRAPH_NODE_TYPE_HOST)
            result = cu.cuGraphExecHostNodeSetParams(
                handle, node->handle,
                &(CUDA_HOST_NODE_PARAMS){empty ? do_nothing : node->is.host.fn,
                                         node->is.host.userData});
        else if (type == CU_GRAPH_NODE_TYPE_KERNEL || type == CU_GRAPH_NODE_TYPE_MEMCPY ||
                 type == CU_GRAPH_NODE_TYPE_MEMSET)
            result = cu.cuGraphNodeSetEnabled(handle, node->handle, !empty && !node->disabled);
        first = first ? first : result;
    }
    return first;
}

bool graph_allocate(const struct graph_run *run)
{
    if (!graph_copy_prepare())
        return false;
    bool is_empty = set_empty(run->executable, true) == CUDA_SUCCESS;
    if (is_empty)
        call_forward(run->call);
    set_empty(run->executable, false);
    cuda_note_hold_up();
    return is_empty;
}
