/* exits ready|held|late: returns from main while a user event is open and launches are queued.
 * They are ready to run, or held back by the event for ever, or until an exit handler sets it. */
#include "tests/apps/support/app.h"

enum {
    N = 8,
    QUEUED = 50
};

static struct app app;
static cl_event gate;
static cl_mem sum;

static void finish_late(void)
{
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    app_expect_ramp(&app, sum, N, 0, 1 + QUEUED);
}

int main(int argc, char **argv)
{
    EXPECT(argc == 2);
    app = app_open();
    cl_kernel kernel = app_scale_add(&app);
    sum = app_ramp(&app, N, 0, 0);
    app_scale_add_args(kernel, sum, app_ramp(&app, N, 0, 1), 1);
    app_launch(&app, kernel, N);
    CHECK(clFinish(app.queue));
    if (strcmp(argv[1], "late") == 0)
        EXPECT(atexit(finish_late) == 0);

    gate = CREATE(clCreateUserEvent, app.context);
    cl_uint waits = strcmp(argv[1], "ready") != 0;
    for (int i = 0; i < QUEUED; i++)
        CHECK(clEnqueueNDRangeKernel(app.queue, kernel, 1, NULL, &(size_t){N}, &(size_t){1}, waits,
                                     waits ? &gate : NULL, NULL));
    CHECK(clFlush(app.queue));
    return 0;
}
