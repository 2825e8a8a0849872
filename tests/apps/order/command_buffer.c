/* A command buffer of two kernels with a copy between them, enqueued twice. Given a factor for
 * the first kernel, it only reads what was copied. */
#include "tests/apps/support/oracle.h"

enum {
    N = 8,
    SIZE = N * sizeof(cl_int)
};

/* The headers know one version of the extension, so these are declared here. From version 0.9.5
 * on, every command takes a list of properties. */
typedef void *create_function(cl_uint, const cl_command_queue *, const cl_ulong *, cl_int *);
typedef cl_int handle_function(void *);
typedef cl_int enqueue_function(cl_uint, cl_command_queue *, void *, cl_uint, const cl_event *,
                                cl_event *);
typedef cl_int kernel_function(void *, cl_command_queue, const cl_ulong *, cl_kernel, cl_uint,
                               const size_t *, const size_t *, const size_t *, cl_uint,
                               const cl_uint *, cl_uint *, void *);
typedef cl_int old_copy_function(void *, cl_command_queue, cl_mem, cl_mem, size_t, size_t, size_t,
                                 cl_uint, const cl_uint *, cl_uint *, void *);
typedef cl_int new_copy_function(void *, cl_command_queue, const cl_ulong *, cl_mem, cl_mem, size_t,
                                 size_t, size_t, cl_uint, const cl_uint *, cl_uint *, void *);

static struct app app;

static cl_version extension_version(void)
{
    cl_name_version list[128] = {0};
    CHECK(clGetDeviceInfo(app.device, CL_DEVICE_EXTENSIONS_WITH_VERSION, sizeof list, list, NULL));
    for (size_t i = 0; i < COUNT(list); i++)
        if (strcmp(list[i].name, "cl_khr_command_buffer") == 0)
            return list[i].version;
    app_fail("cl_khr_command_buffer", 0, __FILE__, __LINE__);
}

static cl_uint add_kernel(void *commands, cl_kernel kernel, const cl_uint *after)
{
    kernel_function *add = app_extension(&app, "clCommandNDRangeKernelKHR");
    cl_uint point;
    CHECK(add(commands, NULL, NULL, kernel, 1, NULL, &(size_t){N}, &(size_t){1}, after != NULL,
              after, &point, NULL));
    return point;
}

static cl_uint add_copy(void *commands, cl_mem from, cl_mem to, cl_uint after)
{
    void *add = app_extension(&app, "clCommandCopyBufferKHR");
    cl_uint point;
    if (extension_version() >= CL_MAKE_VERSION(0, 9, 5))
        CHECK(((new_copy_function *)add)(commands, NULL, NULL, from, to, 0, 0, SIZE, 1, &after,
                                         &point, NULL));
    else
        CHECK(((old_copy_function *)add)(commands, NULL, from, to, 0, 0, SIZE, 1, &after, &point,
                                         NULL));
    return point;
}

int main(int argc, char **argv)
{
    app = app_open();
    create_function *create = app_extension(&app, "clCreateCommandBufferKHR");
    handle_function *finalize = app_extension(&app, "clFinalizeCommandBufferKHR");
    handle_function *release = app_extension(&app, "clReleaseCommandBufferKHR");
    enqueue_function *enqueue = app_extension(&app, "clEnqueueCommandBufferKHR");
    cl_kernel first = app_scale_add(&app), second = CREATE(clCloneKernel, first);
    cl_mem a = app_ramp(&app, N, 0, 0), b = app_ramp(&app, N, 0, 1);
    app_scale_add_args(first, a, b, argc > 1 ? atoi(argv[1]) : 2);
    app_scale_add_args(second, a, b, 10);

    void *commands = CREATE(create, 1, &app.queue, NULL);
    cl_uint copied = add_copy(commands, a, b, add_kernel(commands, first, NULL));
    add_kernel(commands, second, &copied);
    CHECK(finalize(commands));

    const cl_int steps[][2] = {{2, 22}, {26, 286}};
    for (size_t i = 0; i < COUNT(steps); i++) {
        cl_event done;
        CHECK(enqueue(0, NULL, commands, 0, NULL, &done));
        CHECK(clWaitForEvents(1, &done));
        if (argc > 1) {
            CHECK(
                clEnqueueReadBuffer(app.queue, b, CL_TRUE, 0, SIZE, (cl_int[N]){0}, 0, NULL, NULL));
            continue;
        }
        oracle_claim_ramp(app_launches, 0, N, 0, steps[i][0]);
        app_launches += 2;
        oracle_ramp(&app, 0, a, N, 0, steps[i][1]);
    }
    CHECK(release(commands));
    if (argc > 1)
        return 0;

    app_scale_add_args(first, a, b, 1);
    app_launch(&app, first, N);
    oracle_ramp(&app, 0, a, N, 0, 312);
    return 0;
}
