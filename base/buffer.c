#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool clc_buffer_grow(struct clc_buffer *buffer, size_t extra)
{
    uint8_t *data = NULL;
    size_t capacity = 0;
    if (!buffer->failed && extra < SIZE_MAX / 4 - buffer->size) {
        /* Many never get a second item. */
        capacity = buffer->size + extra + (buffer->data ? buffer->size / 2 + 64 : 16);
        data = realloc(buffer->data, capacity);
    }
    if (!data) {
        buffer->failed = true;
        return false;
    }
    buffer->data = data;
    buffer->capacity = capacity;
    return true;
}

void clc_buffer_append(struct clc_buffer *buffer, const void *data, size_t size)
{
    uint8_t *room = clc_buffer_room(buffer, size);
    if (!room || !size)
        return;
    memcpy(room, data, size);
    buffer->size += size;
}

void clc_buffer_printf(struct clc_buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *room = length < 0 ? NULL : (char *)clc_buffer_room(buffer, (size_t)length + 1);
    if (!room)
        return;
    va_start(arguments, format);
    vsnprintf(room, (size_t)length + 1, format, arguments);
    va_end(arguments);
    buffer->size += (size_t)length;
}

const char *clc_buffer_text(struct clc_buffer *buffer)
{
    uint8_t *end = buffer->failed ? NULL : clc_buffer_room(buffer, 1);
    if (!end)
        return "";
    *end = '\0';
    return (const char *)buffer->data;
}

clc_status clc_buffer_status(const struct clc_buffer *buffer)
{
    return buffer->failed ? clc_no_memory() : clc_ok();
}

void clc_buffer_free(struct clc_buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct clc_buffer){0};
}
