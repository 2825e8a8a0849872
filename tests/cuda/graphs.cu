// usage: graphs meeting | dependent | shared | from_device | many RUNS
// Graphs that need a GPU: the test driver runs one kernel at a time, and has no device runtime.
#include <chrono>
#include <cstdio>
#include <string>

static cudaStream_t stream;
static int *data;

// Each waits until the other has begun.
__global__ void meet(volatile int *flags, int self)
{
    flags[self] = 1;
    while (!flags[1 - self])
        ;
}

__global__ void bump(int *items, int amount)
{
    cudaGridDependencySynchronize();
    items[threadIdx.x] += amount;
    cudaTriggerProgrammaticLaunchCompletion();
}

__global__ void through_shared(int *items, int last)
{
    extern __shared__ int room[];
    room[last] = 7;
    items[0] += ((volatile int *)room)[last];
}

__global__ void launch_graph(cudaGraphExec_t other)
{
    cudaGraphLaunch(other, cudaStreamGraphFireAndForget);
}

template <typename Work> static cudaGraphExec_t capture(Work work, unsigned flags = 0)
{
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    work();
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&executable, graph, flags);
    cudaGraphDestroy(graph);
    return executable;
}

static void meeting()
{
    cudaStream_t side;
    cudaEvent_t event;
    cudaStreamCreate(&side);
    cudaEventCreate(&event);
    cudaGraphLaunch(capture([&] {
                        bump<<<1, 1, 0, stream>>>(data + 2, 1);
                        cudaEventRecord(event, stream);
                        cudaStreamWaitEvent(side, event);
                        meet<<<1, 1, 0, stream>>>(data, 0);
                        meet<<<1, 1, 0, side>>>(data, 1);
                        cudaEventRecord(event, side);
                        cudaStreamWaitEvent(stream, event);
                        bump<<<1, 4, 0, stream>>>(data, 2);
                    }),
                    stream);
}

// Programmatic edges, and memory that the captured stream allocates.
static void dependent()
{
    cudaLaunchAttribute early = {cudaLaunchAttributeProgrammaticStreamSerialization};
    early.val.programmaticStreamSerializationAllowed = 1;
    cudaLaunchConfig_t how = {1, 4, 0, stream, &early, 1};
    cudaGraphExec_t executable = capture([&] {
        int *scratch;
        cudaMallocAsync(&scratch, 4096, stream);
        cudaMemcpyAsync(scratch, data, 4096, cudaMemcpyDefault, stream);
        cudaMemset2DAsync(scratch, 8, 1, 2, 2, stream);
        for (int i = 1; i <= 3; i++)
            cudaLaunchKernelEx(&how, bump, scratch, i);
        cudaMemcpy2DAsync(data, 8, scratch, 8, 8, 2, cudaMemcpyDefault, stream);
        cudaFreeAsync(scratch, stream);
    });
    cudaGraphLaunch(executable, stream);
    cudaGraphLaunch(executable, cudaStreamPerThread);
}

// The function's limit is lowered once the graph has been made.
static void shared()
{
    cudaFuncSetAttribute(through_shared, cudaFuncAttributeMaxDynamicSharedMemorySize, 100000);
    cudaGraphExec_t executable =
        capture([] { through_shared<<<1, 1, 100000, stream>>>(data, 24999); });
    cudaFuncSetAttribute(through_shared, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000);
    cudaGraphLaunch(executable, stream);
}

static void from_device()
{
    cudaGraphExec_t inner =
        capture([] { bump<<<1, 4, 0, stream>>>(data, 5); }, cudaGraphInstantiateFlagDeviceLaunch);
    cudaGraphUpload(inner, stream);
    cudaGraphLaunch(capture([=] { launch_graph<<<1, 1, 0, stream>>>(inner); }), stream);
}

// A benchmark: it tells the time of each kernel in a graph of 100.
static void many(int runs)
{
    cudaGraphExec_t executable = capture([] {
        for (int i = 0; i < 100; i++)
            bump<<<1, 4, 0, stream>>>(data, 1);
    });
    auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < runs; i++)
        cudaGraphLaunch(executable, stream);
    cudaStreamSynchronize(stream);
    std::chrono::duration<double, std::micro> took = std::chrono::steady_clock::now() - start;
    std::fprintf(stderr, "%.2f us for each kernel\n", took.count() / runs / 100);
}

int main(int, char **argv)
{
    int items[4];
    std::string scene = argv[1];
    cudaStreamCreate(&stream);
    cudaMalloc(&data, 4096);
    cudaMemset(data, 0, 4096);
    if (scene == "many")
        many(std::stoi(argv[2]));
    else
        (scene == "meeting"     ? meeting
         : scene == "dependent" ? dependent
         : scene == "shared"    ? shared
                                : from_device)();
    cudaMemcpy(items, data, sizeof items, cudaMemcpyDeviceToHost);
    std::printf("%d %d %d %d\n", items[0], items[1], items[2], items[3]);
    return cudaGetLastError();
}
