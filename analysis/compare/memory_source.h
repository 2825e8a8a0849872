/* A launch's memory as a replay holds it, so that it can be compared or saved without a whole copy
 * on the host. Allocations go by their recorded ids, and stored pointers read as recorded. */
#ifndef CLC_ANALYSIS_COMPARE_MEMORY_SOURCE_H
#define CLC_ANALYSIS_COMPARE_MEMORY_SOURCE_H

#include "format/stream/reader.h"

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

/* Some bytes: a content in the reader's store, or else in memory, or else an allocation that a
 * replay holds. With either of those, the content needs no location. */
struct clc_data {
    const struct clc_reader *reader;
    struct clc_content content;
    const void *bytes;
    const struct clc_memory_source *source;
    uint64_t allocation;
};

static inline bool clc_data_readable(const struct clc_data *data)
{
    return data->source || data->bytes || clc_content_stored(&data->content);
}

/* Names `count` chunks, from number `first`. */
CLC_CHECKED clc_status clc_data_chunks(const struct clc_data *data, size_t first, size_t count,
                                       struct clc_chunk *chunks);
/* Reads the chunk that starts at `offset`. It is quicker with its `name`, which may be NULL. */
CLC_CHECKED clc_status clc_data_read(const struct clc_data *data, uint64_t offset,
                                     const struct clc_chunk *name, uint8_t *bytes);

#endif
