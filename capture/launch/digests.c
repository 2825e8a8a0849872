#include "capture/launch/digests.h"

#include <sys/param.h>

/* Adds the bytes that share a chunk with one of the allocation's arrays, and lie in none. */
static void add_borders(const struct digesting *digesting, size_t memory, struct clc_buffer *probes)
{
    uint64_t size = digesting->launch->reach[memory]->record.size;
    struct clc_buffer borders = {0};
    for (int removes = 0; removes < 2; removes++) {
        for (size_t i = 0; i < digesting->sums.array_count; i++) {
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
    struct sums *sums = &digesting->sums;
    struct clc_buffer probes = {0};
    struct array *arrays;
    size_t count = launch_arrays(launch, &arrays);
    sums->arrays = clc_arena_array(&launch->arena, count, sizeof *sums->arrays);
    for (const struct array *array = arrays; sums->arrays && array < arrays + count; array++) {
        if (array->endless)
            continue;
        struct probe probe = {array->memory, array->span, specials_of(array->type)};
        clc_buffer_append(&probes, &probe, sizeof probe);
        sums->arrays[sums->array_count++] = (struct clc_array_digest){
            array->argument,      array->position,  launch->reach[array->memory]->record.id,
            array->span.offset,   array->span.size, .floats = probe.specials.size,
            .fresh = array->fresh};
    }
    for (size_t i = 0; probes.size && !probes.failed && i < launch->reach_count; i++)
        add_borders(digesting, i, &probes);
    sums->probes = clc_arena_copy(&launch->arena, probes.data, probes.size);
    sums->probe_count = probes.size / sizeof *sums->probes;
    bool found = sums->arrays && sums->probes && !probes.failed;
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
        size_t parts = launch->reach_count + digesting->sums.probe_count;
        digesting->sums.memory_count = launch->reach_count;
        digesting->sums.changes = clc_arena_array(arena, parts, sizeof *digesting->sums.changes);
        digesting->listed = clc_arena_array(arena, launch->reach_count, sizeof *digesting->listed);
        digesting->before = clc_arena_array(arena, parts, sizeof(struct clc_chunk *));
    }
    launch->memory.failed |=
        !digesting || !digesting->sums.changes || !digesting->listed || !digesting->before;
    return launch->memory.failed ? NULL : digesting;
}

void digests_write(struct digesting *digesting)
{
    struct clc_digests record;
    if (sums_record(&digesting->sums, digesting->launch->record.id, digesting->listed, &record))
        recorder_write(CLC_RECORD_DIGESTS, &record);
}
