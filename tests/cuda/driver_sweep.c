/* The twin of capture's own kernel, as format/ring/sweep.h describes it. */
#include "format/ring/specials.h"
#include "format/ring/sweep.h"
#include "tests/cuda/driver.h"

#include <stdlib.h>
#include <unistd.h>

static uint32_t take_ticket(const struct sweep *sweep, struct ring_head *head)
{
    /* The real kernel counts in its module's variable. */
    uint32_t ticket = head->apart[0]++;
    while ((int32_t)(ticket - head->consumed) > (int32_t)sweep->slot_mask)
        usleep(100);
    return ticket;
}

static struct ring_entry *entry_of(const struct sweep *sweep, char *ring, uint32_t ticket)
{
    return (struct ring_entry *)(ring + sweep->entries) + (ticket & sweep->slot_mask);
}

static bool sweep_chunk(const struct sweep *sweep, uint32_t group, char *ring)
{
    const struct sweep_part *part = &sweep->parts[sweep->part_count - 1];
    while (part->first_group > group)
        part--;
    size_t index = group - part->first_group, size = clc_chunk_size(part->size, index);
    const uint8_t *chunk = bytes_at(part->address + index * CLC_CHUNK_SIZE, size);
    if (!chunk)
        return false;
    struct clc_hash *known = (struct clc_hash *)(ring + (part->table & ~SWEEP_FRESH)) + index;
    struct clc_hash digest = clc_digest_chunk(chunk, size, &sweep->key);
    if (!(part->table & SWEEP_FRESH) && clc_hash_equal(digest, *known))
        return true;
    uint32_t ticket = take_ticket(sweep, (struct ring_head *)ring);
    struct ring_entry *entry = entry_of(sweep, ring, ticket);
    struct specials specials = specials_from(part->inf);
    if (sweep->slot_size)
        memcpy(ring + sweep->slots + (size_t)(ticket & sweep->slot_mask) * sweep->slot_size, chunk,
               size);
    *known = entry->digest = digest;
    entry->counts = specials_count(&specials, chunk, size).word;
    entry->tag = sweep_tag(ticket, sweep->serial, group);
    return true;
}

/* The first of a group's 256 threads does its work. */
TWIN(sweep_all, "clcapture_sweep", sizeof(struct sweep), 8, 8, 8)
{
    const struct sweep *sweep = (const struct sweep *)in;
    char *ring = (char *)in->pointers[sizeof *sweep / 8];
    uint32_t group = sweep->first_group + (uint32_t)(i / 256);
    if (i % 256)
        return true;
    const char *faulty = getenv("TEST_CUDA_FAULTY_SWEEP");
    if (faulty && strtoul(faulty, NULL, 10) == sweep->serial && usleep(300000) == 0)
        return false;
    if (sweep->part_count && !sweep_chunk(sweep, group, ring))
        return false;
    if (group + 1 < sweep->groups)
        return true;
    uint32_t ticket = take_ticket(sweep, (struct ring_head *)ring);
    entry_of(sweep, ring, ticket)->tag = sweep_tag(ticket, sweep->serial, SWEEP_END);
    ((struct ring_head *)ring)->ended[sweep->serial % MAX_SWEEPS] = sweep->serial;
    _Atomic uint64_t *word = (_Atomic uint64_t *)in->pointers[sizeof *sweep / 8 + 1];
    if (word)
        *word = in->pointers[sizeof *sweep / 8 + 2];
    return true;
}

/* And those of ring_app.c. */
TWIN(linger, "linger", 8, 8)
{
    if (i == 0)
        usleep((useconds_t)(in->pointers[1] / 1000));
    return add_to(item(in->pointers[0], i), 1);
}

TWIN(each_chunk, "each_chunk", 8)
{
    return add_to(item(in->pointers[0], i * CLC_CHUNK_SIZE / sizeof(float)), (float)i);
}

static CUresult run_wait(struct work *work)
{
    while ((int32_t)(*(const _Atomic uint32_t *)work->words[0] - (uint32_t)work->words[1]) < 0)
        usleep(100);
    return CUDA_SUCCESS;
}

CUresult cuStreamWaitValue32_v2(CUstream stream, CUdeviceptr address, unsigned value,
                                unsigned flags)
{
    return submit(stream, (struct work){run_wait, .words = {address, value}});
}
