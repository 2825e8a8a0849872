/* Moves contents into another capture's store. It remembers recent ones, so that what many launches
 * share is read once. One thread at a time. */
#ifndef CLC_ANALYSIS_SHARE_COPY_STORE_H
#define CLC_ANALYSIS_SHARE_COPY_STORE_H

#include "analysis/compare/memory_source.h"
#include "analysis/types/element.h"
#include "base/dictionary.h"
#include "format/stream/writer.h"

/* Set the reader and the writer, and zero the rest. */
struct clc_store_copy {
    struct clc_reader *reader;
    struct clc_writer *writer;
    struct clc_dictionary copied;
    struct clc_buffer names, bytes;
};

/* How a copy differs from its original. */
struct clc_alteration {
    const struct clc_buffer *zeroed;                          /* see base/spans.h; may be NULL */
    void (*edit)(void *context, uint8_t *bytes, size_t size); /* of each chunk; may be NULL */
    void *context;
    const struct clc_type *padded; /* NULL, or the type of `items`, whose padding becomes zeros */
    struct clc_span items;
    /* In these spans, which may be NULL, a byte that differs from `later` only shows that it does.
     */
    const struct clc_buffer *masked;
    const struct clc_data *later;
};

/* Zeroes the padding in `size` bytes that start `at` bytes into an array of this type. */
void clc_zero_padding(const struct clc_type *type, uint64_t at, uint8_t *bytes, size_t size);

/* Gives `content` its location in the writer's store. One that is only a hash stays so. */
CLC_CHECKED clc_status clc_copy_content(struct clc_store_copy *copy, struct clc_content *content);
/* Likewise. Bytes that are all zeroed need not be readable. */
CLC_CHECKED clc_status clc_copy_altered(struct clc_store_copy *copy, const struct clc_data *held,
                                        struct clc_alteration alteration,
                                        struct clc_content *content);
void clc_store_copy_free(struct clc_store_copy *copy);

#endif
