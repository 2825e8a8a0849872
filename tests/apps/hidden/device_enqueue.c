/* A kernel enqueues a child: to the default device queue, and to a queue that it is given. */
#include "tests/apps/support/oracle.h"

enum {
    N = 4
};

static const char source[] =
    "void spawn(global int *out, queue_t queue)\n"
    "{\n"
    "    enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(4),\n"
    "                   ^{ out[get_global_id(0)] += get_global_id(0); });\n"
    "}\n"
    "kernel void to_default(global int *out) { spawn(out, get_default_queue()); }\n"
    "kernel void to_given(global int *out, queue_t queue) { spawn(out, queue); }\n";

int main(void)
{
    static const cl_queue_properties properties[] = {
        CL_QUEUE_PROPERTIES,
        CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT,
        CL_QUEUE_SIZE, 1 << 16, 0};
    struct app app = app_open();
    cl_command_queue on_device =
        CREATE(clCreateCommandQueueWithProperties, app.context, app.device, properties);
    cl_program program = app_program(&app, source, "-cl-std=CL2.0");
    cl_mem out = app_ramp(&app, N, 7, 0);

    cl_kernel kernel = CREATE(clCreateKernel, program, "to_default");
    ARG(kernel, 0, out);
    app_launch(&app, kernel, 1);
    oracle_ramp(&app, 0, out, N, 7, 1);

    kernel = CREATE(clCreateKernel, program, "to_given");
    ARG(kernel, 0, out);
    ARG(kernel, 1, on_device);
    app_launch(&app, kernel, 1);
    oracle_ramp(&app, 0, out, N, 7, 2);
    return 0;
}
