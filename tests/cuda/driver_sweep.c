/* The twin of capture's own kernel, as capture/memory/sweep.h describes it. */
#include "../../capture/core/specials.h"
#include "../../capture/memory/sweep.h"
#include "tests/cuda/driver.h"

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

static bool sweep_part(const struct sweep *sweep, const struct sweep_part *part, char *ring)
{
    const char *bytes = bytes_at(part->address, part->size);
    for (uint32_t i = 0; bytes && i < clc_chunk_count(part->size); i++) {
        const char *chunk = bytes + i * CLC_CHUNK_SIZE;
        size_t size = clc_chunk_size(part->size, i);
        struct clc_hash *known = (struct clc_hash *)(ring + part->table) + i;
        struct clc_hash digest = clc_digest_chunk(chunk, size, &sweep->key);
        if (clc_hash_equal(digest, *known))
            continue;
        uint32_t ticket = take_ticket(sweep, (struct ring_head *)ring);
        if (sweep->slot_size)
            memcpy(ring + sweep->slots + (ticket & sweep->slot_mask) * sweep->slot_size, chunk,
                   size);
        *known = entry_of(sweep, ring, ticket)->digest = digest;
        struct specials specials = specials_from(part->inf);
        entry_of(sweep, ring, ticket)->counts =
            specials_count(&specials, (const uint8_t *)chunk, size).word;
        entry_of(sweep, ring, ticket)->tag =
            sweep_tag(ticket, sweep->serial, part->first_group + i);
    }
    return bytes;
}

TWIN(sweep_all, "clcapture_sweep", sizeof(struct sweep), 8)
{
    const struct sweep *sweep = (const struct sweep *)in;
    char *ring = (char *)in->pointers[sizeof *sweep / 8];
    if (i)
        return true;
    for (uint32_t part = 0; part < sweep->part_count; part++)
        if (!sweep_part(sweep, &sweep->parts[part], ring))
            return false;
    uint32_t ticket = take_ticket(sweep, (struct ring_head *)ring);
    entry_of(sweep, ring, ticket)->tag = sweep_tag(ticket, sweep->serial, SWEEP_END);
    ((struct ring_head *)ring)->ended[sweep->serial % MAX_SWEEPS] = sweep->serial;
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
