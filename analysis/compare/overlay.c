#include "analysis/compare/overlay.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

struct patch {
    uint64_t allocation, offset;
    struct clc_bytes bytes;
};

#define EACH_PATCH(patch, overlay)                                                                 \
    for (const struct patch *patch = (const void *)(overlay)->patches.data;                        \
         patch && (const uint8_t *)patch < (overlay)->patches.data + (overlay)->patches.size;      \
         (patch)++)

void clc_overlay_add(struct clc_overlay *overlay, uint64_t allocation, uint64_t offset,
                     struct clc_bytes bytes)
{
    clc_buffer_append(&overlay->patches, &(struct patch){allocation, offset, bytes},
                      sizeof(struct patch));
}

static clc_status read_patched(void *context, uint64_t allocation, uint64_t offset, uint64_t size,
                               void *data)
{
    const struct clc_overlay *overlay = context;
    const struct clc_content *content =
        &clc_launch_memory(overlay->view, allocation)->before.content;
    CLC_TRY(clc_buffer_status(&overlay->patches));
    CLC_TRY(clc_reader_content(overlay->reader, content, offset, size, data));
    uint8_t *before = malloc(size + 1), *out = data;
    if (!before)
        return clc_no_memory();
    memcpy(before, data, size);
    EACH_PATCH(patch, overlay)
    {
        uint64_t end = MIN(offset + size, patch->offset + patch->bytes.size);
        for (uint64_t at = MAX(offset, patch->offset); patch->allocation == allocation && at < end;
             at++)
            if (patch->bytes.data[at - patch->offset] != before[at - offset])
                out[at - offset] = patch->bytes.data[at - patch->offset];
    }
    free(before);
    return clc_ok();
}

static bool is_patched(const struct clc_overlay *overlay, uint64_t allocation, uint64_t offset)
{
    EACH_PATCH(patch, overlay)
    if (patch->allocation == allocation && patch->offset < offset + CLC_CHUNK_SIZE &&
        offset < patch->offset + patch->bytes.size)
        return true;
    return false;
}

static clc_status name_chunks(void *context, uint64_t allocation, const struct clc_chunk **result)
{
    struct clc_overlay *overlay = context;
    const struct clc_content *content =
        &clc_launch_memory(overlay->view, allocation)->before.content;
    size_t count = clc_chunk_count(content->size);
    clc_buffer_clear(&overlay->chunks);
    struct clc_chunk *chunks =
        (void *)clc_buffer_room(&overlay->chunks, count * sizeof *chunks + CLC_CHUNK_SIZE);
    if (!chunks)
        return clc_no_memory();
    CLC_TRY(clc_reader_chunks(overlay->reader, content, 0, count, chunks));
    for (size_t i = 0; i < count; i++) {
        size_t size = clc_chunk_size(content->size, i);
        if (!is_patched(overlay, allocation, i * CLC_CHUNK_SIZE))
            continue;
        CLC_TRY(read_patched(overlay, allocation, i * CLC_CHUNK_SIZE, size, chunks + count));
        chunks[i] = (struct clc_chunk){.hash = clc_hash_bytes(chunks + count, size)};
    }
    *result = chunks;
    return clc_ok();
}

struct clc_memory_source clc_overlay_source(struct clc_overlay *overlay)
{
    return (struct clc_memory_source){name_chunks, read_patched, overlay};
}

void clc_overlay_free(struct clc_overlay *overlay)
{
    clc_buffer_free(&overlay->patches);
    clc_buffer_free(&overlay->chunks);
}
