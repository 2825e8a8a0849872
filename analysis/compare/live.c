#include "analysis/compare/live.h"

#include "format/stream/writer.h"

clc_status clc_live_content(const struct clc_live *live, uint64_t allocation, uint64_t size,
                            struct clc_content *content)
{
    const struct clc_chunk *chunks;
    CLC_TRY(live->chunks(live->context, allocation, &chunks));
    CLC_TRY(clc_writer_tree(NULL, chunks, size, content));
    content->root.location = 0;
    return clc_ok();
}
