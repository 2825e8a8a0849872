/* A layer under which every device calls itself a GPU. */
#include <CL/cl_layer.h>

static const cl_icd_dispatch *below;

static cl_int describe(cl_device_id device, cl_device_info name, size_t size, void *value,
                       size_t *size_out)
{
    cl_int status = below->clGetDeviceInfo(device, name, size, value, size_out);
    if (status == CL_SUCCESS && name == CL_DEVICE_TYPE && value)
        *(cl_device_type *)value = CL_DEVICE_TYPE_GPU;
    return status;
}

cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                      size_t *param_value_size_ret)
{
    (void)param_value_size, (void)param_value_size_ret;
    if (param_name == CL_LAYER_API_VERSION)
        *(cl_layer_api_version *)param_value = CL_LAYER_API_VERSION_100;
    return param_name == CL_LAYER_API_VERSION ? CL_SUCCESS : CL_INVALID_VALUE;
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                   cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret)
{
    static const cl_icd_dispatch ours = {.clGetDeviceInfo = describe};
    (void)num_entries;
    below = target_dispatch;
    *num_entries_ret = sizeof ours / sizeof(void *);
    *layer_dispatch_ret = &ours;
    return CL_SUCCESS;
}
