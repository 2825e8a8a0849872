/* What the programs on CUDA's driver API share: a context, a module, an array and its kernel. */
#ifndef CLC_TESTS_CUDA_SCENE_H
#define CLC_TESTS_CUDA_SCENE_H

#include "tests/cuda/api.h"
#include "tests/cuda/kernels.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SIZE (ITEMS * sizeof(float))
#define SHAPE ITEMS / 64, 1, 1, 64, 1, 1
#define SCALE "_ZN4demo5scaleEPff"
#define CHECK(call) check(call, #call)

static CUcontext context;
static CUmodule module;
static CUstream stream;
static CUfunction scale;
static CUdeviceptr data;
static float factor = 2, ramp[ITEMS];
static void *scale_arguments[] = {&data, &factor};

static inline void check(CUresult result, const char *call)
{
    const char *name;
    if (result == CUDA_SUCCESS)
        return;
    cuGetErrorName(result, &name);
    fprintf(stderr, "%s: %s (%u)\n", call, name, result);
    exit(1);
}

static inline CUfunction function(CUmodule in, const char *name)
{
    CUfunction found;
    CHECK(cuModuleGetFunction(&found, in, name));
    return found;
}

static inline CUdeviceptr new_ramp(void)
{
    CUdeviceptr made;
    CHECK(cuMemAlloc_v2(&made, SIZE));
    CHECK(cuMemcpyHtoD_v2(made, ramp, SIZE));
    return made;
}

static inline void launch(CUfunction kernel, void **arguments)
{
    CHECK(cuLaunchKernel(kernel, SHAPE, 0, stream, arguments, NULL));
}

static inline void print_sum(const float *items)
{
    double sum = 0;
    for (size_t i = 0; i < ITEMS; i++)
        sum += items[i];
    printf("sum %g\n", sum);
}

static inline void read_back(CUdeviceptr from)
{
    float items[ITEMS];
    CHECK(cuMemcpyDtoH_v2(items, from, SIZE));
    print_sum(items);
}

static inline void scale_and_read(void)
{
    launch(scale, scale_arguments);
    read_back(data);
}

#define SCENE(name)                                                                                \
    {                                                                                              \
#name, name                                                                                \
    }
struct scene {
    const char *name;
    void (*run)(void);
};

/* All of a program, whose arguments are a scene's name and `factor`. */
static inline int play(int argc, char **argv, const struct scene *scenes, size_t count)
{
    size_t scene = 0;
    while (argc > 1 && scene < count && strcmp(scenes[scene].name, argv[1]) != 0)
        scene++;
    if (argc < 2 || scene == count)
        return 2;
    if (argc > 2)
        factor = strtof(argv[2], NULL);
    for (size_t i = 0; i < ITEMS; i++)
        ramp[i] = (float)i;
    CHECK(cuInit(0));
    CHECK(cuDevicePrimaryCtxRetain(&context, 0));
    CHECK(cuCtxSetCurrent(context));
    CHECK(cuModuleLoadData(&module, plain_ptx));
    scale = function(module, SCALE);
    data = new_ramp();
    CHECK(cuCtxSynchronize());
    scenes[scene].run();
    cuDevicePrimaryCtxRelease_v2(0);
    return 0;
}

#endif
