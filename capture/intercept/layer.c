/* The entry points through which a loader takes this library as a layer. */
#include "capture/intercept/dispatch.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <string.h>

#pragma GCC visibility push(default)
#include <CL/cl_layer.h>
#pragma GCC visibility pop

#ifndef CL_LAYER_NAME
#define CL_LAYER_NAME 0x4241
#endif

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
static void keep_loaded(const void *address)
{
    Dl_info info;
    if (dladdr(address, &info) && !dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE))
        dlerror();
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                   cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret)
{
    if (num_entries == 0 || !target_dispatch || !num_entries_ret || !layer_dispatch_ret)
        return CL_INVALID_VALUE;
    keep_loaded(__builtin_return_address(0));
    dispatch_set_driver(target_dispatch, num_entries);
    atomic_store(&active, true);
    *num_entries_ret = num_entries < DISPATCH_ENTRIES ? num_entries : DISPATCH_ENTRIES;
    *layer_dispatch_ret = &dispatch_recording;
    return CL_SUCCESS;
}
