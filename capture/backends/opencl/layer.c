/* The entry points through which a loader takes this library as a layer. */
#include "capture/backends/opencl/dispatch.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <string.h>

#pragma GCC visibility push(default)
#include <CL/cl_layer.h>
#pragma GCC visibility pop

#ifndef CL_LAYER_NAME
#define CL_LAYER_NAME 0x4241
#endif

enum {
    MOST_ENTRIES = 512
};

static atomic_bool active;

bool layer_active(void)
{
    return atomic_load(&active);
}

cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                      size_t *param_value_size_ret)
{
    static const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    static const char name[] = "clcapture " CLC_VERSION;
    if (param_name != CL_LAYER_API_VERSION && param_name != CL_LAYER_NAME)
        return CL_INVALID_VALUE;
    size_t size = param_name == CL_LAYER_NAME ? sizeof(name) : sizeof(version);
    if (param_value && param_value_size < size)
        return CL_INVALID_VALUE;
    if (param_value)
        memcpy(param_value, param_name == CL_LAYER_NAME ? (const void *)name : &version, size);
    if (param_value_size_ret)
        *param_value_size_ret = size;
    return CL_SUCCESS;
}

/* Our threads go on calling the loader after the app's dlclose(), so it must stay. */
static void adopt_loader(const void *address)
{
    Dl_info info;
    if (!dladdr(address, &info))
        return;
    if (!dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE))
        dlerror();
    unknown_learn(info.dli_fname);
}

static cl_int start_layer(cl_uint count, const cl_icd_dispatch *target, cl_uint *count_out,
                          const cl_icd_dispatch **table_out, const void *caller)
{
    static any_function table[MOST_ENTRIES];
    if (count == 0 || !target || !count_out || !table_out)
        return CL_INVALID_VALUE;
    adopt_loader(caller);
    dispatch_set_driver(target, count);
    if (!atomic_exchange(&active, true)) {
        memcpy((void *)table, &dispatch_recording, sizeof dispatch_recording);
        for (size_t i = CLC_API_TABLE_SIZE; i < count && i < MOST_ENTRIES; i++) {
            any_function real = ((const any_function *)target)[i];
            table[i] = real ? unknown_entry(real) : NULL;
        }
    }
    *count_out = count < MOST_ENTRIES ? count : MOST_ENTRIES;
    *table_out = (const cl_icd_dispatch *)table;
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                   cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret)
{
    return start_layer(num_entries, target_dispatch, num_entries_ret, layer_dispatch_ret,
                       __builtin_return_address(0));
}

DISPATCH_EXPORT cl_int clInitLayerWithProperties(cl_uint, const cl_icd_dispatch *, cl_uint *,
                                                 const cl_icd_dispatch **, const cl_properties *);

/* No property is defined yet, and to refuse one would lose the capture. There is no
 * clDeinitLayer(), because late calls are recorded too. */
cl_int clInitLayerWithProperties(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                                 cl_uint *num_entries_ret,
                                 const cl_icd_dispatch **layer_dispatch_ret,
                                 const cl_properties *properties)
{
    (void)properties;
    return start_layer(num_entries, target_dispatch, num_entries_ret, layer_dispatch_ret,
                       __builtin_return_address(0));
}
