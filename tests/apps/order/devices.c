/* Every device of every platform, in a context of its own and in one that they share, and
 * sub-devices. */
#include "tests/apps/support/oracle.h"

enum {
    N = 8,
    MAX = 8
};

/* The devices take turns on one buffer. */
static void share(cl_uint count, const cl_device_id *devices)
{
    struct app app = {.device = devices[0]};
    app.context = CREATE(clCreateContext, NULL, count, devices, NULL, NULL);
    cl_kernel kernel = app_scale_add(&app);
    cl_int first = app_launches;
    cl_mem sum = app_ramp(&app, N, first, 0), in = app_ramp(&app, N, 0, 1);
    app_scale_add_args(kernel, sum, in, 1);
    for (cl_uint i = 0; i < 2 * count; i++) {
        app.device = devices[i % count];
        app.queue = app_queue(&app, 0);
        app_launch(&app, kernel, N);
        oracle_ramp(&app, 0, sum, N, first, (cl_int)i + 1);
    }
}

int main(void)
{
    cl_platform_id platforms[MAX];
    cl_uint platform_count, count;
    CHECK(clGetPlatformIDs(MAX, platforms, &platform_count));
    for (cl_uint p = 0; p < platform_count; p++) {
        cl_device_id devices[MAX], parts[MAX];
        CHECK(clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, MAX, devices, &count));
        share(count, devices);
        for (cl_uint d = 0; d < count; d++)
            share(1, &devices[d]);
        const cl_device_partition_property one_unit_each[] = {
            CL_DEVICE_PARTITION_BY_COUNTS, 1, 1, CL_DEVICE_PARTITION_BY_COUNTS_LIST_END, 0};
        CHECK(clCreateSubDevices(devices[count - 1], one_unit_each, MAX, parts, &count));
        share(count, parts);
    }
    return 0;
}
