#include "capture/backends/cuda/sweeper.h"

#include "base/file.h"
#include "capture/backends/cuda/fault.h"
#include "capture/backends/cuda/relaxed.h"
#include "capture/backends/cuda/sweep_ptx.h"
#include "capture/backends/cuda/texture.h"
#include "format/ring/rescue.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>

enum {
    /* A kernel cannot read an array's bytes, so it gets a copy of so many chunks at a time. */
    MAX_COPIED_GROUPS = 1024,
    RESERVE_SIZE = 4 << 20
};

struct cuda_sweeper {
    struct sweeper sweeper;
    size_t size;
    CUdeviceptr on_device;
    CUfunction kernel;
};

static bool load_kernel(struct cuda_sweeper *own, bool for_digests, bool with_table)
{
    struct clc_buffer text = {0};
    CUmodule module;
    for (size_t i = 0; i < CLC_COUNT(sweep_ptx); i++) {
        const char *variant = for_digests ? SWEEP_FOR_DIGESTS : SWEEP_FOR_BYTES;
        clc_buffer_printf(&text, "%s", sweep_ptx[i] == SWEEP_VARIANT ? variant : sweep_ptx[i]);
        if (sweep_ptx[i] == SWEEP_VARIANT && with_table)
            clc_buffer_printf(&text, SWEEP_WITH_TABLE, own->size);
    }
    bool loaded = !text.failed &&
                  cu.cuModuleLoadData(&module, clc_buffer_text(&text)) == CUDA_SUCCESS &&
                  cu.cuModuleGetFunction(&own->kernel, module, SWEEP_KERNEL) == CUDA_SUCCESS;
    clc_buffer_free(&text);
    return loaded;
}

/* The memory is ours, so that it outlives a context that has faulted, and this process too. */
static void *pin(struct cuda_sweeper *own)
{
    void *memory = clc_rescue_memory(own->size, &own->sweeper.file);
    if (memory &&
        cu.cuMemHostRegister_v2(memory, own->size, CU_MEMHOSTREGISTER_DEVICEMAP) == CUDA_SUCCESS) {
        if (cu.cuMemHostGetDevicePointer_v2(&own->on_device, memory, 0) == CUDA_SUCCESS)
            return memory;
        cu.cuMemHostUnregister(memory);
    }
    if (memory)
        munmap(memory, own->size);
    clc_file_close(own->sweeper.file);
    return NULL;
}

void cuda_reserve_for_ring(void)
{
    uint32_t mode = recorder_settings()->memory;
    struct cuda_context *context =
        mode == CLC_MEMORY_FULL || mode == CLC_MEMORY_DIGESTS ? cuda_current_context() : NULL;
    CUdeviceptr reserve = 0;
    if (!context || atomic_exchange(&context->has_reserved, true))
        return;
    RELAXED(cu.cuMemAlloc_v2(&reserve, RESERVE_SIZE));
    context->reserve = reserve;
}

static void free_reserve(struct cuda_context *context)
{
    context->has_reserved = true;
    CUdeviceptr reserve = atomic_exchange(&context->reserve, 0);
    if (reserve)
        RELAXED(cu.cuMemFree_v2(reserve));
}

struct sweeper *cuda_sweeper_new(struct queue *queue, size_t size)
{
    struct cuda_sweeper *own = track_alloc(1, sizeof *own);
    CUcontext popped;
    if (!own)
        return NULL;
    own->size = size;
    own->sweeper.is_ours = true;
    int has_limit = 0;
    cu.cuDeviceGetAttribute(&has_limit, CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT,
                            ((struct stream *)queue)->context->ordinal);
    own->sweeper.has_time_limit = has_limit;
    if (cu.cuCtxPushCurrent_v2(((struct stream *)queue)->context->handle) == CUDA_SUCCESS) {
        free_reserve(((struct stream *)queue)->context);
        bool for_digests = recorder_settings()->memory == CLC_MEMORY_DIGESTS;
        if ((for_digests && load_kernel(own, true, true)) || load_kernel(own, for_digests, false))
            own->sweeper.memory = pin(own);
        cu.cuCtxPopCurrent_v2(&popped);
    }
    return &own->sweeper;
}

void cuda_sweeper_free(struct sweeper *sweeper)
{
    if (sweeper->memory)
        munmap(sweeper->memory, ((struct cuda_sweeper *)sweeper)->size);
    free(sweeper);
}

/* Junk can lead to another context's memory, on which a sweep would fault. */
bool cuda_can_sweep(const struct queue *queue, const struct allocation *allocation)
{
    const struct clc_allocation *record = &allocation->record;
    CUdeviceptr on_device = 0;
    if (record->context != ((const struct stream *)queue)->context->id)
        return false;
    return record->kind != CLC_ALLOCATION_USM_HOST ||
           (cu.cuMemHostGetDevicePointer_v2(&on_device, allocation->object.handle, 0) ==
                CUDA_SUCCESS &&
            on_device == record->address);
}

static CUresult run_groups(struct cuda_sweeper *own, struct stream *stream, struct sweep *sweep,
                           uint32_t count)
{
    struct milestone end = cuda_next_milestone(stream);
    return cu.cuLaunchKernel(own->kernel, count, 1, 1, SWEEP_THREADS, 1, 1, 0, stream->handle,
                             (void *[]){sweep, &own->on_device, &end.word, &end.number}, NULL);
}

/* The last part lies in the array. Its copy has the rows that these groups read. */
static CUresult run_on_copy(struct cuda_sweeper *own, struct stream *stream, struct sweep sweep,
                            uint32_t count, const struct allocation *array)
{
    struct sweep_part *part = &sweep.parts[sweep.part_count - 1];
    if (sweep.first_group + count <= part->first_group)
        return run_groups(own, stream, &sweep, count);
    uint64_t pitch = array->record.image.row_pitch;
    uint64_t from =
        (MAX(sweep.first_group, part->first_group) - part->first_group) * CLC_CHUNK_SIZE;
    uint64_t to = MIN(part->size, (sweep.first_group + count - part->first_group) * CLC_CHUNK_SIZE);
    struct clc_span rows = {.offset = (part->address + from) / pitch};
    rows.size = howmany(part->address + to, pitch) - rows.offset;
    CUdeviceptr copy;
    CUresult result;
    RELAXED(result = cu.cuMemAllocAsync(&copy, rows.size * pitch, stream->handle));
    if (result != CUDA_SUCCESS)
        return result;
    part->address += copy - rows.offset * pitch;
    result = cuda_read_rows(array, rows, copy, stream->handle);
    if (result == CUDA_SUCCESS)
        result = run_groups(own, stream, &sweep, count);
    RELAXED(cu.cuMemFreeAsync(copy, stream->handle));
    return result;
}

int cuda_sweep(struct sweeper *sweeper, struct queue *queue, const struct sweep *sweep,
               struct allocation *const *parts)
{
    struct cuda_sweeper *own = (struct cuda_sweeper *)sweeper;
    struct stream *stream = (struct stream *)queue;
    const struct allocation *last = sweep->part_count ? parts[sweep->part_count - 1] : NULL;
    uint32_t end = sweep->first_group + sweep_kernel_groups(sweeper, sweep);
    struct sweep given = *sweep;
    CUresult result = CUDA_SUCCESS;
    if (!last || last->record.kind != CLC_ALLOCATION_IMAGE)
        result = run_groups(own, stream, &given, end - given.first_group);
    else
        for (; result == CUDA_SUCCESS && given.first_group < end;
             given.first_group += MAX_COPIED_GROUPS)
            result = run_on_copy(own, stream, given,
                                 MIN(end - given.first_group, MAX_COPIED_GROUPS), last);
    if (result != CUDA_SUCCESS)
        cuda_note_hold_up();
    return -(int)result;
}

int cuda_hold(struct sweeper *sweeper, struct queue *queue, const void *word, uint32_t value)
{
    CUdeviceptr address =
        ((struct cuda_sweeper *)sweeper)->on_device + (as_slot(word) - as_slot(sweeper->memory));
    CUresult result = cu.cuStreamWaitValue32_v2(((struct stream *)queue)->handle, address, value,
                                                CU_STREAM_WAIT_VALUE_GEQ);
    cuda_note_hold_up();
    return -(int)result;
}
