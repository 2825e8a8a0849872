/* usage: cuda_app SCENE [FACTOR]
 * Scenes on CUDA's driver API, for a GPU and for the test driver. Each prints the sum of what it
 * got back, which FACTOR (default 2) changes. */
#include "tests/cuda/scene.h"

#include <pthread.h>
#include <semaphore.h>
#include <sys/wait.h>
#include <unistd.h>

/* Fills and copies between launches, and pointers into the middle of an allocation. */
static void plain(void)
{
    CUdeviceptr pair, upper, sum = new_ramp();
    CHECK(cuMemAlloc_v2(&pair, 2 * SIZE));
    upper = pair + SIZE;
    launch(scale, scale_arguments);
    CHECK(cuMemsetD8_v2(pair, 0, 2 * SIZE));
    CHECK(cuMemcpyDtoD_v2(upper, data, SIZE));
    launch(function(module, "add"), (void *[]){&data, &upper, &sum});
    CHECK(cuMemcpy(upper, (uintptr_t)ramp, SIZE));
    launch(function(module, "add"), (void *[]){&sum, &upper, &pair});
    read_back(pair);
    CHECK(cuMemFree_v2(pair));
}

/* As the runtime does it: a library, a CUkernel, and functions from cuGetProcAddress. */
static void looked_up(void)
{
    __typeof__(cuGetProcAddress_v2) *look_up;
    __typeof__(cuLaunchKernel) *launchers[2];
    CUresult (*unknown)(char *, int, CUdevice);
    CUlibrary library;
    CUkernel kernel;
    char id[32], *copy = strdup(plain_ptx);
    CHECK(cuGetProcAddress_v2("cuGetProcAddress", (void **)&look_up, 12040, 0, NULL));
    CHECK(look_up("cuLaunchKernel", (void **)&launchers[0], 12040, 0, NULL));
    CHECK(look_up("cuLaunchKernel", (void **)&launchers[1], 12040, 2, NULL));
    CHECK(look_up("cuDeviceGetPCIBusId", (void **)&unknown, 12040, 0, NULL));
    CHECK(unknown(id, sizeof id, 0));
    CHECK(cuDeviceGetPCIBusId(id, sizeof id, 0));
    CHECK(cuLibraryLoadData(&library, copy, NULL, NULL, 0, NULL, NULL, 0));
    explicit_bzero(copy, sizeof plain_ptx);
    free(copy);
    CHECK(cuLibraryGetKernel(&kernel, library, SCALE));
    for (size_t i = 0; i < 2; i++)
        CHECK(launchers[i]((CUfunction)kernel, SHAPE, 0, NULL, scale_arguments, NULL));
    read_back(data);
}

/* Arguments in one block, code from a file, and more shared memory than is allowed by default. */
static void packed(void)
{
    struct {
        CUdeviceptr data;
        float factor;
    } block = {data, factor};
    size_t size = sizeof data + sizeof factor;
    void *extra[] = {(void *)CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT, &block,
                     (void *)CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT, &size, NULL};
    FILE *file = fopen("kernels.ptx", "w");
    fputs(plain_ptx, file);
    fclose(file);
    CHECK(cuModuleLoad(&module, "kernels.ptx"));
    remove("kernels.ptx");
    scale = function(module, SCALE);
    CHECK(cuFuncSetAttribute(scale, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 60000));
    CHECK(cuLaunchKernel(scale, SHAPE, 60000, NULL, NULL, extra));
    read_back(data);
}

/* The app looks at its pinned memory only after a wait, and then uses it again. */
static void asynchronous(void)
{
    float *pinned;
    CHECK(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
    CHECK(cuMemAllocHost_v2((void **)&pinned, SIZE));
    memcpy(pinned, ramp, SIZE);
    CHECK(cuMemcpyHtoDAsync_v2(data, pinned, SIZE, stream));
    launch(scale, scale_arguments);
    CHECK(cuMemcpyDtoHAsync_v2(pinned, data, SIZE, stream));
    CHECK(cuStreamSynchronize(stream));
    print_sum(pinned);
    memset(pinned, 0, SIZE);
    CHECK(cuMemFreeHost(pinned));
}

static void *scale_often(void *memory)
{
    CUstream own;
    CHECK(cuCtxSetCurrent(context));
    CHECK(cuStreamCreate(&own, CU_STREAM_NON_BLOCKING));
    for (int i = 0; i < 5; i++)
        CHECK(cuLaunchKernel(scale, SHAPE, 0, own, (void *[]){memory, &factor}, NULL));
    CHECK(cuStreamSynchronize(own));
    CHECK(cuStreamDestroy_v2(own));
    return NULL;
}

/* Each thread has its own stream, and its own part of one allocation. */
static void threads(void)
{
    CUdeviceptr parts[4];
    pthread_t ids[4];
    CHECK(cuMemAlloc_v2(parts, 4 * SIZE));
    for (size_t i = 0; i < 4; i++)
        CHECK(cuMemcpyHtoD_v2(parts[i] = parts[0] + i * SIZE, ramp, SIZE));
    CHECK(cuCtxSynchronize());
    for (size_t i = 0; i < 4; i++)
        pthread_create(&ids[i], NULL, scale_often, &parts[i]);
    for (size_t i = 0; i < 4; i++)
        pthread_join(ids[i], NULL);
    read_back(parts[3]);
}

/* Pointers inside an argument, and inside memory. */
static void hidden(void)
{
    CUdeviceptr table, view[2] = {ITEMS, data};
    CHECK(cuMemAlloc_v2(&table, sizeof data));
    CHECK(cuMemcpyHtoD_v2(table, &data, sizeof data));
    launch(function(module, "through"), (void *[]){view});
    launch(function(module, "follow"), (void *[]){&table});
    scale_and_read();
}

static void refused(void)
{
    printf("%u\n", cuLaunchKernel(scale, 1, 1, 1, 4096, 1, 1, 0, NULL, scale_arguments, NULL));
    printf("%u\n", cuLaunchKernel(scale, SHAPE, 0, NULL, NULL, NULL));
    printf("%u\n", cuLaunchKernel(NULL, SHAPE, 0, NULL, scale_arguments, NULL));
    printf("%u\n", cuMemcpyDtoH_v2((float[2 *ITEMS]){0}, data, 2 * SIZE));
    printf("%u\n", cuModuleLoadData(&module, "no code"));
    scale_and_read();
}

static void faulty(void)
{
    CUdeviceptr table;
    CHECK(cuMemAlloc_v2(&table, sizeof table));
    CHECK(cuMemsetD8_v2(table, 0, sizeof table));
    launch(function(module, "follow"), (void *[]){&table});
    printf("%u\n", cuCtxSynchronize());
}

/* Clusters need compute capability 9. */
static void extended(void)
{
    CUlaunchAttribute attribute = {CU_LAUNCH_ATTRIBUTE_COOPERATIVE, {.cooperative = 1}};
    CUlaunchConfig how = {SHAPE, .attrs = &attribute, .numAttrs = 1};
    CHECK(cuLaunchKernelEx(&how, scale, scale_arguments, NULL));
    CHECK(cuLaunchCooperativeKernel(scale, SHAPE, 0, NULL, scale_arguments));
    attribute = (CUlaunchAttribute){CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION, {{1}}};
    CHECK(cuLaunchKernelEx(&how, scale, scale_arguments, NULL));
    attribute =
        (CUlaunchAttribute){CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION, {.clusterDim = {2, 1, 1}}};
    CHECK(cuModuleLoadData(&module, cluster_ptx));
    CHECK(cuLaunchKernelEx(&how, function(module, "clustered"), (void *[]){&data}, NULL));
    read_back(data);
}

/* The array spans two mappings, and then lies in the one that is left. */
static void mapped(void)
{
    const CUmemAllocationProp where = {CU_MEM_ALLOCATION_TYPE_PINNED,
                                       .location = {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
    const CUmemAccessDesc access = {where.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    CUmemGenericAllocationHandle physical;
    CUdeviceptr first;
    size_t granule;
    CHECK(cuMemGetAllocationGranularity(&granule, &where, CU_MEM_ALLOC_GRANULARITY_MINIMUM));
    CHECK(cuMemAddressReserve(&first, 2 * granule, 0, 0, 0));
    for (size_t i = 0; i < 2; i++) {
        CHECK(cuMemCreate(&physical, granule, &where, 0));
        CHECK(cuMemMap(first + i * granule, granule, 0, physical, 0));
        CHECK(cuMemSetAccess(first + i * granule, granule, &access, 1));
        CHECK(cuMemRelease(physical));
        CHECK(cuMemsetD8_v2(first + i * granule, 0, granule));
    }
    CHECK(cuMemcpyHtoD_v2(data = first + granule - SIZE / 2, ramp, SIZE));
    scale_and_read();
    CHECK(cuMemUnmap(first, granule));
    data = first + granule;
    scale_and_read();
}

static void scale_in_place(float *items)
{
    memcpy(items, ramp, SIZE);
    launch(scale, (void *[]){&items, &factor});
    CHECK(cuCtxSynchronize());
    print_sum(items);
}

static void managed(void)
{
    CHECK(cuMemAllocManaged(&data, SIZE, 1));
    scale_in_place((float *)(uintptr_t)data);
}

static void pinned(void)
{
    void *items;
    CHECK(cuMemAllocHost_v2(&items, SIZE));
    scale_in_place(items);
}

static void pitched(void)
{
    size_t pitch;
    CHECK(cuMemAllocPitch_v2(&data, &pitch, SIZE + 4, 3, sizeof(float)));
    CHECK(cuMemcpyHtoD_v2(data += 2 * pitch, ramp, SIZE));
    scale_and_read();
}

static void pooled(void)
{
    CHECK(cuMemAllocAsync(&data, SIZE, NULL));
    CHECK(cuMemcpyHtoD_v2(data, ramp, SIZE));
    scale_and_read();
}

static void variable(void)
{
    CUdeviceptr amount;
    size_t size;
    CHECK(cuModuleLoadData(&module, variable_ptx));
    launch(function(module, "offset"), (void *[]){&data});
    CHECK(cuModuleGetGlobal_v2(&amount, &size, module, "amount"));
    CHECK(cuMemcpyHtoD_v2(amount, &factor, size));
    launch(function(module, "count"), NULL);
    launch(function(module, "offset"), (void *[]){&data});
    read_back(data);
}

/* One kernel's name in two modules. */
static void namesakes(void)
{
    static char other[sizeof plain_ptx + 1];
    snprintf(other, sizeof other, "%s\n", plain_ptx);
    launch(scale, scale_arguments);
    CHECK(cuModuleLoadData(&module, other));
    launch(function(module, SCALE), scale_arguments);
    read_back(data);
}

static void printing(void)
{
    CHECK(cuModuleLoadData(&module, printing_ptx));
    launch(function(module, "say"), NULL);
    read_back(data);
}

static void rectangle(void)
{
    float items[ITEMS];
    launch(scale, scale_arguments);
    CHECK(cuMemcpy2D_v2(&(CUDA_MEMCPY2D){.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                                         .srcDevice = data,
                                         .srcPitch = SIZE / 2,
                                         .dstMemoryType = CU_MEMORYTYPE_HOST,
                                         .dstHost = items,
                                         .dstPitch = SIZE / 2,
                                         .WidthInBytes = SIZE / 2,
                                         .Height = 2}));
    print_sum(items);
}

static void wait_at_gate(void *gate)
{
    while (sem_wait(gate) != 0)
        continue;
}

/* The stream goes on only after the launch has returned. */
static void gated(void)
{
    sem_t gate;
    sem_init(&gate, 0, 0);
    CHECK(cuLaunchHostFunc(NULL, wait_at_gate, &gate));
    launch(scale, scale_arguments);
    sem_post(&gate);
    CHECK(cuCtxSynchronize());
    scale_and_read();
}

static void forked(void)
{
    launch(scale, scale_arguments);
    if (fork() == 0)
        _exit(cuCtxGetCurrent(&context) == CUDA_ERROR_UNKNOWN);
    wait(NULL);
    scale_and_read();
}

int main(int argc, char **argv)
{
    static const struct scene scenes[] = {
        SCENE(plain),     SCENE(looked_up), SCENE(packed),    SCENE(asynchronous), SCENE(threads),
        SCENE(hidden),    SCENE(refused),   SCENE(faulty),    SCENE(extended),     SCENE(managed),
        SCENE(pinned),    SCENE(pooled),    SCENE(pitched),   SCENE(mapped),       SCENE(variable),
        SCENE(namesakes), SCENE(printing),  SCENE(rectangle), SCENE(gated),        SCENE(forked)};
    return play(argc, argv, scenes, CLC_COUNT(scenes));
}
