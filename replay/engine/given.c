/* An input that the user gave differs from the recorded one, and that is no result. So a comparison
 * sees the recorded bytes in its place. */
#include "replay/engine/job_state.h"

#include <string.h>
#include <sys/param.h>

/* It is an output if this launch changed any of it, or the recorded one did. */
static clc_status is_input(struct clc_job *job, const struct clc_argument_override *given,
                           bool *input)
{
    const struct clc_argument *argument = &job->view->launch.arguments[given->index];
    const struct clc_launch_memory *memory = clc_launch_memory(job->view, argument->allocation);
    struct clc_reader *reader = clc_job_reader(job);
    uint8_t sides[2][CLC_CHUNK_SIZE];
    bool changed = memory && clc_memory_changed(memory);
    *input = memory && clc_content_stored(&memory->before.content) &&
             (!changed || clc_content_stored(&memory->after));
    for (size_t done = 0, size; *input && done < given->bytes.size; done += size) {
        uint64_t offset = argument->offset + done;
        size = MIN(CLC_CHUNK_SIZE, given->bytes.size - done);
        CLC_TRY(clc_job_read(job, argument->allocation, offset, size, sides[0]));
        *input = memcmp(sides[0], given->bytes.data + done, size) == 0;
        if (!changed)
            continue;
        CLC_TRY(clc_reader_content(reader, &memory->before.content, offset, size, sides[0]));
        CLC_TRY(clc_reader_content(reader, &memory->after, offset, size, sides[1]));
        *input &= memcmp(sides[0], sides[1], size) == 0;
    }
    return clc_ok();
}

/* The part of a stretch of an allocation that an input has; its size may be 0. */
static struct clc_span overlap(const struct clc_masking *masking, size_t input, uint64_t allocation,
                               uint64_t offset, uint64_t size)
{
    const struct clc_argument_override *given =
        (const struct clc_argument_override *)(const void *)masking->inputs.data + input;
    const struct clc_argument *argument = &masking->job->view->launch.arguments[given->index];
    uint64_t start = MAX(offset, argument->offset);
    uint64_t end = MIN(offset + size, argument->offset + given->bytes.size);
    return (struct clc_span){start,
                             argument->allocation == allocation && start < end ? end - start : 0};
}

static size_t input_count(const struct clc_masking *masking)
{
    return masking->inputs.size / sizeof(struct clc_argument_override);
}

static clc_status read_bytes(void *context, uint64_t allocation, uint64_t offset, uint64_t size,
                             void *data)
{
    const struct clc_masking *masking = context;
    const struct clc_launch_memory *memory = clc_launch_memory(masking->job->view, allocation);
    CLC_TRY(clc_job_read(masking->job, allocation, offset, size, data));
    for (size_t i = 0; i < input_count(masking); i++) {
        struct clc_span span = overlap(masking, i, allocation, offset, size);
        if (span.size)
            CLC_TRY(clc_reader_content(clc_job_reader(masking->job), &memory->before.content,
                                       span.offset, span.size,
                                       (uint8_t *)data + (span.offset - offset)));
    }
    return clc_ok();
}

static clc_status name_chunks(void *context, uint64_t allocation, const struct clc_chunk **chunks)
{
    struct clc_masking *masking = context;
    uint64_t total = clc_launch_memory(masking->job->view, allocation)->allocation.size;
    uint8_t bytes[CLC_CHUNK_SIZE];
    if (masking->named != allocation) {
        CLC_TRY(clc_job_memory(masking->job).chunks(masking->job, allocation, chunks));
        clc_buffer_clear(&masking->chunks);
        clc_buffer_append(&masking->chunks, *chunks, clc_chunk_count(total) * sizeof **chunks);
        CLC_TRY(clc_buffer_status(&masking->chunks));
    }
    struct clc_chunk *names = (void *)masking->chunks.data;
    for (size_t i = 0; masking->named != allocation && i < input_count(masking); i++) {
        struct clc_span span = overlap(masking, i, allocation, 0, total);
        for (size_t chunk = span.offset / CLC_CHUNK_SIZE;
             span.size && chunk < clc_chunk_count(span.offset + span.size); chunk++) {
            size_t size = clc_chunk_size(total, chunk);
            CLC_TRY(read_bytes(masking, allocation, chunk * CLC_CHUNK_SIZE, size, bytes));
            names[chunk] = (struct clc_chunk){.hash = clc_hash_bytes(bytes, size)};
        }
    }
    masking->named = allocation;
    *chunks = names;
    return clc_ok();
}

clc_status clc_job_mask_inputs(struct clc_job *job, struct clc_masking *masking,
                               struct clc_memory_source *source)
{
    masking->job = job;
    for (size_t i = 0; i < job->overrides.argument_count; i++) {
        const struct clc_argument_override *given = &job->overrides.arguments[i];
        bool input;
        CLC_TRY(is_input(job, given, &input));
        if (input)
            clc_buffer_append(&masking->inputs, given, sizeof *given);
    }
    *source = masking->inputs.size ? (struct clc_memory_source){name_chunks, read_bytes, masking}
                                   : clc_job_memory(job);
    return clc_buffer_status(&masking->inputs);
}
