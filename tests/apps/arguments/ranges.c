/* Global offsets, a NULL local size, a task, and groups that are not uniform where they may be. */
#include "tests/apps/support/oracle.h"

static const char source[] =
    "kernel void ranges(global int *out, int with_groups)\n"
    "{\n"
    "    size_t index = 0;\n"
    "    int value = get_work_dim();\n"
    "    for (int d = 2; d >= 0; d--) {\n"
    "        index = index * get_global_size(d) + get_global_id(d) - get_global_offset(d);\n"
    "        value = value * 100 + get_global_id(d);\n"
    "    }\n"
    "    out[index] = value * 10 + (with_groups ? get_local_size(0) : 0);\n"
    "}\n";

struct range {
    cl_uint dimensions; /* 0: a task */
    size_t offset[3], global[3], local[3];
};

static cl_int expected_at(const struct range *range, size_t index)
{
    size_t x = index % range->global[0], y = index / range->global[0] % range->global[1];
    size_t z = index / range->global[0] / range->global[1], group = range->local[0];
    if (group && x / group == range->global[0] / group)
        group = range->global[0] % group;
    size_t value = (range->dimensions ? range->dimensions : 1) * 100 + z + range->offset[2];
    value = (value * 100 + y + range->offset[1]) * 100 + x + range->offset[0];
    return (cl_int)(value * 10 + group);
}

static void run(const struct app *app, cl_kernel kernel, struct range range)
{
    cl_int expected[64] = {0}, with_groups = range.local[0] != 0;
    cl_mem out = app_buffer(app, sizeof expected, NULL);
    ARG(kernel, 0, out);
    ARG(kernel, 1, with_groups);
    if (range.dimensions == 0)
        CHECK(clEnqueueTask(app->queue, kernel, 0, NULL, NULL));
    else
        CHECK(clEnqueueNDRangeKernel(app->queue, kernel, range.dimensions, range.offset,
                                     range.global, with_groups ? range.local : NULL, 0, NULL,
                                     NULL));
    app_launches++;
    for (size_t i = 0; i < range.global[0] * range.global[1] * range.global[2]; i++)
        expected[i] = expected_at(&range, i);
    oracle_buffer(app, 0, out, expected, sizeof expected);
}

int main(void)
{
    struct app app = app_open();
    cl_bool non_uniform;
    CHECK(clGetDeviceInfo(app.device, CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT, sizeof non_uniform,
                          &non_uniform, NULL));
    cl_program program = app_program(&app, source, non_uniform ? "-cl-std=CL2.0" : NULL);
    cl_kernel kernel = CREATE(clCreateKernel, program, "ranges");
    run(&app, kernel, (struct range){3, {5, 6, 7}, {4, 3, 2}, {2, 1, 2}});
    run(&app, kernel, (struct range){2, {9, 1, 0}, {7, 5, 1}, {0, 0, 0}});
    run(&app, kernel, (struct range){0, {0, 0, 0}, {1, 1, 1}, {1, 1, 1}});
    if (non_uniform)
        run(&app, kernel, (struct range){1, {3, 0, 0}, {11, 1, 1}, {4, 1, 1}});
    return 0;
}
