#include "capture/backends/opencl/objects/query.h"

static cl_int ask(struct query query, cl_uint name, size_t size, void *value, size_t *size_ret)
{
    switch (query.of) {
    case QUERY_PLATFORM:
        return driver.clGetPlatformInfo(query.handle, name, size, value, size_ret);
    case QUERY_DEVICE:
        return driver.clGetDeviceInfo(query.handle, name, size, value, size_ret);
    case QUERY_CONTEXT:
        return driver.clGetContextInfo(query.handle, name, size, value, size_ret);
    case QUERY_PROGRAM:
        return driver.clGetProgramInfo(query.handle, name, size, value, size_ret);
    case QUERY_BUILD:
        return driver.clGetProgramBuildInfo(query.handle, query.device, name, size, value,
                                            size_ret);
    case QUERY_KERNEL:
        return driver.clGetKernelInfo(query.handle, name, size, value, size_ret);
    case QUERY_ARGUMENT:

        return driver.clGetKernelArgInfo(query.handle, query.index, name, size, value, size_ret);
    }
    return CL_INVALID_OPERATION;
}

struct clc_bytes query_bytes(struct query query, cl_uint name, struct clc_arena *arena)
{
    size_t size = 0;
    if (ask(query, name, 0, NULL, &size) != CL_SUCCESS)
        return (struct clc_bytes){0};
    uint8_t *value = clc_arena_array(arena, size + 1, 1);
    if (!value || (size && ask(query, name, size, value, NULL) != CL_SUCCESS))
        return (struct clc_bytes){0};
    return (struct clc_bytes){value, size};
}

const char *query_text(struct query query, cl_uint name, struct clc_arena *arena)
{
    const uint8_t *text = query_bytes(query, name, arena).data;
    return text ? (const char *)text : "";
}
