#include "analysis/diff/signature.h"

#include "analysis/data/operand.h"

#include <string.h>

#define SAMPLE_SIZE 1024

/* Its values are hashes already, or sizes. */
static void mix(uint64_t *hash, uint64_t value)
{
    *hash = (*hash ^ *hash >> 29) * 0x9e3779b97f4a7c15 + value;
}

/* What has no known type may be a struct, with addresses or junk in it: even an empty one has a
 * byte. Only one of the size of an int is taken for a number. */
static bool is_number(const struct clc_launch_view *view, size_t index)
{
    size_t size = view->launch.arguments[index].value.size;
    return *clc_launch_parameter(view, index)->type ? size <= sizeof(uint64_t)
                                                    : size == sizeof(uint32_t);
}

void sign_launch(const struct clc_launch_view *view, const char *name, struct signature *signature)
{
    const struct clc_launch *launch = &view->launch;
    uint64_t *hashes = signature->hashes;
    for (enum likeness likeness = 0; likeness < LIKENESS_COUNT; likeness++)
        hashes[likeness] = likeness + 1;
    mix(&hashes[BY_NAME], clc_hash_bytes(name, strlen(name)).low);

    mix(&hashes[BY_SHAPE], hashes[BY_NAME]);
    mix(&hashes[BY_SHAPE], clc_hash_bytes(launch->global, sizeof launch->global).low);
    mix(&hashes[BY_SHAPE], clc_hash_bytes(launch->offset, sizeof launch->offset).low);
    for (size_t i = 0; i < launch->argument_count; i++) {
        const struct clc_argument *argument = &launch->arguments[i];
        const struct clc_launch_memory *memory = clc_launch_memory(view, argument->allocation);
        /* Addresses, junk in structs and places in a pool change from run to run. */
        bool pools = clc_launch_uses_pools(launch);
        if (argument->value.size && (!pools || is_number(view, i)))
            mix(&hashes[BY_SHAPE], clc_hash_bytes(argument->value.data, argument->value.size).low);
        if (!memory)
            continue;
        mix(&hashes[BY_SHAPE], pools ? 0 : argument->size);
        mix(&hashes[BY_INPUTS], memory->before.content.root.hash.low);
        mix(&hashes[BY_OUTPUTS], memory->after.root.hash.low);
        if (!memory->before.unwritten_count && !memory->allocation.address)
            mix(&hashes[BY_DEFINED_INPUTS], memory->before.content.root.hash.low);
    }
    for (enum likeness likeness = 0; likeness < BY_SHAPE; likeness++)
        mix(&hashes[likeness], hashes[BY_SHAPE]);
    signature->best = view->has_inputs && view->has_outputs ? BY_INPUTS : BY_SHAPE;
}

/* Allocators pad a buffer's end and data often starts with a plain border, so the piece ends at the
 * middle. Memory that the launch changes may have held anything before. */
void sign_samples(const struct clc_reader *reader, const struct clc_launch_view *view,
                  struct signature *signature)
{
    uint64_t *hash = &signature->hashes[BY_SAMPLES];
    mix(hash, signature->hashes[BY_DEFINED_INPUTS]);
    for (size_t i = 0; signature->best < BY_SAMPLES && i < view->launch.argument_count; i++) {
        const struct clc_argument *argument = &view->launch.arguments[i];
        const struct clc_launch_memory *memory = clc_launch_memory(view, argument->allocation);
        if (!memory || !memory->before.unwritten_count ||
            !clc_content_stored(&memory->before.content) || clc_memory_changed(memory))
            continue;
        uint8_t sample[SAMPLE_SIZE];
        uint64_t half = argument->size / 2, size = half < SAMPLE_SIZE ? half : SAMPLE_SIZE;
        if (!clc_failed(clc_reader_content(reader, &memory->before.content,
                                           argument->offset + half - size, size, sample)))
            mix(hash, clc_hash_bytes(sample, size).low);
    }
}
