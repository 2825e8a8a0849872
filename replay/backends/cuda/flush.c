/* Pushes data out of a GPU's caches, by reading a larger buffer. Writing one would leave dirty
 * lines, which the next kernel would pay for. */
#include "replay/backends/cuda/state.h"

#define MIN_SIZE ((size_t)128 << 20)

enum {
    SECTOR = 32,
    BLOCK = 256
};

static const char evict_ptx[] =
    ".version 7.0\n.target sm_52\n.address_size 64\n"
    ".visible .entry clc_evict(.param .u64 buffer) {\n"
    ".reg .u32 i, size, thread; .reg .u64 at;\n"
    "mov.u32 i, %ctaid.x; mov.u32 size, %ntid.x; mov.u32 thread, %tid.x;\n"
    "mad.lo.u32 i, i, size, thread; ld.param.u64 at, [buffer]; mad.wide.u32 at, i, 32, at;\n"
    "ld.volatile.global.u32 i, [at];\n"
    "ret;\n}\n";

static clc_status prepare(struct cuda_context *context)
{
    struct cuda_flusher *flusher = &context->flusher;
    int cache = 0;
    clc_cu.cuDeviceGetAttribute(&cache, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, context->device);
    for (flusher->size = MIN_SIZE; flusher->size < 4 * (size_t)cache;)
        flusher->size *= 2;
    if (!flusher->module)
        CU_TRY(cuModuleLoadData(&flusher->module, evict_ptx), "load the kernel for --cold");
    CU_TRY(cuModuleGetFunction(&flusher->kernel, flusher->module, "clc_evict"),
           "load the kernel for --cold");
    return clc_cuda_status(clc_cu.cuMemAlloc_v2(&flusher->buffer, flusher->size),
                           "allocate the buffer for --cold");
}

clc_status clc_cuda_flush_caches(void *opened)
{
    struct cuda_context *context = opened;
    struct cuda_flusher *flusher = &context->flusher;
    cuda_enter(context);
    if (!flusher->buffer)
        CLC_TRY(prepare(context));
    CU_TRY(cuLaunchKernel(flusher->kernel, (unsigned)(flusher->size / SECTOR / BLOCK), 1, 1, BLOCK,
                          1, 1, 0, NULL, (void *[]){&flusher->buffer}, NULL),
           "flush the caches");
    return clc_cuda_status(clc_cu.cuCtxSynchronize(), "flush the caches");
}

void clc_cuda_release_flusher(struct cuda_flusher *flusher)
{
    if (flusher->buffer)
        clc_cu.cuMemFree_v2(flusher->buffer);
    if (flusher->module)
        clc_cu.cuModuleUnload(flusher->module);
}
