/* Replays on NVIDIA's driver, which is loaded only when it is needed. */
#include "replay/backends/cuda/state.h"

#include <dlfcn.h>
#include <stdlib.h>

struct clc_cuda_driver clc_cu;
extern const struct clc_backend clc_cuda_backend;

static clc_status add_target(struct clc_targets *targets, int ordinal)
{
    struct clc_cuda_device *found = clc_arena_array(&targets->arena, 1, sizeof *found);
    const char *id = clc_arena_printf(&targets->arena, "cuda:%d", ordinal);
    CUdevice device;
    if (!found || !id)
        return clc_no_memory();
    CU_TRY(cuDeviceGet(&device, ordinal), "find a CUDA device");
    clc_cuda_describe(&clc_cu, device, found);
    return clc_targets_add(targets, &(struct clc_target){
                                        .backend = &clc_cuda_backend,
                                        .id = id,
                                        .name = found->name,
                                        .vendor = CLC_CUDA_VENDOR,
                                        .version = found->version,
                                        .driver = found->driver,
                                        .platform_name = CLC_CUDA_PLATFORM,
                                        .platform_vendor = CLC_CUDA_VENDOR,
                                        .platform_version = found->driver,
                                        .nickname = "cuda",
                                        .type = CLC_DEVICE_GPU,
                                        .compute_units = found->multiprocessors,
                                        .memory_size = found->memory_size,
                                        .alignment = 256,
                                        .driver_code = (const void *)clc_cu.cuInit,
                                        .handle = (void *)(intptr_t)device,
                                    });
}

static clc_status list(const char *driver, struct clc_targets *targets)
{
    int count;
    void *library = dlopen(driver ? driver : CLC_CUDA_LIBRARY, RTLD_LAZY | RTLD_LOCAL);
    if (!library)
        return clc_fail(CLC_NOT_FOUND, "CUDA needs NVIDIA's driver: %s", dlerror());
    clc_cuda_bind(library, &clc_cu);
    CU_TRY(cuInit(0), "start CUDA");
    CU_TRY(cuDeviceGetCount(&count), "count the CUDA devices");
    for (int i = 0; i < count; i++)
        CLC_TRY(add_target(targets, i));
    return count ? clc_ok() : clc_fail(CLC_NOT_FOUND, "NVIDIA's driver found no GPU");
}

static void close_device(void *opened)
{
    struct cuda_context *context = opened;
    if (context->handle) {
        cuda_enter(context);
        clc_cuda_release_flusher(&context->flusher);
        clc_cu.cuEventDestroy_v2(context->start);
        clc_cu.cuEventDestroy_v2(context->end);
        clc_cu.cuDevicePrimaryCtxRelease_v2(context->device);
    }
    clc_cuda_unreserve();
    free(context);
}

static clc_status make_context(struct cuda_context *context)
{
    CU_TRY(cuDevicePrimaryCtxRetain(&context->handle, context->device), "make a CUDA context");
    CU_TRY(cuCtxSetCurrent(context->handle), "make a CUDA context");
    CU_TRY(cuEventCreate(&context->start, 0), "make a CUDA event");
    return clc_cuda_status(clc_cu.cuEventCreate(&context->end, 0), "make a CUDA event");
}

static clc_status open_device(const struct clc_target *target, struct clc_reader *reader,
                              void **opened)
{
    struct cuda_context *context = calloc(1, sizeof *context);
    if (!context)
        return clc_no_memory();
    context->device = (CUdevice)(intptr_t)target->handle;
    clc_cuda_reserve(reader);
    clc_status status = make_context(context);
    if (clc_failed(status))
        close_device(context);
    else
        *opened = context;
    return status;
}

/* A copy may return before the device has finished it. */
static clc_status move(void *context, CUdeviceptr to, CUdeviceptr from, size_t size)
{
    cuda_enter(context);
    CLC_TRY(clc_cuda_allow(to, size));
    CLC_TRY(clc_cuda_allow(from, size));
    CU_TRY(cuMemcpy(to, from, size), "copy memory");
    return clc_cuda_status(clc_cu.cuCtxSynchronize(), "copy memory");
}

static clc_status read_memory(void *context, const struct clc_memory *memory, uint64_t offset,
                              size_t size, void *data)
{
    return move(context, (uintptr_t)data, memory->address + offset, size);
}

static clc_status write_memory(void *context, const struct clc_memory *memory, uint64_t offset,
                               size_t size, const void *data)
{
    return move(context, memory->address + offset, (uintptr_t)data, size);
}

static clc_status copy_memory(void *context, const struct clc_memory *to,
                              const struct clc_memory *from)
{
    return move(context, to->address, from->address, from->size);
}

const struct clc_backend clc_cuda_backend = {
    .domain = CLC_DOMAIN_CUDA,
    .name = "CUDA",
    .compiles = true,
    .granule = GRANULE,
    .has_addresses = clc_cuda_has_addresses,
    .list = list,
    .open = open_device,
    .close = close_device,
    .allocate = clc_cuda_allocate,
    .release_memory = clc_cuda_release_memory,
    .read = read_memory,
    .write = write_memory,
    .copy = copy_memory,
    .build = clc_cuda_build,
    .release_program = clc_cuda_release_program,
    .bind = clc_cuda_bind_kernel,
    .release_kernel = clc_cuda_release_kernel,
    .run = clc_cuda_run,
    .try_harder = clc_cuda_try_harder,
    .limits = clc_cuda_limits,
    .flush_caches = clc_cuda_flush_caches,
    .count = clc_cuda_count,
};
