/* usage: cuda_memory_app SCENE [NUMBER]
 * Kinds of memory, and ways for a kernel to reach it, for a GPU and for the test driver. Each scene
 * prints the sum of what it got back, which NUMBER (default 2) changes. */
#include "tests/cuda/api.h"
#include "tests/cuda/kernels.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define SIZE (ITEMS * sizeof(float))
#define MIB ((size_t)1 << 20)
#define CHECK(call) check(call, #call)
#define LAUNCH(name, ...) launch(name, (void *[]){__VA_ARGS__})
#define WORD(value) (&(CUdeviceptr){value})
#define ADD_ONE PTX_CHANGE("add.f32 x, x, 1.0")
#define UNMASK(parameter)                                                                          \
    "ld.param.u64 p, [" parameter "]; and.b64 q, p, 1; neg.s64 q, q; xor.b64 p, p, q; "            \
    "add.u64 p, p, at; "
#define BYTE(at, shift) "ld.param.u8 q, [bytes+" #at "]; shl.b64 q, q, " #shift "; or.b64 p, p, q; "

// clang-format off
static const char pointers_ptx[] = PTX_START
    PTX_KERNEL("unaligned", ".param .align 1 .b8 bytes[12]",
               ".reg .u64 q; mov.u64 p, 0; " BYTE(3, 0) BYTE(4, 8) BYTE(5, 16) BYTE(6, 24)
               BYTE(7, 32) BYTE(8, 40) BYTE(9, 48) "add.u64 p, p, at; " ADD_ONE)
    PTX_KERNEL("backwards", ".param .u64 end",
               "ld.param.u64 p, [end]; sub.u64 p, p, at; sub.u64 p, p, 4; " ADD_ONE)
    PTX_KERNEL("batched", ".param .u64 table",
               PTX_ITEM("table") "add.u64 p, p, at; ld.global.u64 p, [p]; " ADD_ONE)
    PTX_KERNEL("chase", ".param .u64 first, .param .u64 distance, .param .u64 hops",
               ".reg .u64 q; .reg .pred more; ld.param.u64 p, [first]; ld.param.u64 q, [distance];\n"
               "add.u64 p, p, q; ld.param.u64 q, [hops];\n"
               "hop: ld.global.u64 p, [p]; sub.u64 q, q, 1; setp.ne.u64 more, q, 0; @more bra hop;\n"
               "add.u64 p, p, at; " ADD_ONE)
    PTX_KERNEL("store_pointer", ".param .u64 slot, .param .u64 address",
               "ld.param.u64 p, [slot]; ld.param.u64 at, [address]; st.global.u64 [p], at;")
    PTX_KERNEL("disguised", ".param .u64 source, .param .u64 target",
               ".reg .u64 q; " UNMASK("source") "ld.global.f32 y, [p]; " UNMASK("target")
               PTX_CHANGE("add.f32 x, x, y"))
    PTX_KERNEL("ncclDevKernel_AllReduce", ".param .align 8 .b8 work[16]", PTX_ITEM("work+8") ADD_ONE);
// clang-format on

static CUcontext contexts[2];
static CUmodule modules[2][2];
static CUdevice device;
static CUstream stream;
static float factor = 2, ramp[ITEMS];

static void check(CUresult result, const char *call)
{
    if (result == CUDA_SUCCESS)
        return;
    fprintf(stderr, "%s: error %u\n", call, result);
    exit(1);
}

static void use_device(CUdevice wanted)
{
    bool is_new = !contexts[device = wanted];
    if (is_new)
        CHECK(cuDevicePrimaryCtxRetain(&contexts[device], device));
    CHECK(cuCtxSetCurrent(contexts[device]));
    for (size_t i = 0; is_new && i < 2; i++)
        CHECK(cuModuleLoadData(&modules[device][i], i ? plain_ptx : pointers_ptx));
}

static void launch(const char *name, void **arguments)
{
    CUfunction kernel;
    if (cuModuleGetFunction(&kernel, modules[device][0], name) != CUDA_SUCCESS)
        CHECK(cuModuleGetFunction(&kernel, modules[device][1], name));
    CHECK(cuLaunchKernel(kernel, ITEMS / 64, 1, 1, 64, 1, 1, 0, stream, arguments, NULL));
}

static void scale(CUdeviceptr data)
{
    LAUNCH("_ZN4demo5scaleEPff", &data, &factor);
}

static CUdeviceptr zeros(size_t size)
{
    CUdeviceptr made;
    CHECK(cuMemAlloc_v2(&made, size));
    CHECK(cuMemsetD8_v2(made, 0, size));
    return made;
}

static CUdeviceptr new_ramp(size_t size)
{
    CUdeviceptr made = zeros(size);
    CHECK(cuMemcpyHtoD_v2(made, ramp, SIZE));
    return made;
}

static void put(CUdeviceptr slot, CUdeviceptr address)
{
    CHECK(cuMemcpyHtoD_v2(slot, &address, sizeof address));
}

static void print_sum(const float *items)
{
    double sum = 0;
    for (size_t i = 0; i < ITEMS; i++)
        sum += items[i];
    printf("sum %g\n", sum);
}

static void read_back(CUdeviceptr from)
{
    float items[ITEMS];
    CHECK(cuCtxSynchronize());
    CHECK(cuMemcpyDtoH_v2(items, from, SIZE));
    print_sum(items);
}

static void scale_and_read(CUdeviceptr data)
{
    scale(data);
    read_back(data);
}

static void unaligned(void)
{
    CUdeviceptr data = new_ramp(SIZE);
    unsigned char bytes[12] = {1, 2, 3};
    memcpy(bytes + 3, &data, sizeof data);
    LAUNCH("unaligned", bytes);
    scale_and_read(data);
}

/* The end of the first is the start of the second. */
static void ends(void)
{
    CUdeviceptr first = new_ramp(SIZE), second = new_ramp(SIZE);
    LAUNCH("backwards", WORD(first + SIZE));
    LAUNCH("backwards", WORD(second + SIZE));
    scale_and_read(first);
    read_back(second);
}

/* A table in the middle of a pool, with an allocation for each few entries. */
static void table(void)
{
    CUdeviceptr entries[ITEMS], pool = zeros(4 * MIB);
    for (size_t i = 0; i < ITEMS; i++)
        entries[i] = i % 32 ? entries[i - 1] + sizeof(float) : new_ramp(SIZE + 4);
    CHECK(cuMemcpyHtoD_v2(pool + 3 * MIB, entries, sizeof entries));
    LAUNCH("batched", WORD(pool + 3 * MIB));
    scale_and_read(entries[ITEMS - 32]);
}

/* Kernels write the links, and the last leads elsewhere each time. */
static void chain(void)
{
    CUdeviceptr pool = zeros(4 * MIB), node = zeros(64), data = 0;
    LAUNCH("store_pointer", WORD(pool + MIB), WORD(pool + 3 * MIB));
    LAUNCH("store_pointer", WORD(pool + 3 * MIB), WORD(node + 56));
    for (size_t i = 0; i < 4; i++) {
        LAUNCH("store_pointer", WORD(node + 56), WORD(data = new_ramp(SIZE + 4)));
        LAUNCH("chase", WORD(pool + MIB), WORD(0), WORD(3));
    }
    scale_and_read(data);
}

/* A kernel that has led to no pointer so far, and then does. */
static void late(void)
{
    CUdeviceptr pool = zeros(4 * MIB), data = new_ramp(SIZE + 4);
    for (size_t i = 0; i < 4; i++)
        scale(pool + MIB);
    put(pool + MIB + SIZE, data);
    scale(pool + MIB);
    scale_and_read(data);
}

/* Stale addresses of a whole pool lie behind the array: far from it, and then near it. */
static void junk(void)
{
    CUdeviceptr stale[4], pool = new_ramp(2 * MIB), huge;
    for (size_t i = 0; i < CLC_COUNT(stale); i++)
        stale[i] = zeros(2 * MIB) + 512;
    CHECK(cuMemcpyHtoD_v2(pool + (16 << 10), stale, sizeof stale));
    scale(pool + SIZE);
    CHECK(cuMemAlloc_v2(&huge, 1025 * MIB));
    put(pool + 2 * SIZE, huge + 512);
    scale(pool + SIZE);
    CHECK(cuMemFree_v2(huge));
    read_back(pool);
}

/* The last launch follows a pointer that lies too far from its argument. */
static void beyond(void)
{
    CUdeviceptr pool = zeros(4 * MIB), data = new_ramp(4 * MIB);
    put(pool + 2 * MIB, data);
    scale(data);
    LAUNCH("chase", WORD(pool + SIZE), WORD(2 * MIB - SIZE), WORD(1));
    scale_and_read(data);
}

/* No search finds a pointer whose bits are flipped. These lead to a small allocation close by. */
static void disguised(void)
{
    CUdeviceptr near = new_ramp(SIZE + 4), data = new_ramp(SIZE + 4);
    scale(near);
    LAUNCH("disguised", WORD(~near), &data);
    LAUNCH("disguised", &data, WORD(~near));
    scale_and_read(near);
}

static void registered(void)
{
    float *items = aligned_alloc(4096, 4096);
    memcpy(memset(items, 0, 4096), ramp, SIZE);
    CHECK(cuMemHostRegister_v2(items, 4096, CU_MEMHOSTREGISTER_DEVICEMAP));
    scale((uintptr_t)items);
    CHECK(cuCtxSynchronize());
    print_sum(items);
    CHECK(cuMemHostUnregister(items));
    free(items);
}

/* The app overwrites the first result before the end, and never makes a call to read either. */
static void in_place(float *items)
{
    for (size_t i = 0; i < 2; i++) {
        memcpy(items, ramp, SIZE);
        scale((uintptr_t)items);
        CHECK(cuCtxSynchronize());
        print_sum(items);
        factor = 2;
    }
}

static void pinned(void)
{
    void *items;
    CHECK(cuMemAllocHost_v2(&items, SIZE));
    in_place(items);
}

static void managed(void)
{
    CUdeviceptr items;
    CHECK(cuMemAllocManaged(&items, SIZE, CU_MEM_ATTACH_GLOBAL));
    in_place((float *)(uintptr_t)items);
}

static void copied_to_managed(void)
{
    CUdeviceptr items, data = new_ramp(SIZE + 4);
    CHECK(cuMemAllocManaged(&items, SIZE, CU_MEM_ATTACH_GLOBAL));
    scale(data);
    CHECK(cuMemcpyDtoD_v2(items, data, SIZE));
    CHECK(cuCtxSynchronize());
    print_sum((float *)(uintptr_t)items);
}

/* The host's memory leads to the device's. */
static void pinned_table(void)
{
    CUdeviceptr *slot, data = new_ramp(SIZE);
    CHECK(cuMemAllocHost_v2((void **)&slot, sizeof *slot));
    *slot = data;
    LAUNCH("chase", &slot, WORD(0), WORD(1));
    scale_and_read(data);
}

/* A GPU that cannot use memory from malloc() faults. */
static void from_malloc(void)
{
    int can = 0;
    float items[ITEMS];
    memcpy(items, ramp, SIZE);
    CHECK(cuDeviceGetAttribute(&can, CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS, device));
    scale((uintptr_t)items);
    printf("pageable %d, error %u\n", can, cuCtxSynchronize());
    print_sum(items);
}

static void own_pool(void)
{
    CUmemoryPool pool;
    CUdeviceptr data;
    CHECK(cuMemPoolCreate(&pool, &(CUmemPoolProps){.allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
                                                   .location = {CU_MEM_LOCATION_TYPE_DEVICE, 0}}));
    for (size_t i = 0; i < 2; i++) {
        CHECK(cuMemAllocFromPoolAsync(&data, SIZE, pool, NULL));
        CHECK(cuMemcpyHtoDAsync_v2(data, ramp, SIZE, NULL));
        scale_and_read(data);
        CHECK(cuMemFreeAsync(data, NULL));
    }
}

/* Every second row of the ramp goes up as a rectangle, and the others as a box. */
static void rows(void)
{
    const size_t row = SIZE / 8;
    CUdeviceptr data = zeros(SIZE);
    CHECK(cuMemcpy2D_v2(&(CUDA_MEMCPY2D){.srcMemoryType = CU_MEMORYTYPE_HOST,
                                         .srcHost = ramp,
                                         .srcPitch = 2 * row,
                                         .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                                         .dstDevice = data,
                                         .dstPitch = 2 * row,
                                         .WidthInBytes = row,
                                         .Height = 4}));
    CHECK(cuMemcpy3D_v2(&(CUDA_MEMCPY3D){.srcMemoryType = CU_MEMORYTYPE_HOST,
                                         .srcHost = ramp,
                                         .srcXInBytes = row,
                                         .srcPitch = 2 * row,
                                         .srcHeight = 2,
                                         .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                                         .dstDevice = data,
                                         .dstXInBytes = row,
                                         .dstPitch = 2 * row,
                                         .dstHeight = 2,
                                         .WidthInBytes = row,
                                         .Height = 2,
                                         .Depth = 2}));
    scale_and_read(data);
}

/* The halves go up swapped, in one call, and come back in one. */
static void batches(bool boxes)
{
    float *got;
    CUdeviceptr data = zeros(SIZE), host = (uintptr_t)ramp;
    CHECK(cuMemAllocHost_v2((void **)&got, SIZE));
    CHECK(cuStreamCreate(&stream, 0));
    for (size_t back = 0; back < 2; back++, host = (uintptr_t)got) {
        CUdeviceptr to[] = {back ? host : data, (back ? host : data) + SIZE / 2};
        CUdeviceptr from[] = {(back ? data : host) + SIZE / 2, back ? data : host};
        CUmemcpyAttributes how = {.srcAccessOrder = CU_MEMCPY_SRC_ACCESS_ORDER_STREAM};
        CUDA_MEMCPY3D_BATCH_OP copies[2];
        for (size_t i = 0; i < 2; i++)
            copies[i] = (CUDA_MEMCPY3D_BATCH_OP){
                .src = {CU_MEMCPY_OPERAND_TYPE_POINTER, {.ptr = {.ptr = from[i]}}},
                .dst = {CU_MEMCPY_OPERAND_TYPE_POINTER, {.ptr = {.ptr = to[i]}}},
                .extent = {SIZE / 8, 2, 2},
                .srcAccessOrder = how.srcAccessOrder};
        CHECK(boxes ? cuMemcpy3DBatchAsync_v2(2, copies, 0, stream)
                    : cuMemcpyBatchAsync_v2(to, from, (size_t[]){SIZE / 2, SIZE / 2}, 2, &how,
                                            &(size_t){0}, 1, stream));
        if (!back)
            scale(data);
    }
    CHECK(cuStreamSynchronize(stream));
    print_sum(got);
}

static void batch(void)
{
    batches(false);
}

static void batch_of_boxes(void)
{
    batches(true);
}

static void collective(void)
{
    CUdeviceptr own = new_ramp(SIZE + 4), gradients = new_ramp(SIZE + 4), work[2] = {1, gradients};
    scale(gradients);
    LAUNCH("ncclDevKernel_AllReduce", work);
    scale(gradients);
    scale_and_read(own);
}

/* Only a process that has not started CUDA may fork, so the child waits for the handle. */
static void shared(void)
{
    int ends[2], ending;
    CUipcMemHandle handle;
    CUdeviceptr data;
    CHECK(pipe(ends) != 0);
    if (fork() == 0) {
        CHECK(read(ends[0], &handle, sizeof handle) != sizeof handle);
        CHECK(cuInit(0));
        use_device(0);
        CHECK(cuIpcOpenMemHandle_v2(&data, handle, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS));
        scale_and_read(data);
        CHECK(cuIpcCloseMemHandle(data));
        exit(0);
    }
    CHECK(cuInit(0));
    use_device(0);
    scale(data = new_ramp(SIZE));
    CHECK(cuCtxSynchronize());
    CHECK(cuIpcGetMemHandle(&handle, data));
    CHECK(write(ends[1], &handle, sizeof handle) != sizeof handle || wait(&ending) < 0 || ending);
    scale_and_read(data);
}

static void aliased(void)
{
    const CUmemAllocationProp where = {CU_MEM_ALLOCATION_TYPE_PINNED,
                                       .location = {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
    const CUmemAccessDesc access = {where.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    CUmemGenericAllocationHandle physical;
    CUdeviceptr first;
    CHECK(cuMemAddressReserve(&first, 6 * MIB, 0, 0, 0));
    CHECK(cuMemCreate(&physical, 2 * MIB, &where, 0));
    for (size_t at = 0; at <= 4 * MIB; at += 4 * MIB) {
        CHECK(cuMemMap(first + at, 2 * MIB, 0, physical, 0));
        CHECK(cuMemSetAccess(first + at, 2 * MIB, &access, 1));
    }
    CHECK(cuMemcpyHtoD_v2(first, ramp, SIZE));
    LAUNCH("disguised", &first, WORD(first + 4 * MIB));
    scale_and_read(first);
}

/* An address of the other GPU's lies beside the second array, before there is access to it. */
static void two_gpus(void)
{
    CUdeviceptr first = new_ramp(SIZE + 8);
    scale(first);
    use_device(1);
    CUdeviceptr second = zeros(SIZE + 8);
    CHECK(cuMemcpyPeer(second, contexts[1], first, contexts[0], SIZE));
    put(second + SIZE, first);
    CHECK(cuStreamCreate(&stream, 0));
    scale(second);
    CHECK(cuCtxEnablePeerAccess(contexts[0], 0));
    LAUNCH("disguised", &second, &first);
    CHECK(cuCtxSynchronize());
    stream = NULL;
    use_device(0);
    scale_and_read(first);
}

#define SCENE(name)                                                                                \
    {                                                                                              \
#name, name                                                                                \
    }
static const struct {
    const char *name;
    void (*run)(void);
} scenes[] = {
    SCENE(unaligned),    SCENE(ends),           SCENE(table),      SCENE(chain),
    SCENE(late),         SCENE(junk),           SCENE(beyond),     SCENE(disguised),
    SCENE(registered),   SCENE(pinned),         SCENE(managed),    SCENE(copied_to_managed),
    SCENE(pinned_table), SCENE(from_malloc),    SCENE(own_pool),   SCENE(rows),
    SCENE(batch),        SCENE(batch_of_boxes), SCENE(collective), SCENE(shared),
    SCENE(aliased),      SCENE(two_gpus)};

int main(int argc, char **argv)
{
    size_t scene = 0;
    while (argc > 1 && scene < CLC_COUNT(scenes) && strcmp(scenes[scene].name, argv[1]) != 0)
        scene++;
    if (argc < 2 || scene == CLC_COUNT(scenes))
        return 2;
    if (argc > 2)
        factor = strtof(argv[2], NULL);
    for (size_t i = 0; i < ITEMS; i++)
        ramp[i] = (float)i;
    if (scenes[scene].run != shared) {
        CHECK(cuInit(0));
        use_device(0);
    }
    scenes[scene].run();
    return 0;
}
