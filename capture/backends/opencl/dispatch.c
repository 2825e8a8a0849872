#include "capture/backends/opencl/dispatch.h"

#include <sched.h>
#include <stdatomic.h>
#include <string.h>

cl_icd_dispatch driver;
static struct dispatch next;

#define UNEXPORTED EXPORTED

#define EXPORTED(name, type, give, parameters, names, ...)                                         \
    static type record_##name parameters                                                           \
    {                                                                                              \
        const uint64_t slots[] = {__VA_ARGS__};                                                    \
        give(type)(uintptr_t) intercept(&opencl_backend, &clc_opencl_functions[CLC_API_##name],    \
                                        next.entries[CLC_API_##name - 1], slots);                  \
    }
#include "generated/opencl_entries.h"
#undef EXPORTED

#define EXPORTED(name, ...) [CLC_API_##name - 1] = (any_function)record_##name,
const struct dispatch dispatch_recording = {{
#include "generated/opencl_entries.h"
}};
#undef EXPORTED

static uint64_t refuse(const struct clc_api_function *function, const uint64_t *slots)
{
    cl_int code = CL_INVALID_OPERATION;
    if (function->number == CLC_API_clGetPlatformIDs) {
        const struct clGetPlatformIDs_args *arguments = (const void *)slots;
        code = CL_PLATFORM_NOT_FOUND_KHR;
        if (arguments->num_platforms)
            *arguments->num_platforms = 0;
    }
    if (function->errcode >= 0 && slots[function->errcode])
        *(cl_int *)(uintptr_t)slots[function->errcode] = code;
    return function->result ? 0 : (uint64_t)code;
}

#define EXPORTED(name, type, give, parameters, names, ...)                                         \
    static type refuse_##name parameters                                                           \
    {                                                                                              \
        const uint64_t slots[CLC_API_MAX_PARAMETERS] = {__VA_ARGS__};                              \
        give(type)(uintptr_t) refuse(&clc_opencl_functions[CLC_API_##name], slots);                \
    }
#include "generated/opencl_entries.h"
#undef EXPORTED

#define EXPORTED(name, ...) [CLC_API_##name - 1] = (any_function)refuse_##name,
static const struct dispatch refusing = {{
#include "generated/opencl_entries.h"
}};

void dispatch_complete(struct dispatch *table, const void *from, size_t count)
{
    *table = refusing;
    for (size_t i = 0; i < count && i < CLC_API_TABLE_SIZE; i++) {
        any_function entry;
        memcpy(&entry, (const char *)from + i * sizeof(entry), sizeof(entry));
        if (entry)
            table->entries[i] = entry;
    }
}

/* A second loader's table would do as well, because both dispatch through the objects. But a layer
 * that is listed twice is handed its own entry points, and must not call those. */
void dispatch_set_driver(const void *target, size_t count)
{
    static atomic_bool claimed, ready;
    if (!atomic_exchange(&claimed, true)) {
        dispatch_complete(&next, target, count);
        memcpy(&driver, &next, sizeof driver < sizeof next ? sizeof driver : sizeof next);
        atomic_store(&ready, true);
    }
    while (!atomic_load(&ready))
        sched_yield();
}
