// usage: launches CASE [NUMBER]
// One small program for each way to launch a kernel. NUMBER changes its result.
#include <cooperative_groups.h>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cuda.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <nvtx3/nvToolsExt.h>
#include <thread>
#include <vector>

#define CHECK(call)                                                                                \
    if (int error = (call))                                                                        \
    printf("line %d: error %d\n", __LINE__, error), exit(1)

namespace groups = cooperative_groups;
constexpr int ITEMS = 256;
static float number, *data;

static float *ramp(size_t count)
{
    std::vector<float> values(count);
    for (size_t i = 0; i < count; i++)
        values[i] = i * number;
    float *array;
    CHECK(cudaMalloc(&array, count * sizeof(float)));
    CHECK(cudaMemcpy(array, values.data(), count * sizeof(float), cudaMemcpyDefault));
    return array;
}

template <typename Function> static Function *from_driver(const char *name)
{
    void *function;
    CHECK(cudaGetDriverEntryPointByVersion(name, &function, 12040, cudaEnableDefault));
    return (Function *)function;
}
#define DRIVER(name) from_driver<decltype(name)>(#name)

__global__ void scale(float *x, float factor)
{
    x[blockIdx.x * blockDim.x + threadIdx.x] *= factor;
}

// Each block reads its neighbour's shared memory.
__global__ void rotate(float *x)
{
    __shared__ float own[32];
    auto cluster = groups::this_cluster();
    float *item = x + blockIdx.x * 32 + threadIdx.x;
    own[threadIdx.x] = *item;
    cluster.sync();
    *item = cluster.map_shared_rank(own, (cluster.block_rank() + 1) % cluster.num_blocks())[threadIdx.x];
    cluster.sync();
}

__global__ void __cluster_dims__(2) count_blocks(float *x)
{
    x[blockIdx.x * 32 + threadIdx.x] += groups::this_cluster().num_blocks();
}

static void clusters()
{
    cudaLaunchAttribute attribute = {cudaLaunchAttributeClusterDimension};
    attribute.val.clusterDim = {4, 1, 1};
    cudaLaunchConfig_t how = {8, 32, 0, 0, &attribute, 1};
    CHECK(cudaLaunchKernelEx(&how, rotate, data));
    count_blocks<<<8, 32>>>(data);
}

static void attributes()
{
    CHECK(cudaFuncSetAttribute(rotate, cudaFuncAttributeRequiredClusterWidth, 2));
    CHECK(cudaFuncSetAttribute(rotate, cudaFuncAttributeRequiredClusterHeight, 1));
    CHECK(cudaFuncSetAttribute(rotate, cudaFuncAttributeRequiredClusterDepth, 1));
    CHECK(cudaFuncSetAttribute(rotate, cudaFuncAttributePreferredSharedMemoryCarveout, 50));
    rotate<<<8, 32>>>(data);
}

__global__ void dependent_step(float *x)
{
    cudaTriggerProgrammaticLaunchCompletion();
    cudaGridDependencySynchronize();
    x[threadIdx.x] = x[threadIdx.x] * 2 + 1;
}

static void dependent()
{
    cudaLaunchAttribute attribute = {cudaLaunchAttributeProgrammaticStreamSerialization};
    attribute.val.programmaticStreamSerializationAllowed = 1;
    cudaLaunchConfig_t how = {1, ITEMS, 0, 0, &attribute, 1};
    CHECK(cudaStreamCreate(&how.stream));
    for (int i = 0; i < 3; i++)
        CHECK(cudaLaunchKernelEx(&how, dependent_step, data));
}

__global__ void reverse(float *x)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float other = x[ITEMS - 1 - i];
    groups::this_grid().sync();
    x[i] = other;
}

static void cooperative()
{
    void *arguments[] = {&data};
    CHECK(cudaLaunchCooperativeKernel(reverse, 8, 32, arguments));
}

__global__ void through_shared(float *x)
{
    extern __shared__ float room[];
    room[25000 - threadIdx.x] = x[threadIdx.x];
    __syncthreads();
    x[threadIdx.x] += room[25000 - (threadIdx.x ^ 1)];
}

static void shared()
{
    CHECK(cudaFuncSetAttribute(through_shared, cudaFuncAttributeMaxDynamicSharedMemorySize, 100004));
    through_shared<<<1, ITEMS, 100004>>>(data);
}

static void packed()
{
    struct {
        float *x, factor;
    } block = {data, 3};
    size_t size = 12;
    void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &block, CU_LAUNCH_PARAM_BUFFER_SIZE, &size,
                     CU_LAUNCH_PARAM_END};
    CUfunction function;
    CHECK(cudaGetFuncBySymbol(&function, (void *)scale));
    CHECK(DRIVER(cuLaunchKernel)(function, 1, 1, 1, ITEMS, 1, 1, 0, nullptr, nullptr, extra));
}

static void threads()
{
    std::vector<std::thread> all;
    for (int i = 0; i < 4; i++)
        all.emplace_back([i] {
            cudaStream_t stream = cudaStreamPerThread;
            if (i % 2)
                CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
            float *own = ramp(64);
            CHECK(cudaDeviceSynchronize());
            for (int step = 0; step < 3; step++)
                scale<<<1, 64, 0, stream>>>(own, 2);
            CHECK(cudaMemcpyAsync(data + 64 * i, own, 256, cudaMemcpyDefault, stream));
            CHECK(cudaStreamSynchronize(stream));
        });
    for (auto &thread : all)
        thread.join();
}

// It stores a tile of shared memory through the map.
__device__ void store_tile(const CUtensorMap *map, const float *x, int row)
{
    __shared__ alignas(128) float tile[ITEMS / 2];
    tile[threadIdx.x] = x[threadIdx.x] + 1;
    asm volatile("fence.proxy.async;");
    __syncthreads();
    if (threadIdx.x == 0)
        asm volatile("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];"
                     "cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::"l"(map),
                     "r"(0), "r"(row), "r"((unsigned)__cvta_generic_to_shared(tile))
                     : "memory");
}

__global__ void map_by_value(const __grid_constant__ CUtensorMap map, const float *x)
{
    store_tile(&map, x, 0);
}

__global__ void map_in_memory(const CUtensorMap *map, const float *x)
{
    store_tile(map, x, 8);
}

static void tensor_maps()
{
    CUtensorMap map, *stored;
    const cuuint64_t extent[] = {16, 16}, stride[] = {64};
    const cuuint32_t box[] = {16, 8}, steps[] = {1, 1};
    CHECK(DRIVER(cuTensorMapEncodeTiled)(&map, CU_TENSOR_MAP_DATA_TYPE_FLOAT32, 2, data, extent,
                                         stride, box, steps, {}, {}, {}, {}));
    CHECK(cudaMalloc(&stored, sizeof map));
    CHECK(cudaMemcpy(stored, &map, sizeof map, cudaMemcpyDefault));
    map_by_value<<<1, ITEMS / 2>>>(map, ramp(ITEMS));
    map_in_memory<<<1, ITEMS / 2>>>(stored, ramp(ITEMS));
}

__global__ void typed(const __half *a, __nv_bfloat16 *b, __nv_fp8_e4m3 *c, float4 *d, size_t count)
{
    b[threadIdx.x] = __nv_bfloat16(d[threadIdx.x].y + float(a[0]));
    c[threadIdx.x] = __nv_fp8_e4m3(d[threadIdx.x].x + count);
}

static void types()
{
    typed<<<1, 4>>>((__half *)ramp(4), (__nv_bfloat16 *)data, (__nv_fp8_e4m3 *)ramp(4),
                    (float4 *)ramp(16), 1);
}

__global__ void say(const float *x)
{
    printf("item %d is %.1f%s\n", threadIdx.x, x[threadIdx.x], threadIdx.x ? "" : " (the first)");
}

static void printing()
{
    say<<<1, 2>>>(data);
    scale<<<1, ITEMS>>>(data, 2);
    say<<<1, 3>>>(data);
}

static void ranges()
{
    scale<<<1, ITEMS>>>(data, 2);
    nvtxRangePushA("step");
    scale<<<1, ITEMS>>>(data, 3);
    nvtxRangePop();
}

__device__ __noinline__ float descend(float x, int depth)
{
    volatile float room[64];
    room[depth % 64] = x;
    return depth ? descend(x + 1, depth - 1) + room[depth % 64] : x;
}

__global__ void recurse(float *x, int depth)
{
    x[threadIdx.x] = descend(x[threadIdx.x], depth);
}

static void stack()
{
    CHECK(cudaDeviceSetLimit(cudaLimitStackSize, 8 << 10));
    recurse<<<1, 32>>>(data, 20);
}

__global__ void use_heap(float *x, size_t size)
{
    float *room = (float *)malloc(size);
    x[0] = room ? (room[7] = x[1]) : -1;
    free(room);
}

__global__ void keep(float **slot)
{
    *(*slot = (float *)malloc(4)) = 5;
}

__global__ void use_kept(float **slot, float *x)
{
    x[2] += **slot;
}

static void heap()
{
    CHECK(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 64 << 20));
    use_heap<<<1, 1>>>(data, 20 << 20);
}

static void kept_heap()
{
    float **slot = (float **)ramp(2);
    keep<<<1, 1>>>(slot);
    use_kept<<<1, 1>>>(slot, data);
}

#define CASE(name) {#name, name}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*run)();
    } cases[] = {CASE(clusters), CASE(attributes), CASE(dependent),   CASE(cooperative), CASE(shared),
                 CASE(packed),   CASE(threads),    CASE(tensor_maps), CASE(types),       CASE(printing),
                 CASE(ranges),   CASE(stack),      CASE(heap),        CASE(kept_heap)};
    number = argc > 2 ? atof(argv[2]) : 1;
    data = ramp(ITEMS);
    for (auto &each : cases)
        if (strcmp(each.name, argv[1]) == 0)
            each.run();
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    float result[ITEMS];
    double sum = 0;
    CHECK(cudaMemcpy(result, data, sizeof result, cudaMemcpyDefault));
    for (int i = 0; i < ITEMS; i++)
        sum += (i + 1.0) * result[i];
    printf("sum %.1f\n", sum);
}
