/* What a device allows a kernel. */
#include "replay/backends/opencl/opencl.h"

#include <string.h>

#define MAX_ITEM_DIMENSIONS 16

/* From OpenCL C 2.0 on, the last work-group may be smaller, on a device that supports it. */
static bool allows_ragged_groups(cl_device_id device, const char *options)
{
    if (strstr(options, "-cl-uniform-work-group-size") ||
        !(strstr(options, "-cl-std=CL2") || strstr(options, "-cl-std=CL3")))
        return false;
    cl_bool supported = CL_TRUE; /* a 2.x device does not know the query */
    clc_cl.clGetDeviceInfo(device, CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, sizeof supported,
                           &supported, NULL);
    return supported;
}

clc_status clc_opencl_limits(void *context, void *kernel, struct clc_limits *limits)
{
    cl_device_id device = ((const struct clc_opencl *)context)->device.id;
    const struct clc_opencl_kernel *bound = kernel;
    size_t group = 0, multiple = 0, required[3] = {0}, items[MAX_ITEM_DIMENSIONS] = {0};
    const struct {
        cl_uint query;
        size_t size;
        void *value;
    } facts[] = {{CL_KERNEL_WORK_GROUP_SIZE, sizeof group, &group},
                 {CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, sizeof multiple, &multiple},
                 {CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof required, required},
                 {CL_KERNEL_LOCAL_MEM_SIZE, sizeof(cl_ulong), &limits->local_memory},
                 {CL_KERNEL_PRIVATE_MEM_SIZE, sizeof(cl_ulong), &limits->private_memory}};
    for (size_t i = 0; i < CLC_COUNT(facts); i++)
        CLC_TRY(CLC_CL(clGetKernelWorkGroupInfo, bound->kernel, device, facts[i].query,
                       facts[i].size, facts[i].value, NULL));
    cl_int error =
        clc_cl.clGetDeviceInfo(device, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof items, items, NULL);
    if (error == CL_SUCCESS)
        error = clc_cl.clGetDeviceInfo(device, CL_DEVICE_LOCAL_MEM_SIZE, sizeof(cl_ulong),
                                       &limits->max_local_memory, NULL);
    limits->max_group_size = group;
    limits->preferred_multiple = multiple;
    for (size_t i = 0; i < 3; i++) {
        limits->required_size[i] = required[i];
        limits->max_item_sizes[i] = items[i];
    }
    limits->ragged_groups = allows_ragged_groups(device, bound->request->options);
    return clc_cl_status(error, "clGetDeviceInfo");
}
