/* Loads a recorded module, and runs its kernels. */
#include "replay/backends/cuda/state.h"
#include "replay/worker/worker.h"

#include <limits.h>
#include <stdlib.h>

struct kernel {
    CUfunction function;
    CUmodule module;
    const struct clc_bind_request *request;
    uint64_t shared_memory;
    void *arguments[];
};

static clc_status load_image(const struct clc_build_request *request, struct clc_arena *arena,
                             CUmodule *module)
{
    struct clc_build build;
    CLC_TRY(clc_reader_find(request->reader, CLC_RECORD_BUILD, request->build, arena, &build));
    if (!build.result_count || !build.results[0].binary.size)
        return clc_fail(CLC_NOT_FOUND, "its module was not saved");
    const struct clc_content *content = &build.results[0].binary;
    char *image = clc_arena_array(arena, content->size + 1, 1); /* PTX must end in a NUL */
    if (!image)
        return clc_no_memory();
    CLC_TRY(clc_reader_content(request->reader, content, 0, content->size, image));
    CUresult result = clc_cu.cuModuleLoadData(module, image);
    if (result == CUDA_ERROR_NO_BINARY_FOR_GPU)
        return clc_fail(CLC_UNSUPPORTED, "its module has no code for this GPU, and no PTX");
    return clc_cuda_status(result, "load its module");
}

clc_status clc_cuda_build(void *context, const struct clc_build_request *request, void **program)
{
    struct clc_arena arena = {0};
    CUmodule module = NULL;
    cuda_enter(context);
    clc_status status = load_image(request, &arena, &module);
    clc_arena_free(&arena);
    *program = module;
    return status;
}

void clc_cuda_release_program(void *context, void *program)
{
    cuda_enter(context);
    clc_cu.cuModuleUnload(program);
}

static uint64_t of_kernel(CUfunction function, CUfunction_attribute attribute)
{
    int value = 0;
    clc_cu.cuFuncGetAttribute(&value, attribute, function);
    return (uint64_t)value;
}

/* The driver reads as many bytes of each argument as the kernel takes, and asks nobody. */
static clc_status check_arguments(CUfunction function, const struct clc_bind_request *request)
{
    for (size_t i = 0, offset, size;; i++) {
        CUresult result = clc_cu.cuFuncGetParamInfo(function, i, &offset, &size);
        bool given = i < request->view->launch.argument_count;
        if (result == CUDA_ERROR_INVALID_VALUE && !given)
            return clc_ok();
        CLC_TRY(clc_cuda_status(result, "learn the kernel's parameters"));
        if (!given || request->operands[i].value.size != size)
            return clc_fail(CLC_INVALID, "the kernel takes %zu bytes as argument %zu", size, i);
    }
}

clc_status clc_cuda_bind_kernel(void *context, void *program,
                                const struct clc_bind_request *request, void **kernel)
{
    const struct clc_launch_view *view = request->view;
    const char *symbol = *view->kernel.symbol ? view->kernel.symbol : view->kernel.name;
    uint64_t shared = view->launch.shared_memory;
    CUfunction function;
    cuda_enter(context);
    CU_TRY(cuModuleGetFunction(&function, program, symbol), "find the kernel in its module");
    CLC_TRY(check_arguments(function, request));
    if (shared > of_kernel(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES))
        CU_TRY(cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                  shared < INT_MAX ? (int)shared : INT_MAX),
               "give the kernel its shared memory");
    if (view->launch.cluster[0])
        clc_cu.cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1);
    struct kernel *bound = malloc(sizeof *bound + view->launch.argument_count * sizeof(void *));
    if (!bound)
        return clc_no_memory();
    *bound = (struct kernel){function, program, request, shared};
    for (size_t i = 0; i < view->launch.argument_count; i++)
        bound->arguments[i] = (void *)request->operands[i].value.data;
    *kernel = bound;
    return clc_ok();
}

void clc_cuda_release_kernel(void *context, void *kernel)
{
    (void)context;
    free(kernel);
}

/* The engine restores and checks a variable like any memory, so the module's own gets a copy. */
static clc_status copy_variables(const struct kernel *bound, bool to_module)
{
    for (size_t i = 0; i < bound->request->indirect_count; i++) {
        const struct clc_memory *memory = bound->request->indirect[i];
        const struct clc_allocation *variable = memory->allocation;
        CUdeviceptr own, copy = memory->address + memory->guard;
        size_t size;
        if (variable->symbol && *variable->symbol &&
            clc_cu.cuModuleGetGlobal_v2(&own, &size, bound->module, variable->symbol) == 0 &&
            size == variable->size)
            CU_TRY(cuMemcpyDtoD_v2(to_module ? own : copy, to_module ? copy : own, size),
                   "copy a module's variable");
    }
    return clc_ok();
}

static CUresult launch_kernel(struct kernel *bound, const unsigned grid[3], const unsigned block[3])
{
    const struct clc_launch *recorded = &bound->request->view->launch;
    const uint64_t *cluster = recorded->cluster;
    CUlaunchAttribute attributes[2];
    CUlaunchConfig how = {grid[0],
                          grid[1],
                          grid[2],
                          block[0],
                          block[1],
                          block[2],
                          (unsigned)bound->shared_memory,
                          .attrs = attributes};
    if (recorded->cooperative)
        attributes[how.numAttrs++] =
            (CUlaunchAttribute){CU_LAUNCH_ATTRIBUTE_COOPERATIVE, {.cooperative = 1}};
    if (cluster[0])
        attributes[how.numAttrs++] = (CUlaunchAttribute){
            CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION,
            {.clusterDim = {(unsigned)cluster[0], (unsigned)cluster[1], (unsigned)cluster[2]}}};
    return clc_cu.cuLaunchKernelEx(&how, bound->function, bound->arguments, NULL);
}

clc_status clc_cuda_run(void *context, void *kernel, const struct clc_launch *launch, uint64_t *ns)
{
    const struct cuda_context *device = context;
    struct kernel *bound = kernel;
    unsigned grid[3], block[3];
    float milliseconds = 0;
    for (uint32_t i = 0; i < 3; i++) {
        uint64_t global = i < launch->dimensions ? launch->global[i] : 1;
        uint64_t local = i < launch->dimensions ? launch->local[i] : 1;
        if (!local || global % local || local > UINT_MAX || global / local > UINT_MAX)
            return clc_fail(CLC_INVALID, "CUDA needs a block size that divides the global size");
        grid[i] = (unsigned)(global / local);
        block[i] = (unsigned)local;
    }
    cuda_enter(device);
    CLC_TRY(clc_cuda_isolate(bound->request));
    CLC_TRY(copy_variables(bound, true));
    CU_TRY(cuEventRecord(device->start, NULL), "time the kernel");
    CLC_TRY(clc_cuda_status(launch_kernel(bound, grid, block), "launch the kernel"));
    clc_cu.cuEventRecord(device->end, NULL);
    CUresult result = clc_cu.cuCtxSynchronize();
    if (result != CUDA_SUCCESS)
        clc_worker_device_lost();
    else
        clc_cu.cuEventElapsedTime(&milliseconds, device->start, device->end);
    *ns = (uint64_t)(milliseconds * 1e6);
    clc_status status = clc_cuda_status(result, "finish the kernel");
    if (result == CUDA_ERROR_ILLEGAL_ADDRESS)
        status.code = CLC_NOT_FOUND;
    CLC_TRY(status);
    return copy_variables(bound, false);
}

static uint64_t of_device(const struct cuda_context *context, CUdevice_attribute attribute)
{
    int value = 0;
    clc_cu.cuDeviceGetAttribute(&value, attribute, context->device);
    return (uint64_t)value;
}

clc_status clc_cuda_limits(void *context, void *kernel, struct clc_limits *limits)
{
    const struct kernel *bound = kernel;
    cuda_enter(context);
    *limits = (struct clc_limits){
        .max_group_size = of_kernel(bound->function, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
        .preferred_multiple = of_device(context, CU_DEVICE_ATTRIBUTE_WARP_SIZE),
        .local_memory =
            of_kernel(bound->function, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES) + bound->shared_memory,
        .max_local_memory =
            of_device(context, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN),
        .private_memory = of_kernel(bound->function, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES),
    };
    for (unsigned i = 0; i < 3; i++)
        limits->max_item_sizes[i] = of_device(context, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X + i);
    return clc_ok();
}
