/* A growing run of bytes. Zero-initialise it; one thread at a time.
 * Running out of memory is remembered in `failed`, so a series of appends is checked once. */
#ifndef CLC_BASE_BUFFER_H
#define CLC_BASE_BUFFER_H

#include "base/status.h"

#include <stddef.h>
#include <stdint.h>

/* Bytes that somebody else owns. */
struct clc_bytes {
    const uint8_t *data;
    size_t size;
};

struct clc_buffer {
    uint8_t *data;
    size_t size, capacity;
    bool failed;
};

bool clc_buffer_grow(struct clc_buffer *buffer, size_t extra);

/* Makes room for `extra` more bytes and returns where they start, or NULL. `size` is unchanged. */
static inline uint8_t *clc_buffer_room(struct clc_buffer *buffer, size_t extra)
{
    if (extra >= buffer->capacity - buffer->size && !clc_buffer_grow(buffer, extra))
        return NULL;
    return buffer->data + buffer->size;
}

static inline void clc_buffer_clear(struct clc_buffer *buffer)
{
    buffer->size = 0;
    buffer->failed = false;
}

static inline struct clc_bytes clc_buffer_bytes(const struct clc_buffer *buffer)
{
    return (struct clc_bytes){buffer->data, buffer->size};
}

void clc_buffer_append(struct clc_buffer *buffer, const void *data, size_t size);
void clc_buffer_printf(struct clc_buffer *buffer, const char *format, ...) CLC_PRINTF(2, 3);
/* The contents as a C string that the buffer still owns; "" after a failure. */
const char *clc_buffer_text(struct clc_buffer *buffer);
CLC_CHECKED clc_status clc_buffer_status(const struct clc_buffer *buffer);
void clc_buffer_free(struct clc_buffer *buffer);

#endif
