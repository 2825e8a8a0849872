/* Orders and times work by a pair of events around each command. A stream's latest pair serves as
 * its marker, which any thread can wait for, even where the stream is another thread's own. */
#include "capture/backends/cuda/fault.h"
#include "capture/core/moments.h"

#include <sched.h>
#include <stdlib.h>
#include <sys/param.h>

/* The driver gives times as floats, which lose precision as they grow. */
#define MAX_ORIGIN_MS 1000
#define NOT_YET 1
/* A launch that takes the driver longer than this has loaded something. */
#define MIN_LOAD_NS 200000
#define MIN_KERNEL_NS 3000 /* between two events */

struct fence {
    struct cuda_context *context;
    CUevent start, end;
    struct step step;
    uint64_t submit_ns;
    uint64_t loaded_ns; /* the kernel did not start before then; may be 0 */
    atomic_uint references;
    atomic_int status;
    struct fence *next; /* among the spare ones */
};

static PER_PROCESS atomic_uint quiet, asking;

void cuda_count_quiet(int step)
{
    quiet += (unsigned)step;
    while (step > 0 && asking)
        sched_yield();
}

/* Where this is true, the caller takes 1 from `asking` afterwards. */
static bool may_ask(const struct fence *fence)
{
    asking++;
    if (!quiet && !fence->context->dead)
        return true;
    asking--;
    return false;
}

static struct fence *new_fence(struct cuda_context *context)
{
    state_lock();
    struct fence *fence = context->spare_fences;
    if (fence)
        context->spare_fences = fence->next;
    state_unlock();
    if (!fence && (fence = track_alloc(1, sizeof *fence))) {
        CUcontext popped;
        fence->context = context;
        if (cu.cuCtxPushCurrent_v2(context->handle) == CUDA_SUCCESS) {
            cu.cuEventCreate(&fence->start, 0);
            cu.cuEventCreate(&fence->end, 0);
            cu.cuCtxPopCurrent_v2(&popped);
        }
    }
    if (fence) {
        fence->references = 1;
        fence->status = NOT_YET;
        fence->step = (struct step){0};
        fence->submit_ns = fence->loaded_ns = 0;
    }
    return fence;
}

void cuda_retain(struct fence *fence)
{
    fence->references++;
}

void cuda_release(struct fence *fence)
{
    if (!fence || --fence->references)
        return;
    state_lock();
    fence->next = fence->context->spare_fences;
    fence->context->spare_fences = fence;
    state_unlock();
}

/* The driver loads code and makes buffers inside a kernel's first launch, after our first event. */
static void note_load(struct stream *stream, struct fence *fence)
{
    stream->may_load = false;
    const char *blocks = getenv("CUDA_LAUNCH_BLOCKING");
    uint64_t now = recorder_now();
    if (now - fence->submit_ns > MIN_LOAD_NS && (!blocks || *blocks == '0'))
        fence->loaded_ns = now;
}

struct fence *cuda_submit(struct api_call *call, struct queue *queue)
{
    struct stream *stream = (struct stream *)queue;
    struct fence *fence = new_fence(stream->context);
    if (fence && call->real != (any_function)cuda_did_already) {
        fence->submit_ns = recorder_now();
        fence->step = cuda_begin_step(stream);
        cu.cuEventRecord(fence->start, stream->handle);
    }
    call_forward(call);
    if (!fence || call->status != CUDA_SUCCESS) {
        cuda_release(fence);
        return NULL;
    }
    if (stream->may_load)
        note_load(stream, fence);
    CUresult result = cu.cuEventRecord(fence->end, stream->handle);
    if (result != CUDA_SUCCESS)
        fence->status = -(int)result;
    cuda_end_step(stream, &fence->step);
    cuda_retain(fence);
    state_lock();
    struct fence *earlier = stream->last;
    stream->last = fence;
    state_unlock();
    cuda_release(earlier);
    return fence;
}

int cuda_mark(struct queue *queue, struct wait_list waits, bool after_all, struct fence **fence)
{
    (void)waits, (void)after_all;
    struct stream *stream = (struct stream *)queue;
    state_lock();
    if ((*fence = stream->last))
        cuda_retain(*fence);
    state_unlock();
    if (!*fence && (*fence = new_fence(stream->context)))
        (*fence)->status = FENCE_PASSED;
    return *fence ? 0 : STATUS_REFUSED;
}

static int ask(struct fence *fence, CUresult (*question)(CUevent))
{
    if (fence->status == NOT_YET && may_ask(fence)) {
        /* The newest is always asked about, since the driver prints a kernel's text then. */
        CUresult result = CUDA_SUCCESS;
        if (!cuda_step_ended(&fence->step) || *fence->step.word == fence->step.ended)
            RELAXED(result = question(fence->end));
        asking--;
        if (result != CUDA_ERROR_NOT_READY)
            fence->status = cuda_step_ended(&fence->step) ? FENCE_PASSED : -(int)result;
    }
    int status = fence->status;
    return status == NOT_YET && fence->context->dead ? -CUDA_ERROR_CONTEXT_IS_DESTROYED : status;
}

int cuda_status(struct fence *fence)
{
    return ask(fence, cu.cuEventQuery);
}

bool cuda_is_running(const struct fence *fence)
{
    return fence->step.word ? *fence->step.word == fence->step.begun : fence->status < 0;
}

int cuda_finish(struct queue *queue)
{
    struct fence *last;
    int status = cuda_mark(queue, (struct wait_list){0}, true, &last);
    if (status == 0)
        status = ask(last, cu.cuEventSynchronize);
    cuda_release(last);
    return status == NOT_YET ? STATUS_REFUSED : status;
}

/* Nothing starts before it is submitted, so the origin moves on where it would seem to. */
static uint64_t start_on_host(struct fence *fence)
{
    struct cuda_context *context = fence->context;
    state_lock();
    struct fence *origin = context->origin ? context->origin : fence;
    uint64_t start = context->origin_ns;
    cuda_retain(origin);
    state_unlock();
    float since = 0;
    cu.cuEventElapsedTime(&since, origin->start, fence->start);
    start += (uint64_t)(int64_t)(since * 1e6);
    if (start < fence->submit_ns || since > MAX_ORIGIN_MS) {
        start = start < fence->submit_ns ? fence->submit_ns : start;
        cuda_retain(fence);
        state_lock();
        struct fence *earlier = context->origin;
        context->origin = fence;
        context->origin_ns = start;
        state_unlock();
        cuda_release(earlier);
    }
    cuda_release(origin);
    return start;
}

static size_t ask_times(struct fence *fence, uint64_t *times)
{
    float took;
    bool timed = cu.cuEventElapsedTime(&took, fence->start, fence->end) == CUDA_SUCCESS;
    if (timed) {
        times[0] = times[1] = fence->submit_ns;
        times[2] = start_on_host(fence);
        times[3] = times[2] + (uint64_t)(took * 1e6);
        times[2] = MAX(times[2], MIN(fence->loaded_ns, times[3] - MIN_KERNEL_NS));
    }
    return timed ? 4 : 0;
}

size_t cuda_times(struct fence *fence, uint64_t *times, size_t count)
{
    if (count < 4 || !fence->submit_ns || !may_ask(fence))
        return 0;
    RELAXED(count = ask_times(fence, times));
    asking--;
    return count;
}
