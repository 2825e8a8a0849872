#include "tests/engine/memory_backend.h"

#include "capture/launch/transfer.h"
#include "capture/memory/changes.h"
#include "capture/memory/host_data.h"
#include "capture/memory/reading.h"

#include <stdlib.h>
#include <utlist.h>

/* No process can map such an address. */
#define DEVICE_BIT ((uint64_t)1 << 62)

struct fence {
    struct fence *prev, *next;
    atomic_int references;
    bool passed;
    device_kernel *kernel;
    uint64_t address, value;
    void *to;
    const void *from;
    size_t size;
};

struct device_counts device_counts;
atomic_bool device_hangs;
static PER_PROCESS pthread_mutex_t lock;
static PER_PROCESS struct fence *queued; /* of all queues */

uint8_t *device_bytes(uint64_t address)
{
    return as_pointer(address & ~DEVICE_BIT);
}

static void retain(struct fence *fence)
{
    fence->references++;
}

static void release(struct fence *fence)
{
    if (--fence->references == 0) {
        device_counts.fences--;
        free(fence);
    }
}

static struct fence *enqueue(struct fence work)
{
    struct fence *fence = memcpy(malloc(sizeof work), &work, sizeof work);
    fence->references = 2;
    device_counts.fences++;
    pthread_mutex_lock(&lock);
    DL_APPEND(queued, fence);
    pthread_mutex_unlock(&lock);
    return fence;
}

/* Runs what is queued, and says whether the fence, which may be NULL, has been passed. */
static int status(struct fence *fence)
{
    pthread_mutex_lock(&lock);
    while (queued && !device_hangs) {
        struct fence *work = queued;
        DL_DELETE(queued, work);
        if (work->kernel)
            work->kernel(work->address, work->value);
        if (work->size)
            memcpy(work->to, work->from, work->size);
        work->passed = true;
        release(work);
    }
    int waiting = fence && !fence->passed;
    pthread_mutex_unlock(&lock);
    return waiting;
}

static int finish(struct queue *queue)
{
    (void)queue;
    return status(NULL);
}

static struct fence *submit(struct api_call *call, struct queue *queue)
{
    (void)queue;
    const struct fence *work = as_pointer(call->slots[0]);
    return work->kernel || work->size ? enqueue(*work) : NULL;
}

static int mark(struct queue *queue, struct wait_list waits, bool after_all, struct fence **fence)
{
    (void)queue, (void)waits, (void)after_all;
    *fence = enqueue((struct fence){0});
    return 0;
}

static void read_view(struct chain *chain, const struct view *view, void *to, bool whole_pages)
{
    (void)whole_pages;
    size_t size = host_region_size(&view->shape);
    device_counts.bytes_read += size;
    chain_add(chain, 0,
              enqueue((struct fence){
                  .to = to, .from = device_bytes(as_slot(view->handle)), .size = size}));
}

static struct digester *digester_new(const struct queue *queue)
{
    struct digester *digester = malloc(sizeof *digester);
    *digester = (struct digester){.device = queue->device,
                                  .window = malloc(WINDOW_SIZE),
                                  .staged = calloc(DIGEST_BATCH, sizeof(struct digest))};
    return digester;
}

static int digest(struct digester *digester, struct queue *queue,
                  const struct allocation *allocation, uint64_t first, size_t count)
{
    finish(queue);
    for (size_t i = 0; i < count; i++) {
        struct clc_hash hash =
            clc_hash_bytes(device_bytes(allocation->record.address) + (first + i) * CLC_CHUNK_SIZE,
                           clc_chunk_size(allocation->record.size, first + i));
        digester->staged[i] = (struct digest){{hash.low, hash.high}};
    }
    device_counts.chunks_digested += count;
    return 0;
}

static size_t times(struct fence *fence, uint64_t *out, size_t count)
{
    (void)fence;
    for (size_t i = 0; i < count; i++)
        out[i] = 100 + (i >= 3 ? DEVICE_KERNEL_NS : 0);
    return count;
}

static const struct backend backend = {
    .domain = CLC_DOMAIN_CUDA,
    .allows_any_pointer = true,
    .submit = submit,
    .mark = mark,
    .finish = finish,
    .status = status,
    .retain = retain,
    .release = release,
    .read = read_view,
    .digester_new = digester_new,
    .digest = digest,
    .times = times,
};

struct queue *device_add_queue(const struct queue *beside)
{
    return queue_new(sizeof(struct queue), beside->context, beside->device, NULL, queue_destroy);
}

struct queue *device_open(void)
{
    if (!recorder_start())
        abort();
    return device_add_queue(
        &(struct queue){.context = context_new(sizeof(struct context), &backend, NULL),
                        .device = object_new(sizeof(struct device), OBJECT_DEVICE, NULL, NULL)});
}

uint64_t device_allocate(const struct queue *queue, size_t size)
{
    /* A byte more, since a launch also reaches the allocation that ends where its own starts. */
    struct clc_allocation record = {.kind = CLC_ALLOCATION_USM_DEVICE,
                                    .size = size,
                                    .address = as_slot(calloc(1, size + 1)) | DEVICE_BIT};
    struct allocation *allocation =
        allocation_new(queue->context, as_pointer(record.address), &record, true);
    allocation->unwatched = allocation->needs_calls = true;
    pointers_add(allocation);
    return record.address;
}

static struct api_call call_for(const struct fence *work)
{
    static const struct clc_api_function function = {.name = "enqueue"};
    return (struct api_call){
        .function = &function, .id = recorder_new_call_id(), .slots = {as_slot(work)}};
}

void device_upload(struct queue *queue, uint64_t address, const void *data, size_t size)
{
    struct fence work = {.to = device_bytes(address), .from = data, .size = size};
    struct api_call call = call_for(&work);
    struct allocation *target = pointers_take(queue->context, address);
    struct view view = view_of(target, address - target->record.address, size);
    struct transfer transfer = {.call = &call,
                                .is = {.queue = queue, .command.kind = CLC_COMMAND_WRITE}};
    transfer_look_ahead(&transfer, target);
    if (transfer_submit(&transfer, target)) {
        order_define(transfer.is.ticket, &view);
        transfer_cross(&transfer, &view, host_region_flat(data, size), false);
        transfer_end(&transfer);
    }
    object_drop(target);
}

void device_launch(struct queue *queue, const char *name, unsigned pointer_uses,
                   device_kernel *kernel, uint64_t address, uint64_t value)
{
    struct fence work = {.kernel = kernel, .address = address, .value = value};
    struct api_call call = call_for(&work);
    struct launch *launch = launch_new(queue, name, 2);
    launch->pointer_uses = pointer_uses;
    launch->record.dimensions = 1;
    recorder_name(name, &launch->record.kernel);
    launch_set_value(launch, 0, (struct clc_bytes){(const uint8_t *)&address, sizeof address},
                     true);
    launch_set_value(launch, 1, (struct clc_bytes){(const uint8_t *)&value, sizeof value}, true);
    launch_end_arguments(launch);
    launch_run(launch, &call);
}

void device_finish(struct queue *queue)
{
    finish(queue);
    pending_harvest_context(queue->context);
}
