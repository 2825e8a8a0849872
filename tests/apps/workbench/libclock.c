/* A preloaded library that breaks the device's clock, once FAULT_CLOCK_AFTER queries have worked.
 * FAULT_CLOCK is `start` or `end` for a query that fails, or `still` for a clock that stands.
 * With `late`, every command ends a second later. */
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

__attribute__((visibility("default"))) cl_int clGetEventProfilingInfo(cl_event event,
                                                                      cl_profiling_info param_name,
                                                                      size_t size, void *value,
                                                                      size_t *param_value_size_ret)
{
    static long calls;
    __typeof__(clGetEventProfilingInfo) *real;
    void *address = dlsym(RTLD_NEXT, "clGetEventProfilingInfo");
    memcpy((void *)&real, (const void *)&address, sizeof real);
    const char *fault = getenv("FAULT_CLOCK"), *after = getenv("FAULT_CLOCK_AFTER");
    if (!fault || (after && calls++ < strtol(after, NULL, 10)))
        return real(event, param_name, size, value, param_value_size_ret);
    if (strcmp(fault, param_name == CL_PROFILING_COMMAND_START ? "start" : "end") == 0)
        return CL_PROFILING_INFO_NOT_AVAILABLE;
    if (strcmp(fault, "late") == 0) {
        cl_int error = real(event, param_name, size, value, param_value_size_ret);
        if (!error && value && param_name == CL_PROFILING_COMMAND_END)
            *(cl_ulong *)value += 1000000000;
        return error;
    }
    return real(event, strcmp(fault, "still") == 0 ? CL_PROFILING_COMMAND_START : param_name, size,
                value, param_value_size_ret);
}
