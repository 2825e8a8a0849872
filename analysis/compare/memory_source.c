#include "analysis/compare/memory_source.h"

#include "format/stream/writer.h"

clc_status clc_memory_source_content(const struct clc_memory_source *source, uint64_t allocation,
                                     uint64_t size, struct clc_content *content)
{
    const struct clc_chunk *chunks;
    CLC_TRY(source->chunks(source->context, allocation, &chunks));
    CLC_TRY(clc_writer_tree(NULL, chunks, size, content));
    content->root.location = 0;
    return clc_ok();
}
