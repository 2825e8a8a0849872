/* Asks the driver about an object, for capture's own use. Any thread may use these. */
#ifndef CLC_CAPTURE_BACKENDS_OPENCL_OBJECTS_QUERY_H
#define CLC_CAPTURE_BACKENDS_OPENCL_OBJECTS_QUERY_H

#include "base/arena.h"
#include "capture/backends/opencl/objects/hooks.h"

/* Fills a variable: QUERY(clGetMemObjectInfo, &size, memory, CL_MEM_SIZE). True on success. */
#define QUERY(function, out, ...)                                                                  \
    (driver.function(__VA_ARGS__, sizeof(__typeof__(*(out))), (out), NULL) == CL_SUCCESS)

/* An answer of any size, followed by a NUL. Its `data` is NULL where the driver has none. */
#define QUERY_BYTES(function, arena, ...)                                                          \
    __extension__({                                                                                \
        size_t size_ = 0;                                                                          \
        uint8_t *value_ = driver.function(__VA_ARGS__, 0, NULL, &size_) == CL_SUCCESS              \
                              ? clc_arena_array(arena, size_ + 1, 1)                               \
                              : NULL;                                                              \
        value_ && (!size_ || driver.function(__VA_ARGS__, size_, value_, NULL) == CL_SUCCESS)      \
            ? (struct clc_bytes){value_, size_}                                                    \
            : (struct clc_bytes){0};                                                               \
    })

/* "" where the driver has none. */
#define QUERY_TEXT(...) query_text(QUERY_BYTES(__VA_ARGS__))

static inline const char *query_text(struct clc_bytes answer)
{
    return answer.data ? (const char *)answer.data : "";
}

#endif
