/* Launches an executable graph: whole, or opened. */
#include "capture/backends/cuda/fault.h"
#include "capture/backends/cuda/graph.h"
#include "capture/backends/cuda/substitute.h"
#include "capture/memory/turn.h"

static bool is_kernel(const struct node *node)
{
    return node->is.type == CU_GRAPH_NODE_TYPE_KERNEL && !node->disabled;
}

/* If none is, the run gets the reason that all its launches share, such as a pause. */
static bool has_wanted_launch(struct graph_run *run)
{
    const struct plan *plan = &run->executable->plan;
    struct launch probe = {.queue = &run->stream->queue, .record.operation = ""};
    struct clc_dictionary namesakes = {.value_size = sizeof(uint64_t)};
    bool wanted = false;
    for (size_t i = 0, ahead = 0; i < plan_count(plan) && !wanted && !probe.record.reason; i++) {
        const struct node *node = plan_node(plan, i);
        if (!is_kernel(node))
            continue;
        uint64_t *earlier = clc_dictionary_add(&namesakes, &node->name, sizeof node->name);
        probe.name = node->name;
        probe.symbol = node->symbol;
        wanted = !earlier || launch_is_wanted_later(&probe, ahead++, (*earlier)++);
    }
    run->reason = probe.record.reason;
    clc_dictionary_free(&namesakes);
    clc_arena_free(&probe.arena);
    return wanted;
}

static const char *why_closed(const struct graph_run *run)
{
    const struct plan *plan = &run->executable->plan;
    if (plan->closed)
        return plan->closed;
    if (cuda_has_device_graphs())
        return "its graph may launch another from the device, so it runs whole";
    for (size_t i = 0; i < plan_count(plan); i++) {
        const struct node *node = plan_node(plan, i);
        if (is_kernel(node) && node->is.kernel.ctx != run->stream->context->handle)
            return "its graph has kernels of another context than its stream's, so it runs whole";
        if (node->event && node->event != object_id_of(node->is.eventWait.event))
            return "its graph has an event that the app destroyed, so it runs whole";
        if (plan->allocates && node->is.type == CU_GRAPH_NODE_TYPE_BATCH_MEM_OP)
            return "its graph both allocates and operates on values in memory, so it runs whole";
    }
    return NULL;
}

/* Makes what an opened run needs. */
static bool prepare(struct graph_run *run)
{
    struct executable *executable = run->executable;
    if (!executable->lanes)
        executable->lanes = lanes_new(&executable->plan);
    return executable->lanes && executable->end;
}

/* After a fault the driver refuses all work. Without us the app would learn of that later. */
static void run_opened(const struct graph_run *run)
{
    const struct executable *executable = run->executable;
    const struct plan *plan = &executable->plan;
    CUresult result = CUDA_SUCCESS;
    for (size_t i = 0; i < plan_count(plan); i++) {
        CUstream lane = lanes_enter(executable->lanes, plan, i, run->stream->handle);
        if (result == CUDA_SUCCESS)
            result = graph_run_node(run, i, lane);
        lanes_leave(executable->lanes, i, lane);
    }
    cuda_hold_user_objects(run->stream->handle);
    if (result != CUDA_SUCCESS && !clc_cuda_name_fault((int)result)) {
        recorder_fail(clc_cuda_status(result, "run a node of a graph on its own"));
        call_set_status(run->call, (int32_t)result);
    }
}

static void list_whole(const struct graph_run *run)
{
    const struct plan *plan = &run->executable->plan;
    const char *hidden =
        cuda_has_device_graphs() ? "kernels that may launch graphs themselves" : plan->hidden;
    if (hidden) {
        cuda_space()->strays++;
        recorder_note(CLC_NOTE_INCOMPLETE, "a graph has %s, whose work is not listed", hidden);
    }
    for (size_t i = 0; i < plan_count(plan); i++)
        graph_run_node(run, i, run->stream->handle);
}

/* The driver orders the runs of one executable, but it does not know of an opened one. */
static void follow_last_run(const struct graph_run *run)
{
    if (run->executable->end) {
        call_set_status(
            run->call, (int32_t)cu.cuStreamWaitEvent(run->stream->handle, run->executable->end, 0));
        cuda_note_hold_up();
    }
}

static void check_replacements(const struct plan *plan)
{
    for (size_t i = 0; recorder_settings()->replace && i < plan_count(plan); i++) {
        const struct node *node = plan_node(plan, i);
        if (is_kernel(node) && node->name)
            cuda_check_substituted(node->is.kernel.func, node->name, node->symbol,
                                   node->fingerprint);
    }
}

static void launch(struct graph_run *run)
{
    struct executable *executable = run->executable;
    struct api_call *call = run->call;
    bool saves = recorder_settings()->memory != CLC_MEMORY_NONE;
    if (saves && !executable->end)
        cu.cuEventCreate(&executable->end, CU_EVENT_DISABLE_TIMING);
    run->whole = !saves || !has_wanted_launch(run) || (run->reason = why_closed(run));
    if (!run->whole || executable->was_opened)
        follow_last_run(run);
    if (call->status != CUDA_SUCCESS)
        return;
    if (!run->whole && (!prepare(run) || (executable->plan.allocates && !graph_allocate(run)))) {
        run->reason = "the driver did not let capture open its graph";
        run->whole = true;
    }
    if (run->whole) {
        turn_begin_write(cuda_space());
        cuda_hook_transfer(call);
    }
    if (call->status == CUDA_SUCCESS) {
        executable->runs++;
        check_replacements(&executable->plan);
        executable->was_opened = !run->whole;
        (run->whole ? list_whole : run_opened)(run);
        if (executable->end)
            cu.cuEventRecord(executable->end, run->stream->handle);
    }
    if (run->whole)
        turn_end_write(cuda_space());
}

void cuda_hook_launch_graph(struct api_call *call)
{
    struct graph_run run = {call, object_find(as_pointer(call->slots[0]), OBJECT_EXECUTABLE),
                            .stream = cuda_stream_of(call, as_pointer(call->slots[1]))};
    CUcontext popped;
    if (!run.executable || !run.stream ||
        cu.cuCtxPushCurrent_v2(run.stream->context->handle) != CUDA_SUCCESS) {
        cuda_hook_unlisted(call);
        return;
    }
    bool allocates = run.executable->source;
    pthread_mutex_lock(&run.executable->lock);
    if (allocates)
        graph_memory_lock();
    RELAXED(launch(&run));
    if (allocates)
        graph_memory_unlock(run.executable->was_opened ? &run : NULL);
    pthread_mutex_unlock(&run.executable->lock);
    cu.cuCtxPopCurrent_v2(&popped);
}
