/* Sets of bytes, as buffers of struct clc_span that are in order and do not touch. Any thread. */
#ifndef CLC_BASE_SPANS_H
#define CLC_BASE_SPANS_H

#include "base/buffer.h"

#include <string.h>

struct clc_span {
    uint64_t offset, size;
};

static inline bool clc_all_zero(const uint8_t *bytes, size_t size)
{
    return !size || (!bytes[0] && memcmp(bytes, bytes + 1, size - 1) == 0);
}

static inline size_t clc_span_count(const struct clc_buffer *set)
{
    return set->size / sizeof(struct clc_span);
}

static inline struct clc_span *clc_spans(const struct clc_buffer *set)
{
    return (void *)set->data;
}

/* The span must not start before the set's last one does. */
void clc_spans_add(struct clc_buffer *set, uint64_t offset, uint64_t size);
void clc_spans_join(struct clc_buffer *set, const struct clc_buffer *other);
void clc_spans_remove(struct clc_buffer *set, const struct clc_buffer *other);
uint64_t clc_spans_total(const struct clc_buffer *set);
/* Sets to `value` those of `size` bytes from `offset` that are in the spans, and counts them.
 * `bytes` may be NULL. */
size_t clc_spans_fill(const struct clc_span *spans, size_t count, uint64_t offset, size_t size,
                      uint8_t *bytes, uint8_t value);

#endif
