/* queued in-order|out-of-order|queues|hidden COUNT KIB: launches that share one table all wait for
 * a user event. Prints by how many MiB they raised the process's peak memory. */
#include "tests/apps/support/app.h"

#include <sys/resource.h>

enum {
    N = 8
};

static long peak_mib(void)
{
    struct rusage usage;
    EXPECT(getrusage(RUSAGE_SELF, &usage) == 0);
    return usage.ru_maxrss >> 10;
}

int main(int argc, char **argv)
{
    EXPECT(argc == 4);
    size_t count = strtoul(argv[2], NULL, 10), size = strtoul(argv[3], NULL, 10) << 10;
    struct app app = app_open();
    cl_kernel kernel = app_scale_add(&app);
    cl_mem table = CREATE(clCreateBuffer, app.context,
                          strcmp(argv[1], "hidden") == 0 ? CL_MEM_HOST_NO_ACCESS : 0, size, NULL);
    CHECK(clEnqueueFillBuffer(app.queue, table, &(cl_int){3}, sizeof(cl_int), 0, size, 0, NULL,
                              NULL));
    app_scale_add_args(kernel, app_ramp(&app, N, 0, 0), table, 1);
    app_launch(&app, kernel, N);
    CHECK(clFinish(app.queue));
    if (strcmp(argv[1], "out-of-order") == 0)
        app.queue = app_queue(&app, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);

    long before = peak_mib();
    cl_event gate = CREATE(clCreateUserEvent, app.context);
    cl_event *events = calloc(count, sizeof(cl_event));
    EXPECT(events);
    cl_mem out = NULL;
    for (size_t i = 0; i < count; i++) {
        if (strcmp(argv[1], "queues") == 0)
            app.queue = app_queue(&app, 0);
        out = app_ramp(&app, N, 0, 1);
        app_scale_add_args(kernel, out, table, 1);
        CHECK(clEnqueueNDRangeKernel(app.queue, kernel, 1, NULL, &(size_t){N}, &(size_t){1}, 1,
                                     &gate, &events[i]));
    }
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    CHECK(clWaitForEvents((cl_uint)count, events));
    app_expect_ramp(&app, out, N, 3, 1);
    free((void *)events);
    printf("%ld\n", peak_mib() - before);
    return 0;
}
