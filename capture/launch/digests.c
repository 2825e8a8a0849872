#include "capture/launch/digests.h"

#include "format/store/digest.h"

#include <sys/param.h>

/* Adds the bytes that share a chunk with one of the allocation's arrays, and lie in none. */
static void add_borders(const struct digesting *digesting, size_t memory, struct clc_buffer *probes)
{
    uint64_t size = digesting->launch->reach[memory]->record.size;
    struct clc_buffer borders = {0};
    for (int removes = 0; removes < 2; removes++) {
        for (size_t i = 0; i < digesting->record.array_count; i++) {
            struct probe array = ((const struct probe *)(const void *)probes->data)[i];
            uint64_t start = array.span.offset / CLC_CHUNK_SIZE * CLC_CHUNK_SIZE;
            uint64_t end = MIN(size, roundup(array.span.offset + array.span.size, CLC_CHUNK_SIZE));
            struct clc_span span = removes ? array.span : (struct clc_span){start, end - start};
            struct clc_buffer one = {.data = (uint8_t *)&span, .size = sizeof span};
            if (array.memory == memory)
                (removes ? clc_spans_remove : clc_spans_join)(&borders, &one);
        }
    }
    for (size_t i = 0; i < clc_span_count(&borders); i++)
        clc_buffer_append(probes, &(struct probe){memory, .span = clc_spans(&borders)[i]},
                          sizeof(struct probe));
    probes->failed |= borders.failed;
    clc_buffer_free(&borders);
}

static bool find_probes(struct digesting *digesting)
{
    struct launch *launch = digesting->launch;
    struct clc_digests *record = &digesting->record;
    struct clc_buffer probes = {0};
    struct array *arrays;
    size_t count = launch_arrays(launch, &arrays);
    record->arrays = clc_arena_array(&launch->arena, count, sizeof *record->arrays);
    for (const struct array *array = arrays; record->arrays && array < arrays + count; array++) {
        if (array->endless)
            continue;
        struct probe probe = {array->memory, array->span, specials_of(array->type)};
        clc_buffer_append(&probes, &probe, sizeof probe);
        record->arrays[record->array_count++] = (struct clc_array_digest){
            array->argument,      array->position,  launch->reach[array->memory]->record.id,
            array->span.offset,   array->span.size, .floats = probe.specials.size,
            .fresh = array->fresh};
    }
    for (size_t i = 0; probes.size && !probes.failed && i < launch->reach_count; i++)
        add_borders(digesting, i, &probes);
    digesting->probes = clc_arena_copy(&launch->arena, probes.data, probes.size);
    digesting->probe_count = probes.size / sizeof *digesting->probes;
    bool found = record->arrays && digesting->probes && !probes.failed;
    clc_buffer_free(&probes);
    return found;
}

struct digesting *digests_begin(struct launch *launch)
{
    if (recorder_settings()->memory != CLC_MEMORY_DIGESTS)
        return NULL;
    struct clc_arena *arena = &launch->arena;
    struct digesting *digesting =
        clc_arena_copy(arena, &(struct digesting){.launch = launch}, sizeof *digesting);
    if (digesting && find_probes(digesting)) {
        digesting->changes =
            clc_arena_array(arena, launch->reach_count, sizeof *digesting->changes);
        digesting->before = clc_arena_array(arena, launch->reach_count + digesting->probe_count,
                                            sizeof(struct clc_chunk *));
    }
    launch->memory.failed |= !digesting || !digesting->changes || !digesting->before;
    return launch->memory.failed ? NULL : digesting;
}

/* What a chunk that starts at this offset adds to a sum. It is linear in the chunk's digest. */
static uint64_t term(const struct clc_chunk *chunk, uint64_t offset)
{
    return chunk->hash.low * (clc_digest_mix(offset) | 1);
}

static bool shares_chunk_with_array(const struct digesting *digesting, size_t memory, size_t index)
{
    for (size_t i = 0; i < digesting->record.array_count; i++) {
        const struct probe *array = &digesting->probes[i];
        if (array->memory == memory && index >= array->span.offset / CLC_CHUNK_SIZE &&
            index < clc_chunk_count(array->span.offset + array->span.size))
            return true;
    }
    return false;
}

static void take_change(struct digesting *digesting, size_t memory, const struct probe *border,
                        const struct aftermath *aftermath)
{
    struct clc_change_digest *change = &digesting->changes[memory];
    bool has_arrays = false;
    for (size_t i = 0; i < digesting->record.array_count; i++)
        has_arrays |= digesting->probes[i].memory == memory;
    for (size_t i = 0; i < aftermath->replaced_count; i++) {
        const struct replaced *old = &aftermath->replaced[i];
        uint64_t offset = (border ? border->span.offset : 0) + old->index * CLC_CHUNK_SIZE;
        uint64_t after = term(&aftermath->chunks[old->index], offset);
        uint64_t delta = after - term(&old->chunk, offset);
        if (!border) {
            change->after += after;
            change->delta += delta;
        }
        if (border || (has_arrays && !shares_chunk_with_array(digesting, memory, old->index))) {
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

void digests_take(struct digesting *digesting, size_t part, const struct aftermath *aftermath)
{
    size_t reach = digesting->launch->reach_count;
    if (part < reach) {
        take_change(digesting, part, NULL, aftermath);
        if (aftermath->replaced_count)
            digesting->changes[part].allocation = digesting->launch->reach[part]->record.id;
        return;
    }
    const struct probe *probe = &digesting->probes[part - reach];
    if (part - reach < digesting->record.array_count)
        take_array(&digesting->record.arrays[part - reach], probe, aftermath);
    else
        take_change(digesting, probe->memory, probe, aftermath);
}

void digests_write(struct digesting *digesting)
{
    struct clc_digests *record = &digesting->record;
    record->id = digesting->launch->record.id;
    record->changes = digesting->changes;
    for (size_t i = 0; i < digesting->launch->reach_count; i++)
        if (digesting->changes[i].allocation)
            record->changes[record->change_count++] = digesting->changes[i];
    if (record->change_count || record->array_count)
        recorder_write(CLC_RECORD_DIGESTS, record);
}
