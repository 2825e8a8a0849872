#include "replay/workbench/mirror.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

uint64_t clc_mirror_size(const struct clc_mirror *mirror, size_t index)
{
    const struct clc_allocation *allocation = &mirror->view->memory[index].allocation;
    return allocation->kind == CLC_ALLOCATION_PIPE ? 0 : allocation->size;
}

clc_status clc_mirror_open(struct clc_mirror *mirror, const struct clc_launch_view *view,
                           bool shared)
{
    mirror->view = view;
    if (!(mirror->bytes = calloc(view->memory_count + 1, sizeof *mirror->bytes)))
        return clc_no_memory();
    for (size_t i = 0; i < view->memory_count; i++) {
        void *bytes = mmap(NULL, clc_mirror_size(mirror, i) + 1, PROT_READ | PROT_WRITE,
                           MAP_ANONYMOUS | (shared ? MAP_SHARED : MAP_PRIVATE), -1, 0);
        if (bytes == MAP_FAILED)
            return clc_no_memory();
        mirror->bytes[i] = bytes;
    }
    return clc_ok();
}

void clc_mirror_close(struct clc_mirror *mirror)
{
    for (size_t i = 0; mirror->bytes && mirror->bytes[i]; i++)
        munmap(mirror->bytes[i], clc_mirror_size(mirror, i) + 1);
    free(mirror->bytes);
    clc_buffer_free(&mirror->chunks);
    *mirror = (struct clc_mirror){0};
}

void clc_mirror_copy(struct clc_mirror *to, const struct clc_mirror *from)
{
    for (size_t i = 0; i < from->view->memory_count; i++)
        memcpy(to->bytes[i], from->bytes[i], clc_mirror_size(from, i));
}

static size_t index_of(const struct clc_mirror *mirror, uint64_t allocation)
{
    return (size_t)(clc_launch_memory(mirror->view, allocation) - mirror->view->memory);
}

static clc_status name_chunks(void *context, uint64_t allocation, const struct clc_chunk **chunks)
{
    struct clc_mirror *mirror = context;
    size_t index = index_of(mirror, allocation);
    uint64_t size = clc_mirror_size(mirror, index);
    if (mirror->named != allocation)
        clc_buffer_clear(&mirror->chunks);
    mirror->named = allocation;
    for (size_t i = mirror->chunks.size / sizeof **chunks; i < clc_chunk_count(size); i++) {
        struct clc_chunk chunk = {.hash = clc_hash_bytes(mirror->bytes[index] + i * CLC_CHUNK_SIZE,
                                                         clc_chunk_size(size, i))};
        clc_buffer_append(&mirror->chunks, &chunk, sizeof chunk);
    }
    *chunks = (const void *)mirror->chunks.data;
    return clc_buffer_status(&mirror->chunks);
}

static clc_status read_bytes(void *context, uint64_t allocation, uint64_t offset, uint64_t size,
                             void *data)
{
    const struct clc_mirror *mirror = context;
    memcpy(data, mirror->bytes[index_of(mirror, allocation)] + offset, size);
    return clc_ok();
}

struct clc_memory_source clc_mirror_source(struct clc_mirror *mirror)
{
    clc_buffer_clear(&mirror->chunks);
    return (struct clc_memory_source){name_chunks, read_bytes, mirror};
}

clc_status clc_mirror_take(struct clc_mirror *mirror, struct clc_job *job)
{
    if (!mirror->view)
        CLC_TRY(clc_mirror_open(mirror, clc_job_view(job), false));
    for (size_t i = 0; i < mirror->view->memory_count; i++)
        if (clc_mirror_size(mirror, i))
            CLC_TRY(clc_job_read(job, mirror->view->memory[i].allocation.id, 0,
                                 clc_mirror_size(mirror, i), mirror->bytes[i]));
    return clc_ok();
}

clc_status clc_mirror_compare(struct clc_mirror *mirror, struct clc_reader *reader,
                              struct clc_memory_source actual, struct clc_comparer *comparer,
                              struct clc_differences *differences)
{
    struct clc_memory_source kept = clc_mirror_source(mirror);
    struct clc_side sides[] = {{.reader = reader, .view = mirror->view, .source = &kept},
                               {.reader = reader, .view = mirror->view, .source = &actual}};
    return clc_compare_launch(comparer, &sides[0], &sides[1], differences);
}
