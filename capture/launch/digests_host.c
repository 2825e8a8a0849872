/* Digests memory whose bytes the host has. */
#include "capture/launch/digests.h"

#include "capture/core/save.h"

#include <stdlib.h>

/* Keeps what an allocation first held where nothing had written, unless that is all zeros. */
static void note_junk(struct allocation *allocation, const uint8_t *bytes,
                      const struct blanks *blanks)
{
    size_t size = allocation->record.size;
    if (allocation->last.size || allocation->junk_bytes || !blanks->spans.size ||
        size > MAX_JUNK_SIZE || clc_all_zero(bytes, size))
        return;
    if ((allocation->junk_bytes = malloc(size)))
        memcpy(allocation->junk_bytes, bytes, size);
}

/* A copy with zeros for the words that still hold their junk, or NULL where none does. */
static uint8_t *without_junk(struct allocation *allocation, const uint8_t *bytes,
                             const struct blanks *blanks)
{
    const struct clc_span *spans = clc_spans(&blanks->spans);
    uint8_t *junk = allocation->junk_bytes, *copy = NULL;
    for (size_t i = 0; junk && i < clc_span_count(&blanks->spans); i++) {
        for (size_t at = spans[i].offset, end = at + spans[i].size, size; at < end; at += size) {
            size = end - at < sizeof(uint32_t) ? end - at : sizeof(uint32_t);
            if (memcmp(junk + at, bytes + at, size) != 0)
                memset(junk + at, 0, size);
            if (clc_all_zero(junk + at, size))
                continue;
            if (!copy && (copy = malloc(allocation->record.size)))
                memcpy(copy, bytes, allocation->record.size);
            if (copy)
                memset(copy + at, 0, size);
        }
    }
    if (!copy) {
        free(junk);
        allocation->junk_bytes = NULL;
    }
    return copy;
}

static bool take_part(struct digesting *digesting, size_t part, struct clc_chunk *chunks,
                      size_t count, bool is_input)
{
    const struct clc_chunk *before = digesting->before[part];
    if (is_input || !before) {
        digesting->before[part] = chunks;
        return true;
    }
    struct clc_buffer list = {0};
    for (size_t i = 0; i < count; i++)
        if (!clc_hash_equal(before[i].hash, chunks[i].hash))
            clc_buffer_append(&list, &(struct replaced){i, before[i]}, sizeof(struct replaced));
    const struct launch *launch = digesting->launch;
    sums_take(
        &digesting->sums, part, part < launch->reach_count ? launch->reach[part]->record.id : 0,
        &(struct aftermath){chunks, (const void *)list.data, list.size / sizeof(struct replaced)});
    bool taken = !list.failed;
    clc_buffer_free(&list);
    return taken;
}

static struct clc_chunk *digest(struct digesting *digesting, const uint8_t *bytes, uint64_t size,
                                const struct specials *specials)
{
    struct clc_chunk *chunks =
        clc_arena_array(&digesting->launch->arena, clc_chunk_count(size), sizeof *chunks);
    if (chunks)
        save_digests(bytes, size, specials, chunks);
    return chunks;
}

/* An array that is all of its allocation needs no pass of its own. */
static bool take_parts(struct digesting *digesting, size_t memory, const uint8_t *bytes,
                       bool is_input, struct clc_chunk **whole)
{
    const struct launch *launch = digesting->launch;
    uint64_t size = launch->reach[memory]->record.size;
    *whole = NULL;
    for (size_t i = 0; i < digesting->sums.probe_count; i++) {
        const struct probe *probe = &digesting->sums.probes[i];
        if (probe->memory != memory)
            continue;
        struct clc_chunk *chunks =
            digest(digesting, bytes + probe->span.offset, probe->span.size, &probe->specials);
        if (!chunks || !take_part(digesting, launch->reach_count + i, chunks,
                                  clc_chunk_count(probe->span.size), is_input))
            return false;
        if (probe->span.size == size)
            *whole = chunks;
    }
    if (!*whole)
        *whole = digest(digesting, bytes, size, &(struct specials){0});
    return *whole && take_part(digesting, memory, *whole, clc_chunk_count(size), is_input);
}

const char *digests_save(struct digesting *digesting, size_t memory, const uint8_t *bytes,
                         const struct blanks *blanks, bool is_input, struct clc_content *content)
{
    struct allocation *allocation = digesting->launch->reach[memory];
    struct clc_chunk *chunks;
    if (is_input)
        note_junk(allocation, bytes, blanks);
    uint8_t *clean = without_junk(allocation, bytes, blanks);
    /* Zeros that it writes over junk then show as a change of nothing. */
    if (clean)
        digesting->sums.changes[memory].allocation = allocation->record.id;
    bool taken = take_parts(digesting, memory, clean ? clean : bytes, is_input, &chunks);
    if (taken && clean)
        taken = (chunks = digest(digesting, bytes, allocation->record.size, &(struct specials){0}));
    free(clean);
    if (!taken)
        recorder_fail(clc_no_memory());
    return taken ? save_tree(chunks, allocation->record.size, false, content)
                 : recorder_memory_refusal(0);
}
