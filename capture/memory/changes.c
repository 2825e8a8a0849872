#include "capture/memory/changes.h"

#include "capture/core/save.h"
#include "capture/memory/ring.h"

#include <stdlib.h>
#include <utlist.h>

/* Changed chunks on their way through one half of the pinned memory. */
struct load {
    uint8_t *memory;
    size_t numbers[WINDOW_CHUNKS], count;
};

struct crossing {
    struct digester *digester;
    struct queue *queue;
    struct allocation *allocation;
    struct onlooker *onlooker;
    bool store, knows_last, forgets;
    struct load loads[2], *filling, *arriving;
};

/* While it is out of the list, nobody can release it. */
static struct digester *borrow(struct queue *queue)
{
    struct digester *digester;
    state_lock();
    LL_SEARCH_SCALAR(queue->context->digesters, digester, device, queue->device);
    if (digester)
        LL_DELETE(queue->context->digesters, digester);
    state_unlock();
    return digester ? digester : queue->backend->digester_new(queue);
}

static void give_back(struct queue *queue, struct digester *digester)
{
    state_lock();
    if (digester)
        LL_PREPEND(queue->context->digesters, digester);
    state_unlock();
}

bool changes_ready(struct queue *queue)
{
    struct digester *digester = borrow(queue);
    bool ready = digester && digester->window;
    give_back(queue, digester);
    return ready;
}

void changes_release(struct context *context)
{
    ring_close(context, NULL);
    state_lock();
    struct digester *list = context->digesters, *digester, *next;
    context->digesters = NULL;
    state_unlock();
    LL_FOREACH_SAFE (list, digester, next)
        context->backend->digester_free(digester);
}

static uint64_t load_size(const struct crossing *crossing, const size_t *numbers, size_t count)
{
    return (count - 1) * CLC_CHUNK_SIZE +
           clc_chunk_size(crossing->allocation->record.size, numbers[count - 1]);
}

/* One read for each run of neighbours. */
static bool start_reads(const struct crossing *crossing, const struct load *load)
{
    struct chain chain = {.queue = crossing->queue, .keeps_fences = !crossing->queue->in_order};
    for (size_t first = 0, end; first < load->count; first = end) {
        for (end = first + 1;
             end < load->count && load->numbers[end] == load->numbers[end - 1] + 1;)
            end++;
        struct view run = view_of(crossing->allocation, load->numbers[first] * CLC_CHUNK_SIZE,
                                  load_size(crossing, load->numbers + first, end - first));
        chain.queue->backend->read(&chain, &run, load->memory + first * CLC_CHUNK_SIZE, false);
    }
    if (load->count)
        queue_flush(chain.queue);
    chain_free(&chain);
    return !chain.error;
}

/* Sends off the load that was being filled, and saves the one before it while it travels. */
static const char *rotate(struct crossing *crossing)
{
    struct load *arrived = crossing->arriving;
    if ((arrived->count && queue_finish(crossing->queue) != 0) ||
        !start_reads(crossing, crossing->filling))
        return REFUSED_SNAPSHOT;
    crossing->arriving = crossing->filling;
    crossing->filling = arrived;
    if (!arrived->count)
        return NULL;
    struct clc_chunk chunks[WINDOW_CHUNKS];
    struct clc_bytes bytes = {arrived->memory,
                              load_size(crossing, arrived->numbers, arrived->count)};
    const char *refusal = save_chunks(bytes.data, bytes.size, crossing->store, chunks);
    crossing->forgets = crossing->forgets || crossing->onlooker->look(crossing->onlooker, bytes);
    for (size_t i = 0; !refusal && i < arrived->count; i++)
        crossing->allocation->chunks[arrived->numbers[i]] = chunks[i];
    arrived->count = 0;
    return refusal;
}

static const char *move_changes(struct crossing *crossing)
{
    struct digester *digester = crossing->digester;
    struct allocation *allocation = crossing->allocation;
    size_t total = clc_chunk_count(allocation->record.size);
    struct digest *digests = (struct digest *)(allocation->chunks + total);
    const char *refusal = NULL;
    for (size_t i = 0; !refusal && i < total; i++) {
        if (i % DIGEST_BATCH == 0 && crossing->queue->backend->digest(
                                         digester, crossing->queue, allocation, i,
                                         total - i < DIGEST_BATCH ? total - i : DIGEST_BATCH) != 0)
            return REFUSED_SNAPSHOT;
        const struct digest *digest = &digester->staged[i % DIGEST_BATCH];
        if (crossing->knows_last && memcmp(digest, &digests[i], sizeof *digest) == 0 &&
            (!crossing->store || allocation->chunks[i].location))
            continue;
        digests[i] = *digest;
        crossing->filling->numbers[crossing->filling->count++] = i;
        if (crossing->filling->count == WINDOW_CHUNKS)
            refusal = rotate(crossing);
    }
    for (int i = 0; !refusal && i < 2; i++)
        refusal = rotate(crossing);
    return refusal;
}

const char *changes_save(struct queue *queue, struct allocation *allocation, bool store,
                         struct onlooker *onlooker, struct clc_content *content)
{
    bool knows_last = allocation->chunks;
    if (!knows_last &&
        !(allocation->chunks = track_alloc(clc_chunk_count(allocation->record.size),
                                           sizeof(struct clc_chunk) + sizeof(struct digest))))
        return recorder_memory_refusal(0);
    struct digester *digester = borrow(queue);
    const char *refusal = REFUSED_SNAPSHOT;
    struct crossing crossing = {digester, queue, allocation,
                                onlooker, store, .knows_last = knows_last};
    if (digester && digester->window) {
        crossing.filling = &crossing.loads[0];
        crossing.arriving = &crossing.loads[1];
        crossing.filling->memory = digester->window;
        crossing.arriving->memory = digester->window + WINDOW_CHUNKS * CLC_CHUNK_SIZE;
        refusal = move_changes(&crossing);
    }
    if (!refusal)
        refusal = save_tree(allocation->chunks, allocation->record.size, store, content);
    if (refusal)
        queue_finish(queue);
    else
        save_hold(&allocation->tree, *content);
    if (refusal || crossing.forgets) {
        free(allocation->chunks);
        allocation->chunks = NULL;
    }
    give_back(queue, digester);
    return refusal;
}
