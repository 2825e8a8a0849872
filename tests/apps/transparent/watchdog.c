/* watchdog exit|return|stop: a kernel spins until its flag is set, and the app goes on enqueueing.
 * It then gives up in one of two ways, or sets the flag in the host array and checks the results.
 */
#include "tests/apps/support/observe.h"

#include <unistd.h>

enum {
    N = 128 << 10 /* enough for a snapshot to map it */
};

static const char source[] = "kernel void spin(global int *out, volatile global int *flag)\n"
                             "{ while (!*flag) {} out[0] += 5; }\n";

int main(int argc, char **argv)
{
    EXPECT(argc == 2);
    struct app app = app_open();
    cl_kernel spin = app_kernel(&app, source, "spin"), scale_add = app_scale_add(&app);
    static volatile _Alignas(4096) cl_int stop[1024];
    static cl_int host[N];
    cl_mem data = app_ramp(&app, N, 1, 0);
    cl_mem flag = CREATE(clCreateBuffer, app.context, CL_MEM_USE_HOST_PTR, 4096, (void *)stop);
    cl_event spinning;
    ARG(spin, 0, data);
    ARG(spin, 1, flag);
    CHECK(clEnqueueNDRangeKernel(app.queue, spin, 1, NULL, &(size_t){1}, &(size_t){1}, 0, NULL,
                                 &spinning));
    app_scale_add_args(scale_add, data, data, 1);
    for (int i = 0; i < 10; i++) {
        app_launch(&app, scale_add, 1);
        CHECK(clEnqueueReadBuffer(app.queue, data, CL_FALSE, 0, sizeof host, host, 0, NULL, NULL));
    }
    CHECK(clFlush(app.queue));
    cl_int status;
    CHECK(clGetEventInfo(spinning, CL_EVENT_COMMAND_EXECUTION_STATUS, 4, &status, NULL));
    SHOW(status > CL_COMPLETE);
    QUERY(clGetEventInfo, spinning, CL_EVENT_COMMAND_TYPE);
    fflush(stdout);
    if (strcmp(argv[1], "exit") == 0)
        _exit(7);
    if (strcmp(argv[1], "return") == 0) {
        sleep(2); /* PoCL cannot exit while it compiles */
        return 7;
    }
    stop[0] = 1;
    CHECK(clFinish(app.queue));
    SHOW(host[0]);
    return 0;
}
