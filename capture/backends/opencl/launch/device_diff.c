#include "capture/backends/opencl/launch/device_diff.h"

#include "capture/backends/opencl/launch/digester.h"
#include "capture/backends/opencl/launch/launch.h"
#include "capture/core/save.h"

#include <stdlib.h>
#include <utlist.h>

/* What an allocation held when it was last saved this way. */
struct diff_state {
    bool valid;
    struct digest *digests;
    struct clc_chunk *chunks;
};

/* Changed chunks on their way through one half of the pinned memory. */
struct load {
    uint8_t *memory;
    size_t numbers[WINDOW_CHUNKS], count;
};

struct transfer {
    struct device_diff *diff;
    cl_command_queue queue;
    struct allocation *allocation;
    bool store;
    struct load loads[2], *filling, *arriving;
};

/* While it is out of the list, nobody can release it. */
static struct device_diff *borrow(struct queue *queue)
{
    struct device_diff *diff;
    state_lock();
    LL_SEARCH_SCALAR(queue->context->diffs, diff, device, queue->device);
    if (diff)
        LL_DELETE(queue->context->diffs, diff);
    state_unlock();
    return diff ? diff : digester_new(queue);
}

static void give_back(struct queue *queue, struct device_diff *diff)
{
    state_lock();
    if (diff)
        LL_PREPEND(queue->context->diffs, diff);
    state_unlock();
}

bool device_diff_ready(struct queue *queue)
{
    struct device_diff *diff = borrow(queue);
    bool ready = diff && diff->window;
    give_back(queue, diff);
    return ready;
}

void device_diff_release(struct context *context)
{
    state_lock();
    struct device_diff *list = context->diffs, *diff, *next;
    context->diffs = NULL;
    state_unlock();
    LL_FOREACH_SAFE (list, diff, next)
        digester_free(diff);
}

void device_diff_forget(struct allocation *allocation)
{
    free(allocation->diff);
    allocation->diff = NULL;
}

static uint64_t load_size(const struct transfer *transfer, const size_t *numbers, size_t count)
{
    return (count - 1) * CLC_CHUNK_SIZE +
           clc_chunk_size(transfer->allocation->record.size, numbers[count - 1]);
}

static bool start_read(const struct transfer *transfer, size_t offset, size_t size,
                       const struct load *load, size_t place)
{
    cl_mem source = transfer->allocation->object.handle;
    cl_event copied = NULL;
    if (!host_may_read(transfer->allocation->record.flags)) {
        cl_mem relay = digester_relay(transfer->diff);
        if (!relay || driver.clEnqueueCopyBuffer(transfer->queue, source, relay, offset, place,
                                                 size, 0, NULL, &copied) != CL_SUCCESS)
            return false;
        source = relay;
        offset = place;
    }
    cl_int status = driver.clEnqueueReadBuffer(transfer->queue, source, CL_FALSE, offset, size,
                                               load->memory + place, copied ? 1 : 0,
                                               copied ? &copied : NULL, NULL);
    if (copied)
        driver.clReleaseEvent(copied);
    return status == CL_SUCCESS;
}

/* One read for each run of neighbours. */
static bool start_reads(const struct transfer *transfer, const struct load *load)
{
    for (size_t first = 0, end; first < load->count; first = end) {
        for (end = first + 1;
             end < load->count && load->numbers[end] == load->numbers[end - 1] + 1;)
            end++;
        if (!start_read(transfer, load->numbers[first] * CLC_CHUNK_SIZE,
                        load_size(transfer, load->numbers + first, end - first), load,
                        first * CLC_CHUNK_SIZE))
            return false;
    }
    return !load->count || driver.clFlush(transfer->queue) == CL_SUCCESS;
}

/* Sends off the load that was being filled, and saves the one before it while it travels. */
static const char *rotate(struct transfer *transfer)
{
    struct load *arrived = transfer->arriving;
    if ((arrived->count && driver.clFinish(transfer->queue) != CL_SUCCESS) ||
        !start_reads(transfer, transfer->filling))
        return REFUSED_SNAPSHOT;
    transfer->arriving = transfer->filling;
    transfer->filling = arrived;
    if (!arrived->count)
        return NULL;
    struct clc_chunk chunks[WINDOW_CHUNKS];
    const char *refusal =
        save_chunks(arrived->memory, load_size(transfer, arrived->numbers, arrived->count),
                    transfer->store, chunks);
    for (size_t i = 0; !refusal && i < arrived->count; i++)
        transfer->allocation->diff->chunks[arrived->numbers[i]] = chunks[i];
    arrived->count = 0;
    return refusal;
}

static const char *move_changes(struct transfer *transfer)
{
    struct device_diff *diff = transfer->diff;
    struct allocation *allocation = transfer->allocation;
    struct diff_state *state = allocation->diff;
    size_t total = clc_chunk_count(allocation->record.size);
    const char *refusal = NULL;
    for (size_t i = 0; !refusal && i < total; i++) {
        if (i % DIGEST_BATCH == 0 &&
            digester_run(diff, transfer->queue, allocation->object.handle, allocation->record.size,
                         i, total - i < DIGEST_BATCH ? total - i : DIGEST_BATCH) != CL_SUCCESS)
            return REFUSED_SNAPSHOT;
        const struct digest *digest = &diff->staged[i % DIGEST_BATCH];
        if (state->valid && memcmp(digest, &state->digests[i], sizeof *digest) == 0 &&
            (!transfer->store || state->chunks[i].location))
            continue;
        state->digests[i] = *digest;
        transfer->filling->numbers[transfer->filling->count++] = i;
        if (transfer->filling->count == WINDOW_CHUNKS)
            refusal = rotate(transfer);
    }
    for (int i = 0; !refusal && i < 2; i++)
        refusal = rotate(transfer);
    return refusal;
}

static bool make_state(struct allocation *allocation)
{
    size_t count = clc_chunk_count(allocation->record.size);
    struct diff_state *state = allocation->diff =
        track_alloc(1, sizeof *state + count * (sizeof *state->digests + sizeof *state->chunks));
    if (!state)
        return false;
    state->digests = (struct digest *)(state + 1);
    state->chunks = (struct clc_chunk *)(state->digests + count);
    return true;
}

const char *device_diff_save(struct queue *queue, struct allocation *allocation, bool store,
                             struct clc_content *content)
{
    if (!allocation->diff && !make_state(allocation))
        return recorder_memory_refusal(0);
    struct device_diff *diff = borrow(queue);
    const char *refusal = REFUSED_SNAPSHOT;
    if (diff && diff->window) {
        struct transfer transfer = {diff, queue->object.handle, allocation, .store = store};
        transfer.filling = &transfer.loads[0];
        transfer.arriving = &transfer.loads[1];
        transfer.filling->memory = diff->window;
        transfer.arriving->memory = diff->window + WINDOW_CHUNKS * CLC_CHUNK_SIZE;
        refusal = move_changes(&transfer);
    }
    if (refusal)
        driver.clFinish(queue->object.handle);
    give_back(queue, diff);
    allocation->diff->valid = !refusal;
    return refusal ? refusal
                   : save_tree(allocation->diff->chunks, allocation->record.size, store, content);
}
