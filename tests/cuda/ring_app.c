/* Launches that go on behind the app's back: cuda_ring_app SCENE. */
#include "tests/cuda/scene.h"

#include <signal.h>
#include <time.h>
#include <unistd.h>

enum {
    CHUNK = 64 << 10,
    LAUNCHES = 40
};

// clang-format off
static const char ring_ptx[] = PTX_START
    PTX_KERNEL("linger", ".param .u64 data, .param .u64 ns",
               ".reg .u64 now, end; .reg .pred early; ld.param.u64 end, [ns];\n"
               PTX_ITEM("data") "ld.global.f32 x, [p];\n"
               "mov.u64 now, %globaltimer; add.u64 end, end, now;\n"
               "WAIT: mov.u64 now, %globaltimer; setp.lt.u64 early, now, end; @early bra WAIT;\n"
               "add.f32 x, x, 1.0; st.global.f32 [p], x;")
    PTX_KERNEL("each_chunk", ".param .u64 data",
               "mul.wide.u32 at, i, 65536; cvt.rn.f32.u32 y, i; "
               PTX_ITEM("data") PTX_CHANGE("add.f32 x, x, y"))
    PTX_KERNEL("until_set", ".param .u64 flag",
               ".reg .pred unset; ld.param.u64 p, [flag];\n"
               "WAIT: ld.volatile.global.u32 size, [p]; setp.eq.u32 unset, size, 0; @unset bra WAIT;");
// clang-format on

static CUfunction kernel_named(const char *name)
{
    static CUmodule own;
    if (!own)
        CHECK(cuModuleLoadData(&own, ring_ptx));
    return function(own, name);
}

static void linger(uint64_t milliseconds)
{
    launch(kernel_named("linger"), (void *[]){&data, &(uint64_t){milliseconds * 1000000}});
}

/* Four launches. A kernel's first ones wait, so that their memory can be searched for pointers. */
static void warm_up(void)
{
    for (int i = 0; i < 2; i++) {
        linger(0);
        launch(scale, scale_arguments);
    }
    CHECK(cuCtxSynchronize());
}

static void many(void)
{
    for (int i = 0; i < LAUNCHES; i++)
        linger(0);
}

static void slow(void)
{
    warm_up();
    time_t start = time(NULL);
    linger(2100);
    for (int i = 0; i < 3; i++)
        launch(scale, scale_arguments);
    printf("%s\n", time(NULL) < start + 2 ? "the app is ahead" : "the app had to wait");
    read_back(data);
}

/* Each launch changes more than the ring holds. */
static void wide(void)
{
    enum {
        CHUNKS = 1088
    };
    CHECK(cuMemAlloc_v2(&data, (size_t)CHUNKS * CHUNK));
    CHECK(cuMemsetD8_v2(data, 0, (size_t)CHUNKS * CHUNK));
    for (int i = 0; i < 3; i++)
        CHECK(cuLaunchKernel(kernel_named("each_chunk"), CHUNKS / 64, 1, 1, 64, 1, 1, 0, stream,
                             (void *[]){&data}, NULL));
    read_back(data + (size_t)(CHUNKS - 1) * CHUNK);
}

/* An array of more than one copy holds, whose rows and slices fit no chunk. Each row starts with
 * its number. The launch lingers for as long as the texture's handle says. */
static void voluminous(void)
{
    const CUDA_ARRAY3D_DESCRIPTOR layout = {4099, 700, 6, CU_AD_FORMAT_FLOAT, .NumChannels = 1};
    float *items = calloc(layout.Width * layout.Height * layout.Depth, sizeof *items);
    CUarray array;
    CUtexObject texture;
    for (size_t row = 0; row < layout.Height * layout.Depth; row++)
        items[row * layout.Width] = (float)row;
    CHECK(cuArray3DCreate_v2(&array, &layout));
    CHECK(cuMemcpy3D_v2(&(CUDA_MEMCPY3D){.srcMemoryType = CU_MEMORYTYPE_UNIFIED,
                                         .srcDevice = (uintptr_t)items,
                                         .srcPitch = layout.Width * sizeof *items,
                                         .srcHeight = layout.Height,
                                         .dstMemoryType = CU_MEMORYTYPE_ARRAY,
                                         .dstArray = array,
                                         .WidthInBytes = layout.Width * sizeof *items,
                                         .Height = layout.Height,
                                         .Depth = layout.Depth}));
    free(items);
    CHECK(cuTexObjectCreate(&texture,
                            &(CUDA_RESOURCE_DESC){CU_RESOURCE_TYPE_ARRAY, .res.array = {array}},
                            &(CUDA_TEXTURE_DESC){.flags = 0}, NULL));
    launch(kernel_named("linger"), (void *[]){&data, &texture});
    CHECK(cuCtxSynchronize());
}

static void small(void)
{
    for (int i = 0; i < 12; i++)
        launch(scale, scale_arguments);
    CHECK(cuCtxSynchronize());
}

static void roomy(void)
{
    CHECK(cuMemAlloc_v2(&data, (size_t)16 * CHUNK));
    small();
}

/* More allocations than one sweep takes, whose sizes are no whole words. */
static void scattered(void)
{
    CUdeviceptr each[40], table;
    for (size_t i = 0; i < CLC_COUNT(each); i++) {
        CHECK(cuMemAlloc_v2(&each[i], SIZE + i * 4099));
        CHECK(cuMemsetD8_v2(each[i], (uint8_t)i, SIZE + i * 4099));
    }
    CHECK(cuMemAlloc_v2(&table, sizeof each));
    for (size_t i = 0; i < 3; i++) {
        CUdeviceptr first = each[0];
        each[0] = each[15 + 12 * i];
        each[15 + 12 * i] = first;
        CHECK(cuMemcpyHtoDAsync_v2(table, each, sizeof each, stream));
        launch(function(module, "follow"), (void *[]){&table});
    }
    read_back(each[0]);
}

/* Copies and fills come between launches, and put back bytes that were there before. */
static void between(void)
{
    warm_up();
    CUdeviceptr copy = new_ramp();
    for (int i = 0; i < 3; i++) {
        CHECK(cuMemcpyDtoDAsync_v2(data, copy, SIZE, stream));
        launch(scale, scale_arguments);
        CHECK(cuMemsetD8Async(data, 0, SIZE / 2, stream));
        linger(0);
    }
    read_back(data);
}

/* Nothing of the app's orders the three, so it prints no result. */
static void race(void)
{
    CUstream streams[2];
    warm_up();
    for (size_t i = 0; i < 2; i++)
        CHECK(cuStreamCreate(&streams[i], CU_STREAM_NON_BLOCKING));
    stream = streams[0];
    linger(500);
    stream = streams[1];
    launch(scale, scale_arguments);
    CHECK(cuMemsetD8Async(data, 0, SIZE, streams[0]));
    CHECK(cuCtxSynchronize());
}

/* A kernel waits for a later copy. The test driver runs one thing at a time, so it cannot. */
static void handshake(void)
{
    CUstream other;
    CHECK(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
    CHECK(cuStreamCreate(&other, CU_STREAM_NON_BLOCKING));
    CHECK(cuMemsetD8Async(data, 0, SIZE, stream));
    CHECK(cuStreamSynchronize(stream));
    launch(kernel_named("until_set"), (void *[]){&data});
    CHECK(cuMemcpyHtoDAsync_v2(data, &factor, sizeof factor, other));
    CHECK(cuCtxSynchronize());
    read_back(data);
}

/* The app takes all of the device's memory before its first launch. */
static void full(void)
{
    size_t left;
    CUdeviceptr taken;
    CHECK(cuDeviceTotalMem_v2(&left, 0));
    for (size_t size = left / 2; size >= 4096; size /= 2)
        while (size < left && cuMemAlloc_v2(&taken, size) == CUDA_SUCCESS)
            left -= size;
    while (cuMemAlloc_v2(&taken, 512) == CUDA_SUCCESS)
        continue;
    for (int i = 0; i < 3; i++)
        scale_and_read();
}

static void freed(void)
{
    warm_up();
    linger(100);
    CHECK(cuMemFree_v2(data));
}

static void killed(void)
{
    many();
    CHECK(cuStreamSynchronize(stream));
    raise(SIGKILL);
}

static void die(void *unused)
{
    (void)unused;
    raise(SIGKILL);
}

static void called_back(void)
{
    many();
    CHECK(cuLaunchHostFunc(stream, die, NULL));
    pause();
}

static void leaves(void)
{
    many();
    exit(0);
}

static void faults(void)
{
    many();
    struct {
        CUdeviceptr reached, wild;
    } view = {data, 8};
    launch(function(module, "through"), (void *[]){&view});
    cuLaunchKernel(scale, SHAPE, 0, stream, scale_arguments, NULL);
    if (cuCtxSynchronize() != CUDA_SUCCESS)
        raise(SIGKILL);
}

/* The app runs ahead of the third, which uses only `last`. */
static void pass_thrice(CUdeviceptr unused, CUdeviceptr last)
{
    warm_up();
    for (int i = 0; i < 3; i++) {
        linger(i == 2 ? 200 : 0);
        launch(function(module, "through"),
               (void *[]){(CUdeviceptr[]){unused, i == 2 ? last : data}});
    }
}

static void faults_early(void)
{
    pass_thrice(data, 8);
    for (int i = 0; i < LAUNCHES; i++)
        cuLaunchKernel(scale, SHAPE, 0, stream, scale_arguments, NULL);
    printf("%u\n", cuCtxSynchronize());
}

static void revokes(void)
{
    const size_t size = 2 << 20;
    CUmemAccessDesc access = {{CU_MEM_LOCATION_TYPE_DEVICE, 0}, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    CUmemGenericAllocationHandle physical;
    CUdeviceptr unused;
    CHECK(cuMemAddressReserve(&unused, size, 0, 0, 0));
    CHECK(cuMemCreate(
        &physical, size,
        &(CUmemAllocationProp){CU_MEM_ALLOCATION_TYPE_PINNED, .location = access.location}, 0));
    CHECK(cuMemMap(unused, size, 0, physical, 0));
    CHECK(cuMemSetAccess(unused, size, &access, 1));
    pass_thrice(unused, data);
    access.flags = CU_MEM_ACCESS_FLAGS_PROT_NONE;
    CHECK(cuMemSetAccess(unused, size, &access, 1));
    read_back(data);
}

static void reloads(void)
{
    for (int i = 0; i < LAUNCHES; i++) {
        CHECK(cuModuleLoadData(&module, plain_ptx));
        launch(function(module, SCALE), scale_arguments);
        CHECK(cuCtxSynchronize());
        CHECK(cuModuleUnload(module));
    }
}

static void hangs(void)
{
    many();
    linger(3600000);
    sleep(1);
    raise(SIGKILL);
}

int main(int argc, char **argv)
{
    static const struct scene scenes[] = {
        SCENE(slow),    SCENE(wide),      SCENE(roomy),   SCENE(faults_early), SCENE(revokes),
        SCENE(reloads), SCENE(scattered), SCENE(between), SCENE(race),         SCENE(handshake),
        SCENE(freed),   SCENE(full),      SCENE(killed),  SCENE(called_back),  SCENE(leaves),
        SCENE(faults),  SCENE(hangs),     SCENE(small),   SCENE(voluminous)};
    return play(argc, argv, scenes, CLC_COUNT(scenes));
}
