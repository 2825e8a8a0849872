/* Asks the driver about an object, for capture's own use. Any thread may call these. */
#ifndef CLC_CAPTURE_BACKENDS_OPENCL_OBJECTS_QUERY_H
#define CLC_CAPTURE_BACKENDS_OPENCL_OBJECTS_QUERY_H

#include "base/arena.h"
#include "capture/backends/opencl/objects/hooks.h"

/* Fills a variable: QUERY(clGetMemObjectInfo, &size, memory, CL_MEM_SIZE). True on success. */
#define QUERY(function, out, ...)                                                                  \
    (driver.function(__VA_ARGS__, sizeof(__typeof__(*(out))), (out), NULL) == CL_SUCCESS)

enum query_of {
    QUERY_PLATFORM,
    QUERY_DEVICE,
    QUERY_CONTEXT,
    QUERY_PROGRAM,
    QUERY_BUILD, /* with `device` */
    QUERY_KERNEL,
    QUERY_ARGUMENT, /* with `index` */
};

struct query {
    enum query_of of;
    void *handle;
    cl_device_id device;
    cl_uint index;
};

/* An answer of any size, followed by a NUL. Its `data` is NULL where the driver has none. */
struct clc_bytes query_bytes(struct query query, cl_uint name, struct clc_arena *arena);
/* "" where the driver has none. */
const char *query_text(struct query query, cl_uint name, struct clc_arena *arena);

#endif
