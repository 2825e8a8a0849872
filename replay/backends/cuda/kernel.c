/* Runs the kernels of a loaded module. */
#include "replay/backends/cuda/texture.h"
#include "replay/backends/cuda/variables.h"
#include "replay/worker/worker.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

struct kernel {
    CUfunction function;
    struct cuda_module *module;
    const struct clc_bind_request *request;
    uint64_t shared_memory;
    struct cuda_search search;
};

const struct clc_memory *clc_cuda_next_memory(const struct clc_bind_request *request, size_t *at)
{
    size_t count = request->view->launch.argument_count;
    while (*at < count + request->indirect_count) {
        size_t i = (*at)++, earlier = 0;
        const struct clc_memory *memory =
            i < count ? request->operands[i].memory : request->indirect[i - count];
        while (earlier < i && earlier < count && request->operands[earlier].memory != memory)
            earlier++;
        if (memory && (earlier == i || earlier == count))
            return memory;
    }
    return NULL;
}

static uint64_t of_device(const struct cuda_context *context, CUdevice_attribute attribute)
{
    int value = 0;
    clc_cu.cuDeviceGetAttribute(&value, attribute, context->device);
    return (uint64_t)value;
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
        bool given = i < request->view->launch.argument_count;
        /* compute-sanitizer would report the refusal, ahead of what the user is after. */
        if (!given && !request->edited)
            return clc_ok();
        CUresult result = clc_cu.cuFuncGetParamInfo(function, i, &offset, &size);
        if (result == CUDA_ERROR_INVALID_VALUE && !given)
            return clc_ok();
        if (result == CUDA_ERROR_INVALID_VALUE)
            return clc_fail(CLC_INVALID, "the kernel's signature changed: it has no argument %zu",
                            i);
        CLC_TRY(clc_cuda_status(result, "learn the kernel's parameters"));
        if (!given)
            return clc_fail(CLC_INVALID,
                            "the kernel's signature changed: it also takes argument %zu; give that "
                            "with --set-arg",
                            i);
        if (request->operands[i].value.size != size)
            return clc_fail(CLC_INVALID, "the kernel takes %zu bytes as argument %zu", size, i);
    }
}

/* The driver would only call such a launch invalid. */
static clc_status check_device(const struct cuda_context *context, CUfunction function,
                               const struct clc_launch *launch)
{
    uint64_t shared =
        launch->shared_memory + of_kernel(function, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
    uint64_t most = of_device(context, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
    if (shared > most)
        return clc_fail(CLC_UNSUPPORTED,
                        "it needs %" PRIu64 " bytes of shared memory, and this GPU has %" PRIu64,
                        shared, most);
    if (launch->cluster[0] * launch->cluster[1] * launch->cluster[2] > 1 &&
        of_device(context, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) < 9)
        return clc_fail(CLC_UNSUPPORTED, "it runs in clusters, which need sm_90 or later");
    return clc_ok();
}

/* The stack only grows, as the driver may have grown it for other kernels. */
static clc_status set_limit(CUlimit limit, uint64_t wanted, const char *what)
{
    size_t now = 0;
    if (!wanted || (clc_cu.cuCtxGetLimit(&now, limit) == CUDA_SUCCESS && now == wanted) ||
        (limit == CU_LIMIT_STACK_SIZE && now > wanted))
        return clc_ok();
    return clc_cuda_status(clc_cu.cuCtxSetLimit(limit, wanted), what);
}

clc_status clc_cuda_bind_kernel(void *context, void *program,
                                const struct clc_bind_request *request, void **kernel)
{
    const struct clc_launch_view *view = request->view;
    const struct clc_launch *launch = &view->launch;
    CUfunction function;
    cuda_enter(context);
    CLC_TRY(set_limit(CU_LIMIT_STACK_SIZE, launch->stack_size, "set the app's stack size"));
    CLC_TRY(set_limit(CU_LIMIT_MALLOC_HEAP_SIZE, launch->heap_size, "set the app's heap size"));
    CLC_TRY(set_limit(CU_LIMIT_PRINTF_FIFO_SIZE, launch->print_buffer_size,
                      "set the app's size of the printf buffer"));
    CLC_TRY(clc_cuda_find_function(program, &view->kernel, &function));
    CLC_TRY(check_arguments(function, request));
    CLC_TRY(check_device(context, function, launch));
    if (launch->shared_memory >
        of_kernel(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES))
        CU_TRY(cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                  (int)launch->shared_memory),
               "give the kernel its shared memory");
    if (launch->cluster[0])
        clc_cu.cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, 1);
    clc_cu.cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT,
                              (int)(launch->carveout - 1));
    struct kernel *bound = *kernel = malloc(sizeof *bound);
    if (bound)
        *bound =
            (struct kernel){function, program, request, .shared_memory = launch->shared_memory};
    return bound ? clc_ok() : clc_no_memory();
}

void clc_cuda_release_kernel(void *context, void *kernel)
{
    (void)context;
    free(kernel);
}

/* Copies of the arguments, whose pointers to variables lead to the module's own. */
static void **copy_arguments(const struct clc_bind_request *request,
                             const struct clc_relocation *moved, struct clc_arena *arena)
{
    size_t count = request->view->launch.argument_count;
    void **arguments = (void **)clc_arena_array(arena, count + 1, sizeof *arguments);
    for (size_t i = 0; arguments && i < count; i++) {
        struct clc_bytes value = request->operands[i].value;
        if (!(arguments[i] = clc_arena_copy(arena, value.data, value.size)))
            return NULL;
        clc_relocate_packed(moved, arguments[i], value.size);
    }
    return arguments;
}

static clc_status launch_kernel(const struct kernel *bound, const unsigned grid[3],
                                const unsigned block[3], void **arguments)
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
    CUresult result = clc_cu.cuLaunchKernelEx(&how, bound->function, arguments, NULL);
    if (result == CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE)
        return clc_fail(CLC_UNSUPPORTED,
                        "it is cooperative, and this GPU cannot run all of its blocks at once");
    return clc_cuda_status(result, "launch the kernel");
}

static clc_status time_kernel(struct cuda_context *device, const struct kernel *bound,
                              const unsigned grid[3], const unsigned block[3], void **arguments,
                              uint64_t *ns)
{
    CLC_TRY(clc_cuda_start_clock(device));
    clc_status launched = launch_kernel(bound, grid, block, arguments);
    CUresult result = clc_cuda_stop_clock(device, ns);
    if (result != CUDA_SUCCESS)
        clc_worker_device_lost();
    else
        CLC_TRY(launched);
    clc_status status = clc_cuda_status(result, "finish the kernel");
    if (result == CUDA_ERROR_ILLEGAL_ADDRESS)
        status.code = CLC_NOT_FOUND;
    return status;
}

clc_status clc_cuda_run(void *context, void *kernel, const struct clc_launch *launch, uint64_t *ns)
{
    struct cuda_context *device = context;
    struct kernel *bound = kernel;
    unsigned grid[3], block[3];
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
    struct clc_relocation moved = {0};
    struct cuda_textures textures = {0};
    struct clc_arena arena = {0};
    clc_status status =
        clc_cuda_lend_variables(bound->module, bound->request, &bound->search, &moved);
    void **arguments = copy_arguments(bound->request, &moved, &arena);
    if (!clc_failed(status))
        status = arguments ? clc_cuda_make_textures(bound->request, &textures) : clc_no_memory();
    if (!clc_failed(status))
        status = time_kernel(device, bound, grid, block, arguments, ns);
    if (!clc_failed(status))
        status = clc_cuda_read_arrays(&textures);
    if (!clc_failed(status))
        status = clc_cuda_return_variables(bound->module, bound->request, &bound->search, &moved);
    clc_cuda_free_textures(&textures);
    clc_relocation_free(&moved);
    clc_arena_free(&arena);
    return status;
}

bool clc_cuda_try_harder(void *kernel, bool harder)
{
    struct cuda_search *search = &((struct kernel *)kernel)->search;
    bool helps = search->has_skipped && !search->is_whole;
    search->is_whole = harder;
    return helps;
}

uint64_t clc_cuda_registers(const void *kernel)
{
    return of_kernel(((const struct kernel *)kernel)->function, CU_FUNC_ATTRIBUTE_NUM_REGS);
}

clc_status clc_cuda_limits(void *context, void *kernel, struct clc_limits *limits)
{
    struct kernel *bound = kernel;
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
