/* A libcuda.so.1 for machines with no GPU. One thread does the work of all streams, in order and
 * behind the app's back. It has what app.c, capture and replay use. */
#include "tests/cuda/driver.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static struct work *queued;
static _Atomic(CUstream) capturing;
static _Atomic CUresult fault;
static _Atomic bool invalidated;
static struct clc_CUcontext {
    CUdevice device;
} primaries[] = {{0}, {1}};
_Thread_local CUdevice running_device = -1;
static _Thread_local CUcontext contexts[8];
static _Thread_local size_t depth;
static _Thread_local CUstreamCaptureMode capture_mode;

static void *run_device(void *unused)
{
    pthread_mutex_lock(&lock);
    for (;;) {
        while (!queued)
            pthread_cond_wait(&changed, &lock);
        struct work *work = queued;
        pthread_mutex_unlock(&lock);
        running_device = work->device;
        fault = fault ? fault : work->run(work);
        pthread_mutex_lock(&lock);
        queued = work->next;
        free(work->held);
        free(work);
        pthread_cond_broadcast(&changed);
    }
    return NULL;
}

static void start_device(void)
{
    pthread_t thread;
    pthread_create(&thread, NULL, run_device, NULL);
    pthread_detach(thread);
}

CUdevice current_device(void)
{
    return contexts[depth] ? contexts[depth]->device : 0;
}

/* A stream's handle tells its device. */
static CUdevice device_of(CUstream stream)
{
    return (uintptr_t)stream < 0x1000 ? current_device() : (CUdevice)((uintptr_t)stream >> 3 & 1);
}

bool is_captured(CUstream stream)
{
    return stream && stream == capturing;
}

CUresult submit(CUstream stream, struct work work)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    invalidated |= is_captured(stream);
    if (!contexts[depth] || fault) {
        free(work.held);
        return fault ? fault : CUDA_ERROR_INVALID_CONTEXT;
    }
    work.device = device_of(stream);
    pthread_once(&once, start_device);
    pthread_mutex_lock(&lock);
    struct work **end = &queued;
    while (*end)
        end = &(*end)->next;
    *end = memcpy(malloc(sizeof work), &work, sizeof work);
    pthread_cond_broadcast(&changed);
    pthread_mutex_unlock(&lock);
    return CUDA_SUCCESS;
}

static CUresult refuse_in_capture(void)
{
    bool refused = capturing && capture_mode != CU_STREAM_CAPTURE_MODE_RELAXED;
    invalidated |= refused;
    return refused ? CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED : fault;
}

_Atomic unsigned unprinted;

static CUresult drain(void)
{
    pthread_mutex_lock(&lock);
    while (queued)
        pthread_cond_wait(&changed, &lock);
    pthread_mutex_unlock(&lock);
    return refuse_in_capture();
}

CUresult finish(void)
{
    CUresult result = drain();
    for (unsigned lines = atomic_exchange(&unprinted, 0); lines; lines--)
        puts("said");
    return result;
}

static int attribute_value(CUdevice_attribute attribute)
{
    static const int values[] = {[CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK] = 1024,
                                 [CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X] = 1024,
                                 [CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y] = 1024,
                                 [CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z] = 64,
                                 [CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT] = 1,
                                 [CU_DEVICE_ATTRIBUTE_WARP_SIZE] = 32,
                                 [CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT] = 1,
                                 [CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS] = 1,
                                 [CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS] = 1,
                                 [CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE] = 1 << 20,
                                 [CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR] = 9,
                                 [CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN] = 1 << 17};
    return attribute < CLC_COUNT(values) ? values[attribute] : 0;
}

SUCCEEDS(cuInit, (unsigned flags), )
SUCCEEDS(cuDriverGetVersion, (int *version), *version = 13000)
SUCCEEDS(cuGetErrorName, (CUresult error, const char **name), *name = "an error")
SUCCEEDS(cuDeviceGetCount, (int *count), *count = getenv("TEST_CUDA_TWO_DEVICES") ? 2 : 1)
SUCCEEDS(cuDeviceGet, (CUdevice * device, int ordinal), *device = ordinal)
SUCCEEDS(cuDeviceGetName, (char *name, int size, CUdevice device),
         snprintf(name, (size_t)size, "Test GPU"))
SUCCEEDS(cuDeviceGetPCIBusId, (char *id, int size, CUdevice device),
         snprintf(id, (size_t)size, "0000:00:00.0"))
SUCCEEDS(cuDeviceTotalMem_v2, (size_t * size, CUdevice device), *size = 1 << 30)
SUCCEEDS(cuDeviceGetAttribute, (int *value, CUdevice_attribute attribute, CUdevice device),
         *value = attribute_value(attribute))
SUCCEEDS(cuDevicePrimaryCtxRetain, (CUcontext * context, CUdevice device),
         *context = &primaries[device])
SUCCEEDS(cuDevicePrimaryCtxRelease_v2, (CUdevice device), finish())
SUCCEEDS(cuDevicePrimaryCtxGetState, (CUdevice device, unsigned *flags, int *active),
         *flags = *active = 0)
SUCCEEDS(cuCtxSetCurrent, (CUcontext context), contexts[depth] = context)
SUCCEEDS(cuCtxGetCurrent, (CUcontext * context), *context = contexts[depth])
SUCCEEDS(cuCtxPushCurrent_v2, (CUcontext context), contexts[++depth] = context)
SUCCEEDS(cuCtxPopCurrent_v2, (CUcontext * context), *context = contexts[depth--])
SUCCEEDS(cuCtxGetDevice, (CUdevice * device), *device = current_device())
SUCCEEDS(cuStreamGetCtx, (CUstream stream, CUcontext *context),
         *context = &primaries[device_of(stream)])
SUCCEEDS(cuStreamDestroy_v2, (CUstream stream), )
SUCCEEDS(cuStreamWaitEvent, (CUstream stream, CUevent event, unsigned flags), )
SUCCEEDS(cuStreamBeginCapture_v2, (CUstream stream, CUstreamCaptureMode mode), capturing = stream)
SUCCEEDS(cuStreamIsCapturing, (CUstream stream, CUstreamCaptureStatus *status),
         *status = is_captured(stream))
SUCCEEDS(cuThreadExchangeStreamCaptureMode, (CUstreamCaptureMode * mode),
         CUstreamCaptureMode former = capture_mode;
         capture_mode = *mode; *mode = former)

CUresult cuCtxSynchronize(void)
{
    return finish();
}

CUresult cuStreamCreate(CUstream *stream, unsigned flags)
{
    static _Atomic uintptr_t count;
    *stream = (CUstream)(0x1000 + 16 * count++ + 8 * (uintptr_t)current_device());
    return CUDA_SUCCESS;
}

CUresult cuStreamSynchronize(CUstream stream)
{
    return finish();
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph *made)
{
    capturing = NULL;
    *made = take_captured();
    return invalidated ? CUDA_ERROR_STREAM_CAPTURE_INVALIDATED : CUDA_SUCCESS;
}

static CUresult run_host_function(struct work *work)
{
    ((CUhostFn)work->words[0])((void *)work->words[1]);
    return CUDA_SUCCESS;
}

CUresult cuLaunchHostFunc(CUstream stream, CUhostFn function, void *data)
{
    return submit(
        stream, (struct work){run_host_function, .words = {(uintptr_t)function, (uintptr_t)data}});
}

static struct clc_CUevent {
    CUdevice device;
    _Atomic unsigned pending;
    _Atomic double milliseconds;
} events[1 << 16];

static CUresult run_event(struct work *work)
{
    CUevent event = (CUevent)work->words[0];
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    event->milliseconds = (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
    event->pending--;
    return CUDA_SUCCESS;
}

CUresult cuEventCreate(CUevent *event, unsigned flags)
{
    static _Atomic size_t count;
    *event = &events[count++ % CLC_COUNT(events)];
    (*event)->device = current_device();
    return CUDA_SUCCESS;
}

SUCCEEDS(cuEventDestroy_v2, (CUevent event), )

CUresult cuEventRecord(CUevent event, CUstream stream)
{
    if (event->device != device_of(stream))
        return CUDA_ERROR_INVALID_HANDLE;
    event->pending++;
    return submit(stream, (struct work){run_event, .words = {(uintptr_t)event}});
}

CUresult cuEventQuery(CUevent event)
{
    CUresult result = refuse_in_capture();
    return result || !event->pending ? result : CUDA_ERROR_NOT_READY;
}

CUresult cuEventSynchronize(CUevent event)
{
    return drain();
}

CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end)
{
    *milliseconds = (float)(end->milliseconds - start->milliseconds);
    return start->pending || end->pending ? CUDA_ERROR_NOT_READY : refuse_in_capture();
}

/* Like the real one, it gives the newest version, or with flag 2 the one for per-thread streams. */
CUresult cuGetProcAddress_v2(const char *symbol, void **function, int version, uint64_t flags,
                             CUdriverProcAddressQueryResult *status)
{
    static const char *const suffixes[] = {"_ptsz", "_v2", ""};
    char name[128];
    Dl_info self;
    dladdr(primaries, &self);
    void *library = dlopen(self.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
    *function = NULL;
    for (size_t i = flags != 2; i < CLC_COUNT(suffixes) && !*function; i++) {
        snprintf(name, sizeof name, "%s%s", symbol, suffixes[i]);
        *function = dlsym(library, name);
    }
    if (status)
        *status = *function ? CU_GET_PROC_ADDRESS_SUCCESS : CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
    return CUDA_SUCCESS;
}
