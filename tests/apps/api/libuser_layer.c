/* A user's own loader layer, which reports each clCreateBuffer. */
#include <CL/cl_layer.h>
#include <stdio.h>

static cl_icd_dispatch next, ours;

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                            cl_int *status)
{
    fputs("layer saw clCreateBuffer\n", stderr);
    return next.clCreateBuffer(context, flags, size, host, status);
}

cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                      size_t *param_value_size_ret)
{
    if (param_name != CL_LAYER_API_VERSION || param_value_size < sizeof(cl_layer_api_version))
        return CL_INVALID_VALUE;
    *(cl_layer_api_version *)param_value = CL_LAYER_API_VERSION_100;
    if (param_value_size_ret)
        *param_value_size_ret = sizeof(cl_layer_api_version);
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                   cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret)
{
    *num_entries_ret = sizeof(ours) / sizeof(void *);
    if (num_entries < *num_entries_ret)
        return CL_INVALID_VALUE;
    next = *target_dispatch;
    ours.clCreateBuffer = create_buffer;
    *layer_dispatch_ret = &ours;
    return CL_SUCCESS;
}
