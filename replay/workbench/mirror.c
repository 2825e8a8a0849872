#include "replay/workbench/mirror.h"

#include "replay/engine/verdict.h"

#include <string.h>

clc_status clc_mirror_take(struct clc_mirror *mirror, struct clc_job *job)
{
    struct clc_arena *arena = &mirror->arena;
    const struct clc_launch_view *view = mirror->view = clc_job_view(job);
    mirror->bytes = clc_arena_array(arena, view->memory_count + 1, sizeof *mirror->bytes);
    mirror->chunks = clc_arena_array(arena, view->memory_count + 1, sizeof *mirror->chunks);
    if (!mirror->bytes || !mirror->chunks)
        return clc_no_memory();
    for (size_t i = 0; i < view->memory_count; i++) {
        const struct clc_allocation *allocation = &view->memory[i].allocation;
        if (!(mirror->bytes[i] = clc_arena_array(arena, allocation->size + 1, 1)))
            return clc_no_memory();
        if (allocation->kind == CLC_ALLOCATION_PIPE)
            continue;
        const struct clc_chunk *chunks;
        CLC_TRY(clc_job_read(job, allocation->id, 0, allocation->size, mirror->bytes[i]));
        CLC_TRY(clc_job_chunks(job, allocation->id, &chunks));
        mirror->chunks[i] =
            clc_arena_copy(arena, chunks, clc_chunk_count(allocation->size) * sizeof *chunks);
        if (!mirror->chunks[i])
            return clc_no_memory();
    }
    return clc_ok();
}

static size_t position_of(const struct clc_mirror *mirror, uint64_t allocation)
{
    return (size_t)(clc_launch_memory(mirror->view, allocation) - mirror->view->memory);
}

static clc_status kept_chunks(void *context, uint64_t allocation, const struct clc_chunk **chunks)
{
    const struct clc_mirror *mirror = context;
    *chunks = mirror->chunks[position_of(mirror, allocation)];
    return clc_ok();
}

static clc_status kept_read(void *context, uint64_t allocation, uint64_t offset, uint64_t size,
                            void *data)
{
    const struct clc_mirror *mirror = context;
    memcpy(data, mirror->bytes[position_of(mirror, allocation)] + offset, size);
    return clc_ok();
}

clc_status clc_mirror_compare(struct clc_mirror *mirror, struct clc_job *job,
                              struct clc_comparer *comparer, struct clc_differences *differences)
{
    struct clc_memory_source kept = {kept_chunks, kept_read, mirror};
    struct clc_memory_source memory = clc_job_memory(job);
    struct clc_side expected = {
        .reader = clc_job_reader(job), .view = mirror->view, .source = &kept};
    struct clc_side actual = {.reader = expected.reader, .view = expected.view, .source = &memory};
    return clc_compare_launch(comparer, &expected, &actual, differences);
}
