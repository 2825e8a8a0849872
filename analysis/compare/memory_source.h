/* A launch's memory as a replay holds it, so that it can be compared or saved without a whole copy
 * on the host. Allocations go by their recorded ids, and stored pointers read as recorded. */
#ifndef CLC_ANALYSIS_COMPARE_MEMORY_SOURCE_H
#define CLC_ANALYSIS_COMPARE_MEMORY_SOURCE_H

#include "base/status.h"
#include "format/store/content.h"

struct clc_memory_source {
    /* The hashes of all of an allocation's chunks. They need to last only until the next call. */
    clc_status (*chunks)(void *context, uint64_t allocation, const struct clc_chunk **chunks);
    clc_status (*read)(void *context, uint64_t allocation, uint64_t offset, uint64_t size,
                       void *data);
    void *context;
};

/* The content that storing the allocation would give, without a location. */
CLC_CHECKED clc_status clc_memory_source_content(const struct clc_memory_source *source,
                                                 uint64_t allocation, uint64_t size,
                                                 struct clc_content *content);

#endif
