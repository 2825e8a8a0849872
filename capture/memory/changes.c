#include "capture/memory/changes.h"

#include "capture/core/save.h"
#include "capture/memory/reading.h"

#include <utlist.h>

/* What an allocation held when it was last saved this way. */
struct chunk_list {
    bool valid;
    struct digest *digests;
    struct clc_chunk *chunks;
};

/* Changed chunks on their way through one half of the pinned memory. */
struct load {
    uint8_t *memory;
    size_t numbers[WINDOW_CHUNKS], count;
};

struct crossing {
    struct digester *digester;
    struct queue *queue;
    struct allocation *allocation;
    bool store;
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
    const char *refusal =
        save_chunks(arrived->memory, load_size(crossing, arrived->numbers, arrived->count),
                    crossing->store, chunks);
    for (size_t i = 0; !refusal && i < arrived->count; i++)
        crossing->allocation->chunks->chunks[arrived->numbers[i]] = chunks[i];
    arrived->count = 0;
    return refusal;
}

static const char *move_changes(struct crossing *crossing)
{
    struct digester *digester = crossing->digester;
    struct allocation *allocation = crossing->allocation;
    struct chunk_list *state = allocation->chunks;
    size_t total = clc_chunk_count(allocation->record.size);
    const char *refusal = NULL;
    for (size_t i = 0; !refusal && i < total; i++) {
        if (i % DIGEST_BATCH == 0 && crossing->queue->backend->digest(
                                         digester, crossing->queue, allocation, i,
                                         total - i < DIGEST_BATCH ? total - i : DIGEST_BATCH) != 0)
            return REFUSED_SNAPSHOT;
        const struct digest *digest = &digester->staged[i % DIGEST_BATCH];
        if (state->valid && memcmp(digest, &state->digests[i], sizeof *digest) == 0 &&
            (!crossing->store || state->chunks[i].location))
            continue;
        state->digests[i] = *digest;
        crossing->filling->numbers[crossing->filling->count++] = i;
        if (crossing->filling->count == WINDOW_CHUNKS)
            refusal = rotate(crossing);
    }
    for (int i = 0; !refusal && i < 2; i++)
        refusal = rotate(crossing);
    return refusal;
}

static bool make_state(struct allocation *allocation)
{
    size_t count = clc_chunk_count(allocation->record.size);
    struct chunk_list *state = allocation->chunks =
        track_alloc(1, sizeof *state + count * (sizeof *state->digests + sizeof *state->chunks));
    if (!state)
        return false;
    state->digests = (struct digest *)(state + 1);
    state->chunks = (struct clc_chunk *)(state->digests + count);
    return true;
}

const char *changes_save(struct queue *queue, struct allocation *allocation, bool store,
                         struct clc_content *content)
{
    if (!allocation->chunks && !make_state(allocation))
        return recorder_memory_refusal(0);
    struct digester *digester = borrow(queue);
    const char *refusal = REFUSED_SNAPSHOT;
    if (digester && digester->window) {
        struct crossing crossing = {digester, queue, allocation, .store = store};
        crossing.filling = &crossing.loads[0];
        crossing.arriving = &crossing.loads[1];
        crossing.filling->memory = digester->window;
        crossing.arriving->memory = digester->window + WINDOW_CHUNKS * CLC_CHUNK_SIZE;
        refusal = move_changes(&crossing);
    }
    if (refusal)
        queue_finish(queue);
    give_back(queue, digester);
    allocation->chunks->valid = !refusal;
    return refusal ? refusal
                   : save_tree(allocation->chunks->chunks, allocation->record.size, store, content);
}
