/* Where the ledger's tracks and jobs lie. */
#include "format/ring/ledger.h"

enum {
    LEAST_ORDER = 7,
    FIRST_BLOCK = sizeof(struct ledger_head)
};

void ledger_begin(struct ledger *ledger, void *memory, const struct sweep *plan)
{
    ledger->head = memory;
    ledger->head->plan = *plan;
    ledger->head->end = FIRST_BLOCK;
}

static uint64_t track_size(const struct ledger *ledger, uint64_t size)
{
    size_t each = ledger->head->plan.slot_size ? 0 : sizeof(struct replaced);
    return sizeof(struct ledger_track) + clc_chunk_count(size) * (sizeof(struct clc_chunk) + each);
}

struct replaced *ledger_replaced(struct ledger_track *track)
{
    return (void *)(track->chunks + clc_chunk_count(track->size));
}

static uint64_t job_size(const struct ledger *ledger, const struct ledger_job *job)
{
    uint64_t sums = (job->count - job->memory_count) * sizeof(struct probe) +
                    job->array_count * sizeof(struct clc_array_digest) +
                    job->count * sizeof(struct clc_change_digest);
    return sizeof *job + job->count * sizeof *job->readings +
           job->unwritten_count * sizeof(struct clc_span) +
           (ledger->head->plan.slot_size ? 0 : sums);
}

struct clc_span *ledger_unwritten(struct ledger_job *job)
{
    return (void *)(job->readings + job->count);
}

struct sums ledger_sums(struct ledger_job *job)
{
    struct sums sums = {job->memory_count, job->count - job->memory_count, job->array_count,
                        .probes = (void *)(ledger_unwritten(job) + job->unwritten_count)};
    sums.arrays = (void *)(sums.probes + sums.probe_count);
    sums.changes = (void *)(sums.arrays + sums.array_count);
    return sums;
}

/* It is free until its maker says otherwise. The first `zeroed` bytes are zeros. */
static void *block_new(struct ledger *ledger, uint64_t size, size_t zeroed, void *owner)
{
    uint32_t order = LEAST_ORDER;
    if (size > LEDGER_SIZE)
        return NULL;
    while ((uint64_t)1 << order < size)
        order++;
    pthread_mutex_lock(&ledger->lock);
    struct ledger_block *block = ledger_at(ledger, ledger->free_blocks[order]);
    uint32_t end = ledger->head->end;
    if (block) {
        ledger->free_blocks[order] = block->next_free;
    } else if ((size_t)1 << order <= LEDGER_SIZE - end) {
        block = ledger_at(ledger, end);
        block->order = order;
        ledger->head->end = end + (1u << order);
    }
    pthread_mutex_unlock(&ledger->lock);
    if (block) {
        memset(block + 1, 0, zeroed - sizeof *block);
        block->owner = owner;
    }
    return block;
}

void ledger_free(struct ledger *ledger, struct ledger_block *block)
{
    block->use = LEDGER_FREE;
    pthread_mutex_lock(&ledger->lock);
    block->next_free = ledger->free_blocks[block->order];
    ledger->free_blocks[block->order] = ledger_offset(ledger, block);
    pthread_mutex_unlock(&ledger->lock);
}

struct ledger_track *ledger_track_new(struct ledger *ledger, uint64_t size, void *owner)
{
    struct ledger_track *track =
        block_new(ledger, track_size(ledger, size),
                  sizeof *track + clc_chunk_count(size) * sizeof *track->chunks, owner);
    if (track) {
        track->size = size;
        atomic_store_explicit(&track->block.use, LEDGER_TRACK, memory_order_release);
    }
    return track;
}

struct ledger_job *ledger_job_new(struct ledger *ledger, const struct sums *sums,
                                  size_t unwritten_count, void *owner)
{
    struct ledger_job shape = {.count = (uint32_t)(sums->memory_count + sums->probe_count),
                               .memory_count = (uint32_t)sums->memory_count,
                               .array_count = (uint32_t)sums->array_count,
                               .unwritten_count = (uint32_t)unwritten_count};
    uint64_t size = job_size(ledger, &shape);
    struct ledger_job *job = block_new(ledger, size, size, owner);
    if (!job)
        return NULL;
    job->count = shape.count;
    job->memory_count = shape.memory_count;
    job->array_count = shape.array_count;
    job->unwritten_count = shape.unwritten_count;
    if (sums->probe_count) {
        struct sums own = ledger_sums(job);
        memcpy(own.probes, sums->probes, sums->probe_count * sizeof *own.probes);
        memcpy(own.arrays, sums->arrays, sums->array_count * sizeof *own.arrays);
    }
    atomic_store_explicit(&job->block.use, LEDGER_JOB, memory_order_release);
    return job;
}

static uint32_t after(const struct ledger *ledger, const struct ledger_block *block)
{
    return ledger_offset(ledger, block) + (1u << block->order);
}

struct ledger_job *ledger_next_job(const struct ledger *ledger, const struct ledger_job *job)
{
    for (uint32_t at = job ? after(ledger, &job->block) : FIRST_BLOCK; at < ledger->head->end;) {
        struct ledger_job *next = ledger_at(ledger, at);
        if (next->block.use == LEDGER_JOB && next->launch && !next->is_over)
            return next;
        at = after(ledger, &next->block);
    }
    return NULL;
}

/* NULL unless a whole block lies there. */
static void *block_at(const struct ledger *ledger, uint32_t offset)
{
    struct ledger_block *block = ledger_at(ledger, offset);
    uint32_t end = ledger->head->end;
    bool fits = offset >= FIRST_BLOCK && offset < end &&
                (offset - FIRST_BLOCK) % (1u << LEAST_ORDER) == 0 &&
                block->order - LEAST_ORDER < 32 - LEAST_ORDER && 1u << block->order <= end - offset;
    return fits ? block : NULL;
}

static struct ledger_track *sound_track(const struct ledger *ledger, uint32_t offset)
{
    struct ledger_track *track = block_at(ledger, offset);
    if (!track || track->block.use != LEDGER_TRACK || track->size > CLC_MAX_CONTENT_SIZE ||
        track_size(ledger, track->size) > 1u << track->block.order ||
        track->replaced_count > (ledger->head->plan.slot_size ? 0 : clc_chunk_count(track->size)))
        return NULL;
    for (size_t i = 0; i < track->replaced_count; i++)
        if (ledger_replaced(track)[i].index >= clc_chunk_count(track->size))
            return NULL;
    return track;
}

static struct ledger_job *sound_job(const struct ledger *ledger, uint32_t offset)
{
    struct ledger_job *job = block_at(ledger, offset);
    if (!job || job->block.use != LEDGER_JOB || job->memory_count > job->count ||
        job->array_count > job->count - job->memory_count ||
        (ledger->head->plan.slot_size && job->count != job->memory_count) ||
        job_size(ledger, job) > 1u << job->block.order || job->reason[LEDGER_TEXT_SIZE - 1] ||
        job->caveat[LEDGER_TEXT_SIZE - 1])
        return NULL;
    uint64_t unwritten_count = 0;
    for (size_t i = 0; i < job->count; i++) {
        const struct ledger_track *track = sound_track(ledger, job->readings[i].track);
        size_t array = i - job->memory_count;
        unwritten_count += job->readings[i].unwritten_count;
        if (!track ||
            (array < job->array_count && ledger_sums(job).arrays[array].size != track->size))
            return NULL;
    }
    return unwritten_count <= job->unwritten_count ? job : NULL;
}

static bool flight_is_sound(const struct ledger *ledger, const struct flight *flight)
{
    bool has_job = flight->is_output && flight->job;
    const struct ledger_job *job = has_job ? sound_job(ledger, flight->job) : NULL;
    if (flight->count > SWEEP_PARTS || (has_job && !job))
        return false;
    for (const struct flown *part = flight->parts; part < flight->parts + flight->count; part++)
        if (!sound_track(ledger, part->track) ||
            (job &&
             (part->reading >= job->count || job->readings[part->reading].track != part->track)))
            return false;
    return true;
}

bool ledger_is_sound(const struct ledger *ledger, size_t ring_size)
{
    const struct ledger_head *head = ledger->head;
    uint64_t slots = (uint64_t)head->plan.slot_mask + 1;
    bool is_sound =
        head->end <= LEDGER_SIZE && head->plan.entries % sizeof(uint64_t) == 0 &&
        head->plan.entries + slots * sizeof(struct ring_entry) <= ring_size &&
        head->plan.slots + (head->plan.slot_size ? slots * CLC_CHUNK_SIZE : 0) <= ring_size;
    for (uint32_t at = FIRST_BLOCK; is_sound && at < head->end;) {
        if ((is_sound = block_at(ledger, at)))
            at = after(ledger, ledger_at(ledger, at));
    }
    for (const struct ledger_job *job = NULL; is_sound && (job = ledger_next_job(ledger, job));)
        is_sound = sound_job(ledger, ledger_offset(ledger, job));
    for (size_t i = 0; is_sound && i < MAX_SWEEPS; i++)
        is_sound = !head->flights[i].serial || flight_is_sound(ledger, &head->flights[i]);
    return is_sound;
}
