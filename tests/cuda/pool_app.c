/* usage: cuda_pool_app STEP...
 * Keeps arrays of 256 items in one allocation, as a framework's allocator does.
 * A place is in bytes. The steps:
 *
 *     put PLACE COUNT FIRST STEP    uploads floats
 *     get PLACE                     prints an array's sum
 *     move SIZE                     goes on in a new allocation
 *     point PLACE TARGET            stores a pointer
 *     store PLACE TARGET            a kernel does that
 *     label PLACE TYPE              labels an array, 16 by 16
 *     new PLACE TYPE                the same, for one that holds junk
 *     evens PLACE                   labels every other float
 *     words PLACE BITS              fills an array
 *     rows PLACE BITS               fills the first 4 items of its first 4 rows
 *     box FROM TO                   copies 2 items of 2 rows, 2 items further on
 *     scale X FACTOR                x *= factor
 *     add A B SUM                   sum = a + b
 *     through JUNK X                x += 1, with both pointers in one struct
 *     follow TABLE                  (*table) += 1
 *     weigh X TABLE N               x += 1, and (*table) = n
 *     apply X JUNK                  x += 1, with an empty functor, whose one byte is junk
 */
#include "include/clcapture/markers.h"
#include "tests/cuda/api.h"
#include "tests/cuda/kernels.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define POOL_SIZE (256 << 10)

// clang-format off
static const char weigh_ptx[] = PTX_START
    PTX_KERNEL("_Z5weighPfPPii", ".param .u64 data, .param .u64 table, .param .u32 n",
               PTX_ITEM("data") PTX_CHANGE("add.f32 x, x, 1.0")
               "ld.param.u64 p, [table]; ld.global.u64 p, [p]; add.u64 p, p, at; "
               "ld.param.u32 size, [n]; st.global.u32 [p], size;")
    PTX_KERNEL("store_pointer", ".param .u64 slot, .param .u64 address",
               "ld.param.u64 p, [slot]; ld.param.u64 at, [address]; st.global.u64 [p], at;")
    PTX_KERNEL("_Z5applyPf4Step", ".param .u64 data, .param .align 1 .b8 step[1]",
               PTX_ITEM("data") PTX_CHANGE("add.f32 x, x, 1.0"));
// clang-format on

static CUdeviceptr pool;
static char **words;
static float items[POOL_SIZE / sizeof(float)];

static void check(CUresult result)
{
    if (result == CUDA_SUCCESS)
        return;
    fprintf(stderr, "error %u before '%s'\n", result, *words ? *words : "the end");
    exit(1);
}

static double number(void)
{
    return strtod(*words++, NULL);
}

static CUdeviceptr place(void)
{
    return pool + (CUdeviceptr)number();
}

static void launch(CUmodule module, const char *name, void **arguments)
{
    CUfunction kernel;
    check(cuModuleGetFunction(&kernel, module, name));
    check(cuLaunchKernel(kernel, ITEMS / 64, 1, 1, 64, 1, 1, 0, NULL, arguments, NULL));
}

static void put(CUdeviceptr to)
{
    size_t count = (size_t)number();
    double first = number(), step = number();
    for (size_t i = 0; i < count; i++)
        items[i] = (float)(first + step * (double)i);
    check(cuMemcpyHtoD_v2(to, items, count * sizeof *items));
}

static void get(CUdeviceptr from)
{
    double sum = 0;
    check(cuMemcpyDtoH_v2(items, from, ITEMS * sizeof *items));
    for (size_t i = 0; i < ITEMS; i++)
        sum += items[i];
    printf("sum %g\n", sum);
}

static void run_step(CUmodule plain, CUmodule own)
{
    const char *step = *words++;
    CUdeviceptr at[3] = {place()};
    if (strcmp(step, "put") == 0) {
        put(at[0]);
    } else if (strcmp(step, "move") == 0) {
        check(cuMemAlloc_v2(&pool, at[0] - pool));
    } else if (strcmp(step, "get") == 0) {
        get(at[0]);
    } else if (strcmp(step, "label") == 0) {
        clcapture_label((void *)at[0], 0, NULL, *words++, 2, (int64_t[]){16, 16}, NULL);
    } else if (strcmp(step, "new") == 0) {
        clcapture_label_new((void *)at[0], 0, NULL, *words++, 2, (int64_t[]){16, 16}, NULL);
    } else if (strcmp(step, "evens") == 0) {
        clcapture_label((void *)at[0], 0, NULL, "float32", 1, (int64_t[]){128}, (int64_t[]){8});
    } else if (strcmp(step, "words") == 0) {
        check(cuMemsetD32Async(at[0], (unsigned)number(), ITEMS, NULL));
    } else if (strcmp(step, "rows") == 0) {
        check(cuMemsetD2D32_v2(at[0], 64, (unsigned)number(), 4, 4));
    } else if (strcmp(step, "box") == 0) {
        check(cuMemcpy2D_v2(&(CUDA_MEMCPY2D){.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                                             .srcDevice = at[0],
                                             .srcPitch = 64,
                                             .dstXInBytes = 8,
                                             .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                                             .dstDevice = place(),
                                             .dstPitch = 64,
                                             .WidthInBytes = 8,
                                             .Height = 2}));
    } else if (strcmp(step, "scale") == 0) {
        launch(plain, "_ZN4demo5scaleEPff", (void *[]){at, &(float){(float)number()}});
    } else if (strcmp(step, "apply") == 0) {
        launch(own, "_Z5applyPf4Step", (void *[]){at, &(char){(char)number()}});
    } else if (strcmp(step, "follow") == 0) {
        launch(plain, step, (void *[]){at});
    } else if (at[1] = place(), strcmp(step, "point") == 0) {
        check(cuMemcpyHtoD_v2(at[0], &at[1], sizeof *at));
    } else if (strcmp(step, "store") == 0) {
        launch(own, "store_pointer", (void *[]){at, at + 1});
    } else if (strcmp(step, "through") == 0) {
        launch(plain, step, (void *[]){at});
    } else if (strcmp(step, "weigh") == 0) {
        launch(own, "_Z5weighPfPPii", (void *[]){at, at + 1, &(int){(int)number()}});
    } else {
        at[2] = place();
        launch(plain, step, (void *[]){at, at + 1, at + 2});
    }
}

int main(int argc, char **argv)
{
    CUcontext context;
    CUmodule plain, own;
    words = argv + 1;
    check(cuInit(0));
    check(cuDevicePrimaryCtxRetain(&context, 0));
    check(cuCtxSetCurrent(context));
    check(cuModuleLoadData(&plain, plain_ptx));
    check(cuModuleLoadData(&own, weigh_ptx));
    check(cuMemAlloc_v2(&pool, POOL_SIZE));
    while (words < argv + argc)
        run_step(plain, own);
    check(cuCtxSynchronize());
    return 0;
}
