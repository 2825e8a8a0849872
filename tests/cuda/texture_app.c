/* usage: cuda_texture_app SPARE NUMBER
 * Uses two textures and a surface, after making SPARE others. NUMBER changes the array. */
#include "tests/cuda/api.h"
#include "tests/cuda/kernels.h"

#include <stdio.h>
#include <stdlib.h>

#define CHECK(call) ((call) ? (printf("line %d failed\n", __LINE__), exit(1)) : (void)0)

enum {
    WIDTH = 64
};

// clang-format off
static const char ptx[] = PTX_START
    PTX_KERNEL("fetch", ".param .u64 texture, .param .u64 data",
               ".reg .f32 a, b, c; ld.param.u64 p, [texture]; tex.1d.v4.f32.s32 {y, a, b, c}, [p, {i}]; "
               PTX_ITEM("data") PTX_CHANGE("add.f32 x, x, y"))
    PTX_KERNEL("sample_stored", ".param .u64 table, .param .u64 data",
               ".reg .f32 a, b, c; ld.param.u64 p, [table]; ld.global.u64 p, [p]; "
               "cvt.rn.f32.u32 x, i; mov.f32 a, 0.0; tex.2d.v4.f32.f32 {y, a, b, c}, [p, {x, a}]; "
               PTX_ITEM("data") PTX_CHANGE("add.f32 x, x, y"))
    PTX_KERNEL("paint", ".param .u64 surface",
               "ld.param.u64 p, [surface]; mul.lo.u32 i, i, 4; mov.u32 size, 0; "
               "suld.b.2d.b32.trap {x}, [p, {i, size}]; add.f32 x, x, 1.0; "
               "sust.b.2d.b32.trap [p, {i, size}], {x};");
// clang-format on

static CUmodule module;

static void launch(const char *name, unsigned threads, void *first, void *second)
{
    CUfunction function;
    CHECK(cuModuleGetFunction(&function, module, name));
    CHECK(
        cuLaunchKernel(function, 1, 1, 1, threads, 1, 1, 0, NULL, (void *[]){first, second}, NULL));
}

int main(int count, char **words)
{
    CUcontext context;
    CUdeviceptr data, source, table;
    CUtexObject gone, spare, linear, sampled, surface;
    CUarray array;
    float values[ITEMS];
    for (int i = 0; i < ITEMS; i++)
        values[i] = (float)i;
    CHECK(count != 3 || cuInit(0) || cuDevicePrimaryCtxRetain(&context, 0) ||
          cuCtxSetCurrent(context) || cuModuleLoadData(&module, ptx));
    CHECK(cuMemAlloc_v2(&data, sizeof values) || cuMemsetD8_v2(data, 0, sizeof values));
    CHECK(cuMemAlloc_v2(&source, sizeof values) || cuMemcpyHtoD_v2(source, values, sizeof values));

    CUDA_TEXTURE_DESC sampling = {.addressMode = {CU_TR_ADDRESS_MODE_BORDER},
                                  .borderColor = {0.5F}};
    CUDA_RESOURCE_DESC resource = {.resType = CU_RESOURCE_TYPE_LINEAR,
                                   .res.linear = {source + 512, CU_AD_FORMAT_FLOAT, 1, 512}};
    CHECK(cuTexObjectCreate(&gone, &resource, &sampling, NULL));
    for (long i = strtol(words[1], NULL, 10); i > 0; i--)
        CHECK(cuTexObjectCreate(&spare, &resource, &sampling, NULL));
    CHECK(cuTexObjectCreate(&linear, &resource, &sampling, NULL));

    values[1] = strtof(words[2], NULL);
    CHECK(cuArray3DCreate_v2(&array, &(CUDA_ARRAY3D_DESCRIPTOR){WIDTH, 2, 0, CU_AD_FORMAT_FLOAT, 1,
                                                                CUDA_ARRAY3D_SURFACE_LDST}));
    CHECK(cuMemcpy3D_v2(&(CUDA_MEMCPY3D){.srcMemoryType = CU_MEMORYTYPE_UNIFIED,
                                         .srcDevice = (uintptr_t)values,
                                         .srcPitch = WIDTH * sizeof(float),
                                         .srcHeight = 2,
                                         .dstMemoryType = CU_MEMORYTYPE_ARRAY,
                                         .dstArray = array,
                                         .WidthInBytes = WIDTH * sizeof(float),
                                         .Height = 2,
                                         .Depth = 1}));
    resource = (CUDA_RESOURCE_DESC){.resType = CU_RESOURCE_TYPE_ARRAY, .res.array = {array}};
    CHECK(cuTexObjectCreate(&sampled, &resource, &sampling, NULL));
    CHECK(cuSurfObjectCreate(&surface, &resource) || cuTexObjectDestroy(gone));
    CHECK(cuMemAlloc_v2(&table, sizeof sampled) ||
          cuMemcpyHtoD_v2(table, &sampled, sizeof sampled));

    launch("fetch", WIDTH, &linear, &data);
    launch("paint", WIDTH, &surface, NULL);
    launch("sample_stored", WIDTH + 1, &table, &data);
    CHECK(cuCtxSynchronize() || cuArrayDestroy(array));
    launch("fetch", WIDTH, &linear, &data);
    CHECK(cuMemcpyDtoH_v2(values, data, sizeof values));
    printf("%g %g\n", (double)values[1], (double)values[WIDTH]);
    return 0;
}
