#include "analysis/compare/memory_source.h"

#include "format/stream/writer.h"

#include <string.h>

clc_status clc_memory_source_content(const struct clc_memory_source *source, uint64_t allocation,
                                     uint64_t size, struct clc_content *content)
{
    const struct clc_chunk *chunks;
    CLC_TRY(source->chunks(source->context, allocation, &chunks));
    CLC_TRY(clc_writer_tree(NULL, chunks, size, content));
    content->root.location = 0;
    return clc_ok();
}

clc_status clc_data_chunks(const struct clc_data *data, size_t first, size_t count,
                           struct clc_chunk *chunks)
{
    if (data->source) {
        const struct clc_chunk *all;
        CLC_TRY(data->source->chunks(data->source->context, data->allocation, &all));
        memcpy(chunks, all + first, count * sizeof *all);
    } else if (data->bytes) {
        for (size_t i = first; i < first + count; i++)
            chunks[i - first].hash =
                clc_hash_bytes((const uint8_t *)data->bytes + i * CLC_CHUNK_SIZE,
                               clc_chunk_size(data->content.size, i));
    } else {
        return clc_reader_chunks(data->reader, &data->content, first, count, chunks);
    }
    return clc_ok();
}

clc_status clc_data_read(const struct clc_data *data, uint64_t offset, const struct clc_chunk *name,
                         uint8_t *bytes)
{
    size_t size = clc_chunk_size(data->content.size, offset / CLC_CHUNK_SIZE);
    if (data->bytes) {
        memcpy(bytes, (const uint8_t *)data->bytes + offset, size);
        return clc_ok();
    }
    if (data->source)
        return data->source->read(data->source->context, data->allocation, offset, size, bytes);
    return name ? clc_reader_chunk(data->reader, name, size, bytes)
                : clc_reader_content(data->reader, &data->content, offset, size, bytes);
}
