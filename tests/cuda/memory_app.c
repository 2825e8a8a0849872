/* usage: cuda_memory_app SCENE [NUMBER]
 * Kinds of memory, and ways for a kernel to reach it, for a GPU and for the test driver. Each scene
 * prints the sum of what it got back, which NUMBER (default 2) changes. */
#include "tests/cuda/scene.h"

#include <pthread.h>
#include <semaphore.h>
#include <sys/wait.h>
#include <unistd.h>

#define ALL_REDUCE "ncclDevKernel_AllReduce"
#define MIB ((size_t)1 << 20)
#define LAUNCH(name, ...) launch(kernel_named(name), (void *[]){__VA_ARGS__})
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
    PTX_KERNEL(ALL_REDUCE, ".param .align 8 .b8 work[64]", PTX_ITEM("work+8") ADD_ONE);
// clang-format on

static CUmodule pointers_module;

static CUfunction kernel_named(const char *name)
{
    if (!pointers_module)
        CHECK(cuModuleLoadData(&pointers_module, pointers_ptx));
    return function(pointers_module, name);
}

static void scale_at(CUdeviceptr array)
{
    launch(scale, (void *[]){&array, &factor});
}

static CUdeviceptr zeros(size_t size)
{
    CUdeviceptr made;
    CHECK(cuMemAlloc_v2(&made, size));
    CHECK(cuMemsetD8_v2(made, 0, size));
    return made;
}

static CUdeviceptr ramp_in(size_t size)
{
    CUdeviceptr made = zeros(size);
    CHECK(cuMemcpyHtoD_v2(made, ramp, SIZE));
    return made;
}

static void put(CUdeviceptr slot, CUdeviceptr address)
{
    CHECK(cuMemcpyHtoD_v2(slot, &address, sizeof address));
}

static void end_with(CUdeviceptr array)
{
    data = array;
    scale_and_read();
}

static void unaligned(void)
{
    CUdeviceptr array = ramp_in(SIZE);
    unsigned char bytes[12] = {1, 2, 3};
    memcpy(bytes + 3, &array, sizeof array);
    LAUNCH("unaligned", bytes);
    end_with(array);
}

/* The end of the first is the start of the second. */
static void ends(void)
{
    CUdeviceptr first = data, second = new_ramp();
    LAUNCH("backwards", WORD(first + SIZE));
    LAUNCH("backwards", WORD(second + SIZE));
    end_with(first);
    read_back(second);
}

/* A table in the middle of a pool, with an allocation for each few entries. */
static void table(void)
{
    CUdeviceptr entries[ITEMS], pool = zeros(4 * MIB);
    for (size_t i = 0; i < ITEMS; i++)
        entries[i] = i % 32 ? entries[i - 1] + sizeof(float) : ramp_in(SIZE + 4);
    CHECK(cuMemcpyHtoD_v2(pool + 3 * MIB, entries, sizeof entries));
    LAUNCH("batched", WORD(pool + 3 * MIB));
    end_with(entries[ITEMS - 32]);
}

/* More pointers lead back into the pool than a search follows. */
static void crowded(void)
{
    CUdeviceptr entries[ITEMS], pool = zeros(4 * MIB);
    for (size_t i = 0; i < ITEMS; i++)
        entries[i] = pool + i * (8 << 10);
    CHECK(cuMemcpyHtoD_v2(pool + 3 * MIB, entries, sizeof entries));
    LAUNCH("batched", WORD(pool + 3 * MIB));
    end_with(pool);
}

/* Kernels write the links, and the last leads elsewhere each time. */
static void chain(void)
{
    CUdeviceptr pool = zeros(4 * MIB), node = zeros(64), array = 0;
    LAUNCH("store_pointer", WORD(pool + MIB), WORD(pool + 3 * MIB));
    LAUNCH("store_pointer", WORD(pool + 3 * MIB), WORD(node + 56));
    for (size_t i = 0; i < 4; i++) {
        LAUNCH("store_pointer", WORD(node + 56), WORD(array = ramp_in(SIZE + 4)));
        LAUNCH("chase", WORD(pool + MIB), WORD(0), WORD(3));
    }
    end_with(array);
}

/* A kernel that has led to no pointer so far, and then does. */
static void late(void)
{
    /* A small array would adjoin the scene's own on a GPU, which the launch would gain too. */
    CUdeviceptr pool = zeros(4 * MIB), array = ramp_in(2 * MIB);
    for (size_t i = 0; i < 4; i++)
        scale_at(pool + MIB);
    put(pool + MIB + SIZE, array);
    scale_at(pool + MIB);
    end_with(array);
}

/* The same where the pointer comes from a kernel, a copy, and a long upload. */
static void written_late(void)
{
    CUdeviceptr pool = zeros(4 * MIB), array = ramp_in(2 * MIB), entries[64];
    for (size_t i = 0; i < 3; i++)
        scale_at(pool);
    for (size_t i = 1; i < 5; i++) {
        LAUNCH("store_pointer", WORD(pool + i * MIB / 2 + SIZE), WORD(array));
        scale_at(pool);
        scale_at(pool + i * MIB / 2);
    }
    CHECK(cuMemcpyDtoD_v2(pool + 3 * MIB + SIZE, pool + MIB + SIZE, sizeof array));
    scale_at(pool);
    scale_at(pool + 3 * MIB);
    for (size_t i = 0; i < CLC_COUNT(entries); i++)
        entries[i] = array;
    CHECK(cuMemcpyHtoD_v2(pool + MIB / 4, entries, sizeof entries));
    put(pool + MIB / 4, array);
    LAUNCH("disguised", WORD(pool), WORD(pool));
    LAUNCH("disguised", WORD(pool), WORD(pool));
    scale_at(pool);
    LAUNCH("disguised", WORD(pool + MIB / 4 + sizeof entries / 2), WORD(pool));
}

/* Stale addresses of a whole pool lie behind the array: far from it, and then near it. */
static void junk(void)
{
    CUdeviceptr stale[4], pool = ramp_in(2 * MIB), huge;
    for (size_t i = 0; i < CLC_COUNT(stale); i++)
        stale[i] = zeros(2 * MIB) + 512;
    CHECK(cuMemcpyHtoD_v2(pool + (16 << 10), stale, sizeof stale));
    scale_at(pool + SIZE);
    CHECK(cuMemAlloc_v2(&huge, 1025 * MIB));
    put(pool + 2 * SIZE, huge + 512);
    scale_at(pool + SIZE);
    CHECK(cuMemFree_v2(huge));
    read_back(pool);
}

/* The last launch follows a pointer that lies too far from its argument. */
static void beyond(void)
{
    CUdeviceptr pool = zeros(4 * MIB), array = ramp_in(4 * MIB);
    put(pool + 2 * MIB, array);
    scale_at(array);
    LAUNCH("chase", WORD(pool + SIZE), WORD(2 * MIB - SIZE), WORD(1));
    end_with(array);
}

/* No search finds a pointer whose bits are flipped. These lead to a small allocation close by. */
static void disguised(void)
{
    CUdeviceptr near = ramp_in(SIZE + 4), array = ramp_in(SIZE + 4);
    scale_at(near);
    LAUNCH("disguised", WORD(~near), &array);
    LAUNCH("disguised", &array, WORD(~near));
    end_with(near);
}

static void registered(void)
{
    float *items = aligned_alloc(4096, 4096);
    memcpy(memset(items, 0, 4096), ramp, SIZE);
    CHECK(cuMemHostRegister_v2(items, 4096, CU_MEMHOSTREGISTER_DEVICEMAP));
    scale_at((uintptr_t)items);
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
        scale_at((uintptr_t)items);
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
    CUdeviceptr items, array = ramp_in(SIZE + 4);
    CHECK(cuMemAllocManaged(&items, SIZE, CU_MEM_ATTACH_GLOBAL));
    scale_at(array);
    CHECK(cuMemcpyDtoD_v2(items, array, SIZE));
    CHECK(cuCtxSynchronize());
    print_sum((float *)(uintptr_t)items);
}

/* The host's memory leads to the device's. */
static void pinned_table(void)
{
    CUdeviceptr *slot, array = ramp_in(SIZE);
    CHECK(cuMemAllocHost_v2((void **)&slot, sizeof *slot));
    *slot = array;
    LAUNCH("chase", &slot, WORD(0), WORD(1));
    end_with(array);
}

/* A GPU that cannot use memory from malloc() faults. */
static void from_malloc(void)
{
    int can = 0;
    float items[ITEMS];
    memcpy(items, ramp, SIZE);
    CHECK(cuDeviceGetAttribute(&can, CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS, 0));
    scale_at((uintptr_t)items);
    printf("pageable %d, error %u\n", can, cuCtxSynchronize());
    print_sum(items);
}

static void own_pool(void)
{
    CUmemoryPool pool;
    CUdeviceptr array;
    CHECK(cuMemPoolCreate(&pool, &(CUmemPoolProps){.allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
                                                   .location = {CU_MEM_LOCATION_TYPE_DEVICE, 0}}));
    for (size_t i = 0; i < 2; i++) {
        CHECK(cuMemAllocFromPoolAsync(&array, SIZE, pool, NULL));
        CHECK(cuMemcpyHtoDAsync_v2(array, ramp, SIZE, NULL));
        end_with(array);
        CHECK(cuMemFreeAsync(array, NULL));
    }
}

/* Every second row of the ramp goes up as a rectangle, and the others as a box. */
static void rows(void)
{
    const size_t row = SIZE / 8;
    CUdeviceptr array = zeros(SIZE);
    CHECK(cuMemcpy2D_v2(&(CUDA_MEMCPY2D){.srcMemoryType = CU_MEMORYTYPE_HOST,
                                         .srcHost = ramp,
                                         .srcPitch = 2 * row,
                                         .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                                         .dstDevice = array,
                                         .dstPitch = 2 * row,
                                         .WidthInBytes = row,
                                         .Height = 4}));
    CHECK(cuMemcpy3D_v2(&(CUDA_MEMCPY3D){.srcMemoryType = CU_MEMORYTYPE_HOST,
                                         .srcHost = ramp,
                                         .srcXInBytes = row,
                                         .srcPitch = 2 * row,
                                         .srcHeight = 2,
                                         .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                                         .dstDevice = array,
                                         .dstXInBytes = row,
                                         .dstPitch = 2 * row,
                                         .dstHeight = 2,
                                         .WidthInBytes = row,
                                         .Height = 2,
                                         .Depth = 2}));
    end_with(array);
}

/* The halves go up swapped, in one call, and come back in one. */
static void batches(bool boxes)
{
    float *got;
    CUdeviceptr array = zeros(SIZE), host = (uintptr_t)ramp;
    CHECK(cuMemAllocHost_v2((void **)&got, SIZE));
    CHECK(cuStreamCreate(&stream, 0));
    for (size_t back = 0; back < 2; back++, host = (uintptr_t)got) {
        CUdeviceptr to[] = {back ? host : array, (back ? host : array) + SIZE / 2};
        CUdeviceptr from[] = {(back ? array : host) + SIZE / 2, back ? array : host};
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
            scale_at(array);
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

/* Like NCCL, it passes a block that is shorter than the parameter. */
static void collective(void)
{
    CUdeviceptr own = ramp_in(SIZE + 4), gradients = ramp_in(SIZE + 4), work[2] = {1, gradients};
    scale_at(gradients);
    void *extra[] = {(void *)CU_LAUNCH_PARAM_BUFFER_POINTER_AS_INT, work,
                     (void *)CU_LAUNCH_PARAM_BUFFER_SIZE_AS_INT, &(size_t){sizeof work}, NULL};
    CHECK(cuLaunchKernel(kernel_named(ALL_REDUCE), SHAPE, 0, NULL, NULL, extra));
    scale_at(gradients);
    end_with(own);
}

static void borrower(void)
{
    CUipcMemHandle handle;
    CHECK(fread(&handle, sizeof handle, 1, stdin) != 1);
    CHECK(cuIpcOpenMemHandle_v2(&data, handle, CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS));
    scale_and_read();
    CHECK(cuIpcCloseMemHandle(data));
}

static void lender(void)
{
    int ends[2], ending;
    CUipcMemHandle handle;
    scale_at(data);
    CHECK(cuCtxSynchronize());
    CHECK(cuIpcGetMemHandle(&handle, data));
    CHECK(pipe(ends) != 0 || write(ends[1], &handle, sizeof handle) != sizeof handle);
    if (fork() == 0) {
        dup2(ends[0], STDIN_FILENO);
        _exit(execl("/proc/self/exe", "cuda_memory_app", "borrower", NULL));
    }
    CHECK(wait(&ending) < 0 || ending);
    scale_and_read();
}

static void wait_for_partner(void *gate)
{
    while (sem_wait(gate) != 0)
        continue;
}

static void *be_partner(void *gate)
{
    CUstream own;
    CUdeviceptr work[8] = {1, data};
    CHECK(cuCtxSetCurrent(context));
    CHECK(cuStreamCreate(&own, CU_STREAM_NON_BLOCKING));
    usleep(50000);
    CHECK(cuLaunchKernel(kernel_named(ALL_REDUCE), SHAPE, 0, own, (void *[]){work}, NULL));
    sem_post(gate);
    return NULL;
}

/* A launch is behind work that ends only once another thread has launched its collective. */
static void partners(void)
{
    sem_t gate;
    pthread_t partner;
    CUdeviceptr own = ramp_in(2 * MIB);
    kernel_named(ALL_REDUCE);
    scale_at(own + SIZE);
    sem_init(&gate, 0, 0);
    CHECK(cuLaunchHostFunc(NULL, wait_for_partner, &gate));
    pthread_create(&partner, NULL, be_partner, &gate);
    scale_at(own + SIZE);
    pthread_join(partner, NULL);
    CHECK(cuCtxSynchronize());
}

static uint64_t random_below(uint64_t limit)
{
    return (uint64_t)random() % limit;
}

/* Chains of pointers through small allocations and pools, from the seed NUMBER. It prints whether
 * the first link of each lies where the search must find it. */
static void mazes(void)
{
    CUdeviceptr firsts[6];
    size_t sizes[CLC_COUNT(firsts)];
    srandom((unsigned)factor);
    for (size_t i = 0; i < CLC_COUNT(firsts); i++)
        firsts[i] = zeros(sizes[i] = i % 2 ? 2 * MIB : 8 * SIZE + 8 * random_below(MIB / 16));
    for (size_t round = 0; round < 12; round++) {
        size_t at = random_below(CLC_COUNT(firsts)), hops = 1 + random_below(3);
        size_t distance = 8 * random_below(round % 2 ? 512 : sizes[at] / 16);
        CUdeviceptr start = firsts[at] + 8 * random_below(sizes[at] / 16), link = start + distance;
        puts(distance < 4096 || sizes[at] <= MIB ? "near" : "far");
        for (size_t hop = 0; hop < hops; hop++) {
            at = (at + 1) % CLC_COUNT(firsts);
            CUdeviceptr next = firsts[at] + 8 * random_below((sizes[at] - SIZE) / 8);
            put(link, next);
            link = next;
        }
        CHECK(cuMemsetD8_v2(link, 0, SIZE));
        LAUNCH("chase", &start, &distance, &hops);
    }
    CHECK(cuCtxSynchronize());
}

static void set_access(CUdeviceptr address, CUmemAccess_flags flags)
{
    CHECK(cuMemSetAccess(address, 2 * MIB,
                         &(CUmemAccessDesc){{CU_MEM_LOCATION_TYPE_DEVICE, 0}, flags}, 1));
}

/* Maps one granule `count` times, with a gap between. */
static CUdeviceptr map_granule(size_t count)
{
    const CUmemAllocationProp where = {CU_MEM_ALLOCATION_TYPE_PINNED,
                                       .location = {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
    CUmemGenericAllocationHandle physical;
    CUdeviceptr first;
    CHECK(cuMemAddressReserve(&first, 4 * MIB * count, 0, 0, 0));
    CHECK(cuMemCreate(&physical, 2 * MIB, &where, 0));
    for (CUdeviceptr at = first; at < first + 4 * MIB * count; at += 4 * MIB) {
        CHECK(cuMemMap(at, 2 * MIB, 0, physical, 0));
        set_access(at, CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
    }
    return first;
}

static void aliased(void)
{
    CUdeviceptr first = map_granule(2);
    CHECK(cuMemcpyHtoD_v2(first, ramp, SIZE));
    LAUNCH("disguised", &first, WORD(first + 4 * MIB));
    end_with(first);
}

/* A stale address leads to memory that the device may not read for now. */
static void revoked(void)
{
    CUdeviceptr closed = map_granule(1), array = ramp_in(SIZE + 8);
    put(array + SIZE, closed);
    set_access(closed, CU_MEM_ACCESS_FLAGS_PROT_NONE);
    end_with(array);
    set_access(closed, CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
    CHECK(cuMemcpyHtoD_v2(closed, ramp, SIZE));
    end_with(closed);
}

/* An address of the other GPU's lies beside the second array, before there is access to it. */
static void two_gpus(void)
{
    CUcontext other;
    CUdeviceptr first = data;
    scale_at(first);
    CHECK(cuDevicePrimaryCtxRetain(&other, 1));
    CHECK(cuCtxPushCurrent_v2(other));
    CUdeviceptr second = zeros(SIZE + 8), spare = zeros(SIZE);
    CHECK(cuMemcpyPeer(second, other, first, context, SIZE));
    put(second + SIZE, first);
    CHECK(cuStreamCreate(&stream, 0));
    LAUNCH("disguised", &second, &spare);
    CHECK(cuCtxEnablePeerAccess(context, 0));
    LAUNCH("disguised", &spare, &first);
    CHECK(cuCtxSynchronize());
    CHECK(cuCtxPopCurrent_v2(&other));
    stream = NULL;
    scale_and_read();
}

static const struct scene scenes[] = {
    SCENE(unaligned),    SCENE(ends),           SCENE(table),        SCENE(chain),
    SCENE(late),         SCENE(junk),           SCENE(beyond),       SCENE(disguised),
    SCENE(registered),   SCENE(pinned),         SCENE(managed),      SCENE(copied_to_managed),
    SCENE(pinned_table), SCENE(from_malloc),    SCENE(own_pool),     SCENE(rows),
    SCENE(batch),        SCENE(batch_of_boxes), SCENE(collective),   SCENE(partners),
    SCENE(lender),       SCENE(borrower),       SCENE(aliased),      SCENE(revoked),
    SCENE(two_gpus),     SCENE(mazes),          SCENE(written_late), SCENE(crowded)};

int main(int argc, char **argv)
{
    return play(argc, argv, scenes, CLC_COUNT(scenes));
}
