/* usage: cuda_graph_app SCENE [NUMBER]
 * Scenes with graphs, for a GPU and for the test driver. Each prints what it got back, which NUMBER
 * (default 2) changes. */
#include "include/clcapture/markers.h"
#include "tests/cuda/scene.h"

#include <pthread.h>
#include <semaphore.h>
#include <time.h>

#define NEEDS(...) (CUgraphNode[]){__VA_ARGS__}, CLC_COUNT(((CUgraphNode[]){__VA_ARGS__}))
#define NO_NEEDS NULL, 0

static CUgraph new_graph(void)
{
    CUgraph graph;
    CHECK(cuGraphCreate(&graph, 0));
    return graph;
}

static CUgraphNode add(CUgraph graph, const CUgraphNode *needs, size_t count, CUgraphNodeParams *is)
{
    CUgraphNode node;
    CHECK(cuGraphAddNode_v2(&node, graph, needs, NULL, count, is));
    return node;
}

#define NODE(kind, ...) (&(CUgraphNodeParams){CU_GRAPH_NODE_TYPE_##kind, __VA_ARGS__})
#define KERNEL(f, ...) NODE(KERNEL, .kernel = {f, SHAPE, .kernelParams = (void *[]){__VA_ARGS__}})
#define SCALING(array, by) KERNEL(scale, &(array), &(float){by})
#define COPY(to, from)                                                                             \
    NODE(MEMCPY,                                                                                   \
         .memcpy = {.copyCtx = context,                                                            \
                    .copyParams = {to, from, .WidthInBytes = SIZE, .Height = 1, .Depth = 1}})
#define DEVICE(side, address) .side##MemoryType = CU_MEMORYTYPE_DEVICE, .side##Device = (address)
#define HOST(side, address) .side##MemoryType = CU_MEMORYTYPE_HOST, .side##Host = (address)
#define FILL(array, bits) NODE(MEMSET, .memset = {array, 0, bits, sizeof(float), 16, 1, context})
#define ONE 0x3f800000
#define ASSIGN_DEFAULT 1

static CUgraphExec instantiate(CUgraph graph, unsigned long long flags)
{
    CUgraphExec executable;
    CHECK(cuGraphInstantiateWithFlags(&executable, graph, flags));
    return executable;
}

static void run(CUgraphExec executable)
{
    CHECK(cuGraphLaunch(executable, stream));
    CHECK(cuStreamSynchronize(stream));
}

static void run_and_read(CUgraphExec executable)
{
    run(executable);
    read_back(data);
}

static CUgraphExec end_capture(void)
{
    CUgraph graph;
    CHECK(cuStreamEndCapture(stream, &graph));
    CUgraphExec executable = instantiate(graph, 0);
    CHECK(cuGraphDestroy(graph));
    return executable;
}

/* The app learns its result only from the graph's own copy. */
static void captured(void)
{
    float *result;
    CHECK(cuMemAllocHost_v2((void **)&result, SIZE));
    CHECK(cuStreamCreate(&stream, 0));
    CHECK(cuStreamBeginCapture_v2(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    clcapture_label((void *)data, 0, "state", "float32", 1, (int64_t[]){ITEMS}, NULL);
    launch(scale, scale_arguments);
    clcapture_label((void *)data, 0, NULL, NULL, 0, NULL, NULL);
    CHECK(cuMemsetD32Async(data, ONE, 16, stream));
    launch(scale, (void *[]){&data, &(float){0.25F}});
    CHECK(cuMemcpyDtoHAsync_v2(result, data, SIZE, stream));
    CUgraphExec executable = end_capture();
    for (int i = 0; i < 3; i++) {
        run(executable);
        print_sum(result);
    }
    CHECK(cuGraphExecDestroy(executable));
}

static void fill_slowly(void *items)
{
    nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
    for (size_t i = 0; i < ITEMS; i++)
        ((float *)items)[i] += factor;
}

static void print_and_clear(void *items)
{
    print_sum(items);
    memset(items, 0, SIZE);
}

/* Two branches, one of them a child graph, between host functions that use pageable memory. */
static void built(void)
{
    static float in[ITEMS], out[ITEMS];
    CUdeviceptr other = new_ramp();
    CUgraph graph = new_graph(), child = new_graph();
    CUevent event;
    CHECK(cuEventCreate(&event, 0));
    add(child, NEEDS(add(child, NO_NEEDS, FILL(other, ONE))), SCALING(other, 3));
    CUgraphNode filled = add(graph, NO_NEEDS, NODE(HOST, .host = {fill_slowly, .userData = in}));
    CUgraphNode uploaded = add(graph, NEEDS(filled), COPY(DEVICE(dst, data), HOST(src, in)));
    CUgraphNode left = add(graph, NEEDS(uploaded), SCALING(data, 5));
    CUgraphNode right = add(graph, NEEDS(uploaded), NODE(GRAPH, .graph.graph = child));
    CUgraphNode sum =
        add(graph, NEEDS(left, right), KERNEL(function(module, "add"), &data, &other, &data));
    CUgraphNode read = add(graph, NEEDS(sum), COPY(HOST(dst, out), DEVICE(src, data)));
    CUgraphNode printed =
        add(graph, NEEDS(read), NODE(HOST, .host = {print_and_clear, .userData = out}));
    add(graph, NEEDS(printed), NODE(EVENT_RECORD, .eventRecord.event = event));
    CUgraphExec executable = instantiate(graph, 0);
    for (int i = 0; i < 2; i++) {
        CHECK(cuGraphLaunch(executable, stream));
        CHECK(cuEventSynchronize(event));
        puts("ran");
    }
}

/* One array of the host's is uploaded, and then gets two results in turn. */
static void in_place(void)
{
    CUgraph graph = new_graph();
    CUgraphNode last = add(graph, NO_NEEDS, COPY(DEVICE(dst, data), HOST(src, ramp)));
    for (int i = 0; i < 2; i++) {
        last = add(graph, NEEDS(last), SCALING(data, factor));
        last = add(graph, NEEDS(last), COPY(HOST(dst, ramp), DEVICE(src, data)));
    }
    run(instantiate(graph, 0));
    print_sum(ramp);
}

static CUgraph scaling_graph(float by)
{
    CUgraph graph = new_graph();
    add(graph, NO_NEEDS, SCALING(data, by));
    return graph;
}

static void updated(void)
{
    CUgraph graph = new_graph();
    CUgraphNode first = add(graph, NO_NEEDS, SCALING(data, factor));
    CUgraphNode fill = add(graph, NEEDS(first), FILL(data, 0));
    CUgraphNode child = add(graph, NEEDS(fill), NODE(GRAPH, .graph.graph = scaling_graph(3)));
    CUgraphExec executable = instantiate(graph, 0), twin = instantiate(graph, 0);
    add(graph, NEEDS(child), SCALING(data, 100));
    run_and_read(executable);
    CHECK(cuGraphExecKernelNodeSetParams_v2(executable, first, (void *)&SCALING(data, 5)->kernel));
    CHECK(cuGraphExecNodeSetParams(executable, fill, FILL(data, ONE)));
    CHECK(cuGraphExecChildGraphNodeSetParams(executable, child, scaling_graph(7)));
    run_and_read(executable);
    unsigned enabled = 1;
    CHECK(cuGraphNodeSetEnabled(executable, first, 0));
    CHECK(cuGraphNodeGetEnabled(executable, first, &enabled));
    CUgraphExecUpdateResultInfo info;
    CUresult refusal = cuGraphExecUpdate_v2(executable, scaling_graph(11), &info);
    printf("enabled %u, refused with %u and %u\n", enabled, refusal, info.result);
    CHECK(cuGraphUpload(executable, stream));
    run_and_read(executable);
    run_and_read(twin);
}

/* Its branches are made in either order, and their edges always in the same. */
static CUgraph diamond(CUdeviceptr other, float by, bool swapped, CUgraphNode *left)
{
    CUgraph graph = new_graph();
    CUgraphNode right = swapped ? add(graph, NO_NEEDS, SCALING(other, by + 1)) : NULL;
    *left = add(graph, NO_NEEDS, SCALING(data, by));
    right = swapped ? right : add(graph, NO_NEEDS, SCALING(other, by + 1));
    add(graph, NEEDS(*left, right), KERNEL(function(module, "add"), &data, &other, &data));
    return graph;
}

static void replaced(void)
{
    CUdeviceptr other = new_ramp();
    CUgraphNode left, unused;
    CUgraphExec executable = instantiate(diamond(other, factor, false, &left), 0);
    CUgraph newer = diamond(other, 5, true, &unused);
    CHECK(cuGraphNodeSetEnabled(executable, left, 0));
    CHECK(cuGraphExecUpdate_v2(executable, newer, &(CUgraphExecUpdateResultInfo){0}));
    CHECK(cuGraphDestroy(newer));
    run_and_read(executable);
    CHECK(cuGraphNodeSetEnabled(executable, left, 1));
    run_and_read(executable);
}

static void count_call(void *count)
{
    ++*(int *)count;
}

/* One allocation ends inside the graph. The other outlives each run, until the next frees it. */
static void allocating(void)
{
    CUgraph graph = new_graph();
    CUgraphNodeParams *memory =
        NODE(MEM_ALLOC, .alloc = {.poolProps = {.allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
                                                .location.type = CU_MEM_LOCATION_TYPE_DEVICE},
                                  .bytesize = SIZE});
    int calls = 0;
    CUgraphNode last = add(graph, NO_NEEDS, memory);
    CUdeviceptr brief = memory->alloc.dptr;
    last = add(graph, NEEDS(last), COPY(DEVICE(dst, brief), DEVICE(src, data)));
    last = add(graph, NEEDS(last), FILL(brief, ONE));
    last = add(graph, NEEDS(last), SCALING(brief, factor));
    last = add(graph, NEEDS(last), memory);
    CUdeviceptr kept = memory->alloc.dptr;
    last = add(graph, NEEDS(last), KERNEL(function(module, "add"), &brief, &data, &kept));
    last = add(graph, NEEDS(last), NODE(MEM_FREE, .free.dptr = brief));
    add(graph, NEEDS(last), NODE(HOST, .host = {count_call, .userData = &calls}));
    CUgraphExec executable = instantiate(graph, CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH);
    CHECK(cuGraphDestroy(graph));
    for (int i = 0; i < 3; i++) {
        CHECK(cuGraphLaunch(executable, stream));
        launch(function(module, "add"), (void *[]){&kept, &data, &data});
    }
    CHECK(cuMemFreeAsync(kept, stream));
    CHECK(cuStreamSynchronize(stream));
    CHECK(cuGraphExecDestroy(executable));
    printf("%d calls\n", calls);
    read_back(data);
}

/* Every other kind of node, each changed by its own function after the first run. */
static void retargeted(void)
{
    CUdeviceptr other = new_ramp(), third = new_ramp();
    CUevent events[4];
    int calls[2] = {0};
    for (size_t i = 0; i < CLC_COUNT(events); i++)
        CHECK(cuEventCreate(&events[i], 0));
    CUstreamBatchMemOpParams write = {
        .writeValue = {CU_STREAM_MEM_OP_WRITE_VALUE_32, data + SIZE / 2, .value = ONE}};
    CUgraphNodeParams *batch = NODE(BATCH_MEM_OP, .memOp = {context, 1, &write, 0});
    CUgraph graph = new_graph();
    CUgraphNode wait = add(graph, NO_NEEDS, NODE(WAIT_EVENT, .eventWait.event = events[0]));
    CUgraphNode copy = add(graph, NEEDS(wait), COPY(DEVICE(dst, data), DEVICE(src, other)));
    CUgraphNode fill = add(graph, NEEDS(copy), FILL(data, 0));
    CUgraphNode value = add(graph, NEEDS(fill), batch);
    CUgraphNode host = add(graph, NEEDS(add(graph, NEEDS(value), SCALING(data, factor))),
                           NODE(HOST, .host = {count_call, .userData = &calls[0]}));
    CUgraphNode record =
        add(graph, NEEDS(host), NODE(EVENT_RECORD, .eventRecord.event = events[1]));
    CUgraphExec executable = instantiate(graph, 0);
    run_and_read(executable);

    write.writeValue.value = 0;
    CHECK(cuGraphExecEventWaitNodeSetEvent(executable, wait, events[2]));
    CHECK(cuGraphExecMemcpyNodeSetParams(
        executable, copy, &COPY(DEVICE(dst, data), DEVICE(src, third))->memcpy.copyParams,
        context));
    CHECK(cuGraphExecMemsetNodeSetParams(executable, fill, (void *)&FILL(data, ONE)->memset,
                                         context));
    CHECK(cuGraphExecBatchMemOpNodeSetParams(executable, value, (void *)&batch->memOp));
    CHECK(cuGraphExecHostNodeSetParams(executable, host,
                                       &(CUDA_HOST_NODE_PARAMS){count_call, &calls[1]}));
    CHECK(cuGraphExecEventRecordNodeSetEvent(executable, record, events[3]));
    write.writeValue.value = ONE + ONE / 8;
    CUstream side;
    CHECK(cuStreamCreate(&side, CU_STREAM_NON_BLOCKING));
    CHECK(cuLaunchHostFunc(side, fill_slowly, ramp));
    CHECK(cuLaunchKernel(scale, SHAPE, 0, side, (void *[]){&third, &(float){3}}, NULL));
    CHECK(cuEventRecord(events[2], side));
    CHECK(cuGraphLaunch(executable, stream));
    CHECK(cuEventSynchronize(events[3]));
    printf("%d and %d calls\n", calls[0], calls[1]);
    read_back(data);
}

static void clustered(void)
{
    CUmodule own;
    CUgraph graph = new_graph();
    CHECK(cuModuleLoadData(&own, cluster_ptx));
    CUgraphNode node = add(graph, NO_NEEDS, KERNEL(function(own, "clustered"), &data));
    CHECK(cuGraphKernelNodeSetAttribute(node, CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION,
                                        &(CUlaunchAttributeValue){.clusterDim = {2, 1, 1}}));
    run_and_read(instantiate(graph, 0));
}

static void conditional(void)
{
    CUgraph graph = new_graph();
    CUgraphNodeParams *is = NODE(
        CONDITIONAL, .conditional = {.type = CU_GRAPH_COND_TYPE_IF, .size = 1, .ctx = context});
    CHECK(
        cuGraphConditionalHandleCreate(&is->conditional.handle, graph, context, 1, ASSIGN_DEFAULT));
    add(graph, NEEDS(add(graph, NO_NEEDS, SCALING(data, 3))), is);
    add(is->conditional.phGraph_out[0], NO_NEEDS, SCALING(data, factor));
    run_and_read(instantiate(graph, 0));
    scale_and_read();
}

static void for_device(void)
{
    CUgraphExec executable =
        instantiate(scaling_graph(factor), CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH);
    run_and_read(executable);
    CHECK(cuGraphExecDestroy(executable));
    run_and_read(instantiate(scaling_graph(3), 0));
}

static void in_place_whole(void)
{
    instantiate(scaling_graph(1), CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH);
    in_place();
}

static sem_t go_on, destroyed;

static void await_app(void *unused)
{
    (void)unused;
    sem_wait(&go_on);
}

static void note_destruction(void *unused)
{
    (void)unused;
    sem_post(&destroyed);
}

/* The app lets go of a graph that is still running. */
static void owning(void)
{
    CUgraph graph = new_graph();
    CUuserObject object;
    sem_init(&go_on, 0, 0);
    sem_init(&destroyed, 0, 0);
    add(graph, NEEDS(add(graph, NO_NEEDS, SCALING(data, factor))),
        NODE(HOST, .host.fn = await_app));
    CHECK(cuUserObjectCreate(&object, &go_on, note_destruction, 1,
                             CU_USER_OBJECT_NO_DESTRUCTOR_SYNC));
    CHECK(cuGraphRetainUserObject(graph, object, 1, CU_GRAPH_USER_OBJECT_MOVE));
    CUgraphExec executable = instantiate(graph, 0);
    CHECK(cuGraphDestroy(graph));
    CHECK(cuGraphLaunch(executable, stream));
    CHECK(cuGraphExecDestroy(executable));
    nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
    printf("destroyed early: %s\n", sem_trywait(&destroyed) ? "no" : "yes");
    fflush(stdout);
    sem_post(&go_on);
    CHECK(cuStreamSynchronize(stream));
    read_back(data);
    sem_wait(&destroyed);
}

static void *launch_beside(void *executable)
{
    CUstream own;
    CHECK(cuCtxSetCurrent(context));
    CHECK(cuStreamCreate(&own, CU_STREAM_NON_BLOCKING));
    for (int i = 0; i < 5; i++) {
        CHECK(cuLaunchKernel(scale, SHAPE, 0, own, scale_arguments, NULL));
        CHECK(cuGraphLaunch(executable, own));
    }
    return NULL;
}

/* Another thread makes the process's first launches inside a capture of the strictest mode. */
static void beside(void)
{
    static float copied[ITEMS];
    pthread_t thread;
    CUgraphNode left;
    CUgraph graph = diamond(new_ramp(), 3, false, &left);
    add(graph, NO_NEEDS, COPY(HOST(dst, copied), DEVICE(src, new_ramp())));
    CUgraphExec executable = instantiate(graph, 0);
    CHECK(cuStreamCreate(&stream, 0));
    CHECK(cuCtxSynchronize());
    CHECK(cuStreamBeginCapture_v2(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    launch(scale, scale_arguments);
    pthread_create(&thread, NULL, launch_beside, executable);
    pthread_join(thread, NULL);
    executable = end_capture();
    CHECK(cuCtxSynchronize());
    run_and_read(executable);
    print_sum(copied);
}

/* The middle kernel is given a wild pointer before the fifth run, and the app goes on. */
static void faulting(void)
{
    CUgraph graph = new_graph();
    CUdeviceptr table = new_ramp(), wild = 4096;
    CUgraphNode last = add(graph, NO_NEEDS, SCALING(data, 1));
    last = add(graph, NEEDS(last), KERNEL(function(module, "follow"), &table));
    add(graph, NEEDS(last), SCALING(data, 1));
    CUgraphExec executable = instantiate(graph, 0);
    for (int i = 1; i <= 5; i++) {
        CHECK(cuStreamSynchronize(stream));
        CHECK(cuMemcpyHtoD_v2(table, i < 5 ? &data : &wild, sizeof data));
        CHECK(cuCtxSynchronize());
        CHECK(cuGraphLaunch(executable, stream));
    }
    printf("the wait gives %u\n", cuStreamSynchronize(stream));
}

enum {
    ARRAYS = 6,
    RANDOM_NODES = 24
};

static unsigned seed;

static unsigned draw(unsigned below)
{
    return (unsigned)rand_r(&seed) / 16 % below;
}

static CUgraphNode add_random(CUgraph graph, const CUgraphNode *needs, size_t count, CUdeviceptr to,
                              CUdeviceptr from)
{
    CUgraph child;
    switch (draw(to == from ? 3 : 5)) {
    case 0:
        return add(graph, needs, count, SCALING(to, (float)draw(5) - 1.5F));
    case 1:
        return add(graph, needs, count, FILL(to, ONE + draw(1 << 24)));
    case 2:
        child = new_graph();
        add_random(child, NEEDS(add_random(child, NO_NEEDS, to, to)), to, from);
        return add(graph, needs, count, NODE(GRAPH, .graph.graph = child));
    case 3:
        return add(graph, needs, count, COPY(DEVICE(dst, to), DEVICE(src, from)));
    default:
        return add(graph, needs, count, KERNEL(function(module, "add"), &to, &from, &to));
    }
}

/* NUMBER is the seed. Each node follows the last that used its arrays, and nothing else. */
static void random_graph(void)
{
    CUdeviceptr arrays[ARRAYS];
    CUgraphNode users[ARRAYS] = {0}, nodes[RANDOM_NODES];
    CUgraph graph = new_graph();
    seed = (unsigned)factor;
    for (size_t i = 0; i < ARRAYS; i++)
        arrays[i] = new_ramp();
    CHECK(cuCtxSynchronize());
    for (size_t i = 0; i < RANDOM_NODES; i++) {
        unsigned to = draw(ARRAYS), from = draw(2) ? to : draw(ARRAYS);
        CUgraphNode needs[] = {users[to] ? users[to] : users[from], users[from]};
        size_t count = !needs[0] ? 0 : needs[1] && needs[1] != needs[0] ? 2 : 1;
        nodes[i] = users[to] = users[from] =
            add_random(graph, needs, count, arrays[to], arrays[from]);
    }
    CUgraphExec executable = instantiate(graph, 0);
    for (int i = 0; i < 3; i++) {
        CUgraphNode node = nodes[draw(RANDOM_NODES)];
        CUgraphNodeType type;
        CHECK(cuGraphLaunch(executable, stream));
        CHECK(cuGraphNodeGetType(node, &type));
        if (type != CU_GRAPH_NODE_TYPE_GRAPH)
            CHECK(cuGraphNodeSetEnabled(executable, node, 0));
    }
    CHECK(cuStreamSynchronize(stream));
    for (size_t i = 0; i < ARRAYS; i++)
        read_back(arrays[i]);
}

int main(int argc, char **argv)
{
    static const struct scene scenes[] = {
        SCENE(captured),     SCENE(retargeted), SCENE(built),         SCENE(updated),
        SCENE(replaced),     SCENE(allocating), SCENE(clustered),     SCENE(conditional),
        SCENE(for_device),   SCENE(owning),     SCENE(beside),        SCENE(faulting),
        SCENE(random_graph), SCENE(in_place),   SCENE(in_place_whole)};
    return play(argc, argv, scenes, CLC_COUNT(scenes));
}
