#include "capture/backends/cuda/fault.h"

#include "capture/core/moments.h"
#include "capture/launch/order/pending.h"

#include <sys/mman.h>

enum {
    WORDS = 8192
};

/* Pinned, and ours: what the driver allocates would go with its context. */
struct progress {
    _Atomic uint64_t words[WORDS - 1]; /* a stream's is chosen by its id */
    CUdeviceptr on_device;             /* 0: it could not be pinned */
};

static PER_PROCESS _Atomic uint64_t numbers;
/* Only its own commands can hold up this stream's next one. */
static PER_PROCESS const struct stream *_Atomic unhindered;

static struct progress *progress_of(struct cuda_context *context)
{
    struct progress *progress = context->progress, *other = NULL;
    CUcontext popped;
    if (progress)
        return progress;
    progress =
        mmap(NULL, sizeof *progress, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (progress == MAP_FAILED)
        return NULL;
    if (cu.cuCtxPushCurrent_v2(context->handle) == CUDA_SUCCESS) {
        CUresult pinned;
        RELAXED(pinned = cu.cuMemHostRegister_v2(progress, sizeof *progress,
                                                 CU_MEMHOSTREGISTER_PORTABLE |
                                                     CU_MEMHOSTREGISTER_DEVICEMAP));
        if (pinned == CUDA_SUCCESS)
            cu.cuMemHostGetDevicePointer_v2(&progress->on_device, progress, 0);
        cu.cuCtxPopCurrent_v2(&popped);
    }
    return atomic_compare_exchange_strong(&context->progress, &other, progress) ? progress : other;
}

static size_t place_of(const struct stream *stream)
{
    return stream->queue.object.id % (WORDS - 1);
}

struct milestone cuda_next_milestone(struct stream *stream)
{
    const struct progress *progress = progress_of(stream->context);
    if (!progress || !progress->on_device)
        return (struct milestone){0};
    uint64_t number = ++numbers;
    stream->step = number;
    return (struct milestone){progress->on_device + place_of(stream) * sizeof number, number};
}

/* 0: the driver refused. */
static uint64_t write_number(struct stream *stream)
{
    struct milestone next = cuda_next_milestone(stream);
    if (cu.cuStreamWriteValue64_v2(stream->handle, next.word, next.number, 0) == CUDA_SUCCESS)
        return next.number;
    cuda_note_hold_up();
    return 0;
}

struct step cuda_begin_step(struct stream *stream)
{
    struct progress *progress = progress_of(stream->context);
    if (!progress || !progress->on_device)
        return (struct step){0};
    bool follows = atomic_exchange(&unhindered, stream) == stream && stream->step;
    uint64_t begun = follows ? stream->step : write_number(stream);
    return (struct step){.word = begun ? &progress->words[place_of(stream)] : NULL, .begun = begun};
}

void cuda_end_step(struct stream *stream, struct step *step)
{
    if (step->word)
        step->ended = write_number(stream);
}

void cuda_note_hold_up(void)
{
    unhindered = NULL;
}

void cuda_hook_hold_up(struct api_call *call)
{
    call_forward(call);
    cuda_note_hold_up();
}

/* Any call may be the one from which the app learns of a fault, and its last. */
void cuda_after_error(const struct api_call *call)
{
    if (clc_cuda_name_fault(call->status) && cuda_space())
        pending_harvest_context(cuda_space());
}
