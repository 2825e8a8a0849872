/* A layer under which profiling fails. With ZERO_TIMES set it succeeds, and gives 0. */
#include <CL/cl_layer.h>
#include <stdlib.h>

static cl_int profile(cl_event event, cl_profiling_info name, size_t size, void *value,
                      size_t *size_out)
{
    (void)event, (void)name, (void)size, (void)size_out;
    *(cl_ulong *)value = 0;
    return getenv("ZERO_TIMES") ? CL_SUCCESS : CL_PROFILING_INFO_NOT_AVAILABLE;
}

cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                      size_t *param_value_size_ret)
{
    (void)param_value_size, (void)param_value_size_ret;
    if (param_name != CL_LAYER_API_VERSION)
        return CL_INVALID_VALUE;
    *(cl_layer_api_version *)param_value = CL_LAYER_API_VERSION_100;
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                   cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret)
{
    static const cl_icd_dispatch ours = {.clGetEventProfilingInfo = profile};
    (void)num_entries, (void)target_dispatch;
    *num_entries_ret = sizeof ours / sizeof(void *);
    *layer_dispatch_ret = &ours;
    return CL_SUCCESS;
}
