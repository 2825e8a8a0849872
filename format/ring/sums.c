#include "format/ring/sums.h"

#include "format/store/digest.h"

/* What a chunk that starts at this offset adds to a sum. It is linear in the chunk's digest. */
static uint64_t term(const struct clc_chunk *chunk, uint64_t offset)
{
    return chunk->hash.low * (clc_digest_mix(offset) | 1);
}

static bool shares_chunk_with_array(const struct sums *sums, size_t memory, size_t index)
{
    for (size_t i = 0; i < sums->array_count; i++) {
        const struct probe *array = &sums->probes[i];
        if (array->memory == memory && index >= array->span.offset / CLC_CHUNK_SIZE &&
            index < clc_chunk_count(array->span.offset + array->span.size))
            return true;
    }
    return false;
}

static void take_change(const struct sums *sums, size_t part, const struct aftermath *aftermath)
{
    struct clc_change_digest *change = &sums->changes[part];
    bool is_border = part >= sums->memory_count;
    struct probe border =
        is_border ? sums->probes[part - sums->memory_count] : (struct probe){.memory = part};
    size_t memory = border.memory;
    bool has_arrays = false;
    *change = (struct clc_change_digest){.allocation = change->allocation};
    for (size_t i = 0; i < sums->array_count; i++)
        has_arrays |= sums->probes[i].memory == memory;
    for (size_t i = 0; i < aftermath->replaced_count; i++) {
        const struct replaced *old = &aftermath->replaced[i];
        uint64_t offset = border.span.offset + old->index * CLC_CHUNK_SIZE;
        uint64_t after = term(&aftermath->chunks[old->index], offset);
        uint64_t delta = after - term(&old->chunk, offset);
        if (!is_border) {
            change->after += after;
            change->delta += delta;
        }
        if (is_border || (has_arrays && !shares_chunk_with_array(sums, memory, old->index))) {
            change->rest_after += after;
            change->rest_delta += delta;
        }
    }
}

static void take_array(struct clc_array_digest *array, const struct probe *probe,
                       const struct aftermath *aftermath)
{
    struct clc_special_count *totals[] = {
        [SPECIAL_NAN] = &array->nans, [SPECIAL_INF] = &array->infs};
    array->before = array->delta = 0;
    array->nans = array->infs = (struct clc_special_count){0};
    for (size_t i = clc_chunk_count(array->size); i-- > 0;) {
        union special_counts counts = {.word = aftermath->chunks[i].location};
        array->before += term(&aftermath->chunks[i], i * CLC_CHUNK_SIZE);
        for (size_t kind = 0; probe->specials.size && kind < SPECIAL_NONE; kind++) {
            totals[kind]->before = totals[kind]->after += counts.of[kind].count;
            if (counts.of[kind].count)
                totals[kind]->first =
                    i * CLC_CHUNK_SIZE / probe->specials.size + counts.of[kind].first;
        }
    }
    for (size_t i = 0; i < aftermath->replaced_count; i++) {
        const struct replaced *old = &aftermath->replaced[i];
        const struct clc_chunk *new = &aftermath->chunks[old->index];
        union special_counts was = {.word = old->chunk.location}, is = {.word = new->location};
        array->delta +=
            term(new, old->index * CLC_CHUNK_SIZE) - term(&old->chunk, old->index * CLC_CHUNK_SIZE);
        for (size_t kind = 0; kind < SPECIAL_NONE; kind++)
            totals[kind]->before += (uint64_t)(was.of[kind].count - is.of[kind].count);
    }
    array->before -= array->delta;
}

void sums_take(const struct sums *sums, size_t part, uint64_t allocation,
               const struct aftermath *aftermath)
{
    size_t probe = part - sums->memory_count;
    if (part >= sums->memory_count && probe < sums->array_count)
        take_array(&sums->arrays[probe], &sums->probes[probe], aftermath);
    else
        take_change(sums, part, aftermath);
    if (part < sums->memory_count && aftermath->replaced_count)
        sums->changes[part].allocation = allocation;
}

bool sums_record(const struct sums *sums, uint64_t launch, struct clc_change_digest *changes,
                 struct clc_digests *record)
{
    *record = (struct clc_digests){launch, changes, 0, sums->arrays, sums->array_count};
    for (size_t memory = 0; memory < sums->memory_count; memory++) {
        struct clc_change_digest change = sums->changes[memory];
        if (!change.allocation)
            continue;
        for (size_t i = sums->array_count; i < sums->probe_count; i++) {
            if (sums->probes[i].memory == memory) {
                change.rest_after += sums->changes[sums->memory_count + i].rest_after;
                change.rest_delta += sums->changes[sums->memory_count + i].rest_delta;
            }
        }
        changes[record->change_count++] = change;
    }
    return record->change_count || record->array_count;
}
