/* Turns a node into the command that does the same in a stream. A kernel is a launch of the app's
 * call. Anything else is recorded as a call inside that one, so that readers need know no graphs.
 */
#include "capture/backends/cuda/fault.h"
#include "capture/backends/cuda/graph.h"
#include "capture/memory/host_data.h"

#define FUNCTION(name) (&clc_cuda_functions[CLC_API_##name])
#define CALL(name, ...) ((struct api_call){.function = FUNCTION(name), .slots = {__VA_ARGS__}})

/* The node that a call stands for. */
static _Thread_local struct current {
    struct node *node;
    CUstream lane;
    const struct plan *plan;
} current;

static CUresult copy(void)
{
    return graph_copy(&current.node->is.memcpy.copyParams, current.lane, &current.node->alone);
}

static CUresult fill(void)
{
    return graph_fill(&current.node->is.memset, current.lane);
}

static bool is_flat(const CUDA_MEMCPY3D *box)
{
    return box->Height == 1 && box->Depth == 1 && box->srcMemoryType != CU_MEMORYTYPE_ARRAY &&
           box->dstMemoryType != CU_MEMORYTYPE_ARRAY;
}

static struct api_call copy_call(const CUDA_MEMCPY3D *box, uint64_t lane)
{
    return is_flat(box) ? CALL(cuMemcpyAsync, BOX_START(box, dst), BOX_START(box, src),
                               box->WidthInBytes, lane)
                        : CALL(cuMemcpy3DAsync_v2, as_slot(box), lane);
}

static struct api_call fill_call(const CUDA_MEMSET_NODE_PARAMS_v2 *is, uint64_t lane)
{
    const struct clc_api_function *const functions[][2] = {
        {FUNCTION(cuMemsetD8Async), FUNCTION(cuMemsetD2D8Async)},
        {FUNCTION(cuMemsetD16Async), FUNCTION(cuMemsetD2D16Async)},
        {FUNCTION(cuMemsetD32Async), FUNCTION(cuMemsetD2D32Async)}};
    struct api_call call =
        is->height > 1
            ? CALL(cuMemsetD2D8Async, is->dst, is->pitch, is->value, is->width, is->height, lane)
            : CALL(cuMemsetD8Async, is->dst, is->value, is->width, lane);
    call.function = functions[is->elementSize / 2][is->height > 1];
    return call;
}

/* It has no function where there is nothing to do, or to record. */
static struct api_call call_of(CUgraphNodeParams *is, uint64_t lane, bool whole)
{
    switch (is->type) {
    case CU_GRAPH_NODE_TYPE_MEMCPY:
        return copy_call(&is->memcpy.copyParams, lane);
    case CU_GRAPH_NODE_TYPE_MEMSET:
        return fill_call(&is->memset, lane);
    case CU_GRAPH_NODE_TYPE_MEM_ALLOC:
        return CALL(cuMemAllocAsync, as_slot(&is->alloc.dptr), is->alloc.bytesize, lane);
    case CU_GRAPH_NODE_TYPE_MEM_FREE:
        return CALL(cuMemFreeAsync, is->free.dptr, lane);
    case CU_GRAPH_NODE_TYPE_BATCH_MEM_OP:
        return CALL(cuStreamBatchMemOp_v2, lane, is->memOp.count, as_slot(is->memOp.paramArray),
                    is->memOp.flags);
    default:
        break;
    }
    switch (whole ? CU_GRAPH_NODE_TYPE_EMPTY : is->type) {
    case CU_GRAPH_NODE_TYPE_HOST:
        return CALL(cuLaunchHostFunc, lane, (uintptr_t)is->host.fn, as_slot(is->host.userData));
    case CU_GRAPH_NODE_TYPE_WAIT_EVENT:
        return CALL(cuStreamWaitEvent, lane, as_slot(is->eventWait.event), 0);
    case CU_GRAPH_NODE_TYPE_EVENT_RECORD:
        return CALL(cuEventRecord, as_slot(is->eventRecord.event), lane);
    default:
        return (struct api_call){0};
    }
}

static bool copies_over(const CUDA_MEMCPY3D *box, const struct host_region *host)
{
    struct host_region rows = host_region_of_box(
        as_pointer(BOX_START(box, dst)), (size_t[]){box->WidthInBytes, box->Height, box->Depth},
        box->dstPitch, box->dstPitch * box->dstHeight);
    return box->dstMemoryType != CU_MEMORYTYPE_ARRAY &&
           as_slot(rows.start) < as_slot(host->start) + host_region_extent(host) &&
           as_slot(host->start) < as_slot(rows.start) + host_region_extent(&rows);
}

/* The host's side of a copy can be looked at only once its graph has ended. */
static const char *why_gone(const struct host_region *host)
{
    const struct node *end = plan_node(current.plan, plan_count(current.plan));
    for (const struct node *later = current.node + 1; later < end; later++) {
        if (later->is.type == CU_GRAPH_NODE_TYPE_HOST)
            return "a host function followed it in a graph that ran whole";
        if (later->is.type == CU_GRAPH_NODE_TYPE_MEMCPY && !later->disabled &&
            copies_over(&later->is.memcpy.copyParams, host))
            return "a later copy overwrote its bytes in a graph that ran whole";
    }
    return NULL;
}

static void record_past_copy(struct api_call *call)
{
    cuda_past_transfer(call, why_gone);
}

static CUresult run_command(const struct graph_run *run, size_t index, CUstream lane)
{
    struct node *node = plan_node(&run->executable->plan, index);
    CUgraphNodeType type = node->is.type;
    struct api_call call = call_of(&node->is, as_slot(lane), run->whole);
    if (!call.function)
        return CUDA_SUCCESS;
    hook *handle = cuda_hook_of(call.function);
    current = (struct current){node, lane, &run->executable->plan};
    call.real = cu.by_number[call.function->number];
    if (run->whole || type == CU_GRAPH_NODE_TYPE_MEM_ALLOC || type == CU_GRAPH_NODE_TYPE_MEM_FREE)
        call.real = (any_function)cuda_did_already;
    else if (type == CU_GRAPH_NODE_TYPE_MEMCPY)
        call.real = (any_function)copy;
    else if (type == CU_GRAPH_NODE_TYPE_MEMSET && graph_borrows(node->is.memset.dst))
        call.real = (any_function)fill;
    if (run->whole && type == CU_GRAPH_NODE_TYPE_MEMCPY)
        handle = record_past_copy;
    return cuda_nested_call(&call, handle);
}

/* A node keeps the limit on shared memory that its function had when the graph was made. */
static CUresult launch_kernel(const CUlaunchConfig *how, CUfunction function, void **each,
                              void **extra)
{
    const CUfunction_attribute limit = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
    function = current.node->is.kernel.func;
    CUresult result = cu.cuLaunchKernelEx(how, function, each, extra);
    int bytes;
    if (result != CUDA_ERROR_INVALID_VALUE || cu.cuFuncGetAttribute(&bytes, limit, function) ||
        (unsigned)bytes >= how->sharedMemBytes)
        return result;
    cu.cuFuncSetAttribute(function, limit, (int)how->sharedMemBytes);
    result = cu.cuLaunchKernelEx(how, function, each, extra);
    cu.cuFuncSetAttribute(function, limit, bytes);
    return result;
}

static void place_in_run(struct clc_launch *record, const struct graph_run *run)
{
    record->graph = run->executable->number;
    record->graph_run = run->executable->runs;
    record->whole = run->whole;
    if (!record->reason)
        record->reason = run->reason;
}

static struct launch *describe(const struct node *node, struct api_call *call)
{
    struct launch *launch = cuda_launch_of(call);
    if (launch)
        node_origin_give(node->origin, launch);
    return launch;
}

static bool still_holds(const struct launch *described, const struct stream *stream)
{
    bool holds = described->queue == &stream->queue;
    state_lock();
    for (size_t i = 0; holds && i < described->reach_count; i++)
        holds = !described->reach[i]->freed;
    state_unlock();
    return holds;
}

/* A graph may run thousands of times, so a kernel is described once. */
static bool list_kernel(const struct graph_run *run, struct node *node, struct api_call *call)
{
    if (node->described && !still_holds(node->described, run->stream)) {
        launch_free(node->described);
        node->described = NULL;
    }
    if (!node->described && run->executable->runs == 1)
        recorder_note(CLC_NOTE_INFO, "the kernels of a graph that ran whole have no times");
    if (!node->described && !(node->described = describe(node, call)))
        return false;
    struct launch launch = *node->described;
    launch.arena = (struct clc_arena){0};
    place_in_run(&launch.record, run);
    launch_list(&launch, call);
    clc_arena_free(&launch.arena);
    return true;
}

static CUresult run_kernel(const struct graph_run *run, struct node *node, CUstream lane)
{
    const CUDA_KERNEL_NODE_PARAMS_v3 *k = &node->is.kernel;
    CUlaunchConfig how = {k->gridDimX,      k->gridDimY,          k->gridDimZ,       k->blockDimX,
                          k->blockDimY,     k->blockDimZ,         k->sharedMemBytes, lane,
                          node->attributes, node->attribute_count};
    struct api_call call = CALL(cuLaunchKernelEx, as_slot(&how), as_slot(node->kernel),
                                as_slot((void *)k->kernelParams), as_slot((void *)k->extra));
    current = (struct current){node, lane, &run->executable->plan};
    call.id = run->call->id;
    call.real = (any_function)launch_kernel;
    struct launch *launch = run->whole ? NULL : describe(node, &call);
    if (launch) {
        place_in_run(&launch->record, run);
        cuda_run_launch(launch, &call);
    } else if (!run->whole || !list_kernel(run, node, &call)) {
        recorder_note(CLC_NOTE_INCOMPLETE, "a kernel of a graph could not be listed");
        if (!run->whole)
            call_forward(&call);
    }
    return (CUresult)call.status;
}

CUresult graph_run_node(const struct graph_run *run, size_t index, CUstream lane)
{
    struct node *node = plan_node(&run->executable->plan, index);
    if (node->disabled)
        return CUDA_SUCCESS;
    return node->is.type == CU_GRAPH_NODE_TYPE_KERNEL ? run_kernel(run, node, lane)
                                                      : run_command(run, index, lane);
}
