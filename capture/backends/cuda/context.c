/* Devices, contexts and streams. Each is learnt from the driver when it is first used. */
#include "capture/backends/cuda/state.h"
#include "capture/core/moments.h"
#include "capture/core/save.h"
#include "capture/launch/order/await.h"
#include "capture/launch/order/pending.h"
#include "capture/memory/ring.h"
#include "capture/memory/turn.h"

#include <stdlib.h>
#include <utlist.h>

/* A real model writes gigabytes in each step. */
#define DEFAULT_MAX_SIZE ((uint64_t)16 << 30)

enum {
    MAX_DEVICES = 64,
    DEVICE_TYPE_GPU = 4
};

static PER_PROCESS pthread_mutex_t making; /* for what is made once; taken before the state lock */
static PER_PROCESS struct context *_Atomic space;
static PER_PROCESS struct device *devices[MAX_DEVICES];
static PER_PROCESS uint64_t platform;
static PER_PROCESS struct cuda_context *_Atomic contexts;
static PER_PROCESS atomic_uint open_captures;
static pthread_key_t own_stream;

struct context *cuda_space(void)
{
    if (!space) {
        recorder_bound_size(DEFAULT_MAX_SIZE);
        save_in_new_format();
        pthread_mutex_lock(&making);
        if (!space)
            space = context_new(sizeof(struct context), &cuda_backend, NULL);
        pthread_mutex_unlock(&making);
    }
    return space;
}

static struct device *new_device(const struct clc_cuda_device *found)
{
    struct device *device = object_new(sizeof *device, OBJECT_DEVICE, NULL, NULL);
    if (!device)
        return NULL;
    device->driver_code = (const void *)cu.cuInit;
    if (!platform) {
        platform = recorder_new_object_id();
        recorder_write(CLC_RECORD_PLATFORM, &(struct clc_platform){.id = platform,
                                                                   .name = CLC_CUDA_PLATFORM,
                                                                   .vendor = CLC_CUDA_VENDOR,
                                                                   .version = found->driver});
    }
    recorder_write(CLC_RECORD_DEVICE,
                   &(struct clc_device){.id = device->object.id,
                                        .platform = platform,
                                        .domain = CLC_DOMAIN_CUDA,
                                        .name = found->name,
                                        .vendor = CLC_CUDA_VENDOR,
                                        .version = found->version,
                                        .driver = found->driver,
                                        .type = DEVICE_TYPE_GPU,
                                        .compute_units = found->multiprocessors});
    return device;
}

static struct cuda_context *find_context(CUcontext handle)
{
    struct cuda_context *context = contexts;
    while (context && (context->handle != handle || context->dead))
        context = context->next;
    return context;
}

static struct cuda_context *context_of(CUcontext handle)
{
    struct cuda_context *context = find_context(handle);
    struct clc_cuda_device found;
    CUdevice ordinal = -1;
    int reaches_host = 0;
    if (context || !handle || !cuda_space() || cu.cuCtxPushCurrent_v2(handle) != CUDA_SUCCESS)
        return context;
    cu.cuCtxGetDevice(&ordinal);
    cu.cuCtxPopCurrent_v2(&handle);
    if (ordinal < 0 || ordinal >= MAX_DEVICES)
        return NULL;
    clc_cuda_describe(&cu, ordinal, &found);
    cu.cuDeviceGetAttribute(&reaches_host, CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS, ordinal);
    pthread_mutex_lock(&making);
    if (!devices[ordinal])
        devices[ordinal] = new_device(&found);
    if (!(context = find_context(handle)) && devices[ordinal] &&
        (context = track_alloc(1, sizeof *context))) {
        *context =
            (struct cuda_context){handle,           object_id_made(handle), ordinal,
                                  devices[ordinal], reaches_host,           .next = contexts};
        contexts = context;
    }
    pthread_mutex_unlock(&making);
    return context;
}

struct cuda_context *cuda_current_context(void)
{
    CUcontext handle = NULL;
    cu.cuCtxGetCurrent(&handle);
    return context_of(handle);
}

void cuda_hook_new_context(struct api_call *call)
{
    call_forward(call);
    struct cuda_context *context = call->status == CUDA_SUCCESS ? cuda_current_context() : NULL;
    if (context)
        context->created = true;
}

static void destroy_stream(void *object)
{
    struct stream *stream = object;
    if (stream->last)
        cuda_release(stream->last);
    queue_destroy(stream);
}

static struct stream *new_stream(struct cuda_context *context, CUstream handle)
{
    struct stream *stream =
        (struct stream *)queue_new(sizeof *stream, space, context->device, handle, destroy_stream);
    if (!stream)
        return NULL;
    stream->handle = handle;
    stream->queue.home = stream->context = context;
    recorder_write(CLC_RECORD_QUEUE, &(struct clc_queue){.id = object_id(stream),
                                                         .context = context->id,
                                                         .device = object_id(context->device)});
    return stream;
}

static void close_stream(struct stream *stream)
{
    turn_begin_write(space);
    queue_close(&stream->queue);
    pending_hand_over(&stream->queue);
    turn_end_write(space);
}

/* The thread ends, or has gone on to another context. */
static void end_own_stream(void *stream)
{
    enum intercept_caller caller = intercept_set_caller(INTERCEPT_INSIDE);
    if (((struct queue *)stream)->context == space) { /* not in a forked child */
        close_stream(stream);
        object_drop(stream);
    }
    intercept_set_caller(caller);
}

static void make_key(void)
{
    pthread_key_create(&own_stream, end_own_stream);
}

static struct stream *per_thread_stream(struct cuda_context *context)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_key);
    struct stream *stream = pthread_getspecific(own_stream);
    if (stream && stream->context == context)
        return stream;
    if (stream)
        end_own_stream(stream);
    stream = new_stream(context, CU_STREAM_PER_THREAD);
    pthread_setspecific(own_stream, stream);
    return stream;
}

static struct stream *legacy_stream(struct cuda_context *context)
{
    pthread_mutex_lock(&making);
    if (!context->legacy)
        context->legacy = new_stream(context, CU_STREAM_LEGACY);
    pthread_mutex_unlock(&making);
    return context->legacy;
}

static struct stream *created_stream(CUstream handle)
{
    struct stream *stream = object_find(handle, OBJECT_QUEUE);
    CUcontext owner;
    if (stream && !stream->context->dead)
        return stream;
    struct cuda_context *context =
        cu.cuStreamGetCtx(handle, &owner) == CUDA_SUCCESS ? context_of(owner) : NULL;
    pthread_mutex_lock(&making);
    stream = context ? object_find(handle, OBJECT_QUEUE) : NULL;
    if (context && (!stream || stream->context != context) &&
        (stream = new_stream(context, handle)))
        object_publish(stream);
    pthread_mutex_unlock(&making);
    return stream;
}

static CUstream explicit_handle(const struct api_call *call, CUstream handle)
{
    return handle ? handle : cuda_is_twin(call->function) ? CU_STREAM_PER_THREAD : CU_STREAM_LEGACY;
}

static bool is_capturing(CUstream handle)
{
    CUstreamCaptureStatus status;
    return cu.cuStreamIsCapturing(handle, &status) == CUDA_SUCCESS &&
           status != CU_STREAM_CAPTURE_STATUS_NONE;
}

struct stream *cuda_stream_of(const struct api_call *call, CUstream handle)
{
    handle = explicit_handle(call, handle);
    if (open_captures && is_capturing(handle))
        return NULL;
    if (handle != CU_STREAM_LEGACY && handle != CU_STREAM_PER_THREAD)
        return created_stream(handle);
    struct cuda_context *context = cuda_current_context();
    if (!context)
        return NULL;
    return handle == CU_STREAM_LEGACY ? legacy_stream(context) : per_thread_stream(context);
}

void cuda_hook_new_stream(struct api_call *call)
{
    call_forward(call);
    if (call->status == CUDA_SUCCESS)
        created_stream(*ARGS(call, cuStreamCreate)->stream);
}

void cuda_hook_end_stream(struct api_call *call)
{
    CUstream handle = ARGS(call, cuStreamDestroy_v2)->hStream;
    struct stream *stream = object_find(handle, OBJECT_QUEUE);
    if (stream)
        close_stream(stream);
    object_remove(handle);
    call_forward(call);
}

/* The app may have learnt that commands have finished. */
void cuda_hook_wait(struct api_call *call)
{
    call_forward(call);
    if (space && call->status != CUDA_ERROR_NOT_READY)
        pending_harvest_context(space);
}

void cuda_hook_begin_capture(struct api_call *call)
{
    open_captures++;
    call_forward(call);
    if (call->status != CUDA_SUCCESS)
        open_captures--;
}

/* A capture that has failed ends too, with an error. */
void cuda_hook_end_capture(struct api_call *call)
{
    CUstream handle = explicit_handle(call, ARGS(call, cuStreamEndCapture)->hStream);
    bool was_open = open_captures && is_capturing(handle);
    call_forward(call);
    if (was_open && !is_capturing(handle))
        open_captures--;
}

static bool may_end(const struct cuda_context *context, struct api_call *call)
{
    const uint64_t *device = call_slot(call, "dev");
    return !context->dead && (device ? !context->created && context->ordinal == (CUdevice)*device
                                     : context->handle == call_pointer(call, "ctx"));
}

static void await_stream(struct queue *queue, void *call)
{
    struct fence *last;
    if (may_end(((struct stream *)queue)->context, call) &&
        cuda_mark(queue, (struct wait_list){0}, true, &last) == 0) {
        await_command(queue, last);
        cuda_release(last);
    }
}

static void close_if_dead(struct queue *queue, void *unused)
{
    (void)unused;
    if (((struct stream *)queue)->context->dead) {
        queue_close(queue);
        pending_hand_over(queue);
    }
}

/* Only the driver knows whether a release was the last. */
void cuda_hook_end_context(struct api_call *call)
{
    if (!space) {
        call_forward(call);
        return;
    }
    turn_begin_write(space);
    context_visit_queues(space, QUEUES_PENDING, await_stream, call);
    pending_harvest_context(space);
    cuda_count_quiet(1);
    call_forward(call);
    struct cuda_context *context;
    LL_FOREACH (contexts, context) {
        unsigned flags;
        int active = 0;
        if (call->status != CUDA_SUCCESS || !may_end(context, call))
            continue;
        if (call_slot(call, "dev"))
            cu.cuDevicePrimaryCtxGetState(context->ordinal, &flags, &active);
        if (active)
            continue;
        context->dead = true;
        ring_close(space, context);
        cuda_forget_memory(context);
    }
    cuda_count_quiet(-1);
    context_visit_queues(space, QUEUES_OPEN, close_if_dead, NULL);
    turn_end_write(space);
}
