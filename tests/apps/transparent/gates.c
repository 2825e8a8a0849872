/* gates complete|fail: launches wait for a user event that the same thread sets later. */
#include "tests/apps/support/observe.h"

enum {
    N = 8
};
/* How a launch comes to wait for the event. */
enum route {
    DIRECTLY,
    BEHIND_A_WRITE,
    BEHIND_A_BARRIER,
    FROM_ANOTHER_QUEUE,
    ROUTES
};

static struct app app;

static cl_event hold_back(enum route route, cl_command_queue queue, cl_mem in, cl_event gate)
{
    static const cl_int five = 5;
    cl_event marker = NULL, kept; /* PoCL 3.1 crashes when an event fails that nobody holds */
    if (route == DIRECTLY)
        return gate;
    if (route == BEHIND_A_WRITE)
        CHECK(clEnqueueWriteBuffer(queue, in, CL_FALSE, 0, sizeof five, &five, 1, &gate, &kept));
    else if (route == BEHIND_A_BARRIER)
        CHECK(clEnqueueBarrierWithWaitList(queue, 1, &gate, &kept));
    else
        CHECK(clEnqueueMarkerWithWaitList(app_queue(&app, 0), 1, &gate, &marker));
    return marker;
}

static void run(cl_kernel kernel, enum route route, cl_int outcome)
{
    cl_command_queue queue = app_queue(&app, 0);
    cl_mem out = app_ramp(&app, N, 0, 0), in = app_ramp(&app, N, 5, 1);
    cl_event gate = CREATE(clCreateUserEvent, app.context), events[3];
    cl_event wait = hold_back(route, queue, in, gate);
    app_scale_add_args(kernel, out, in, 1);
    for (size_t i = 0; i < COUNT(events); i++) {
        cl_uint waits = wait && i == 0;
        CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){N}, &(size_t){1}, waits,
                                     waits ? &wait : NULL, &events[i]));
    }
    CHECK(clFlush(queue));

    /* Other work on the same input goes ahead meanwhile. */
    cl_mem other = app_ramp(&app, N, 0, 0);
    app_scale_add_args(kernel, other, route == BEHIND_A_WRITE ? app_ramp(&app, N, 5, 1) : in, 2);
    app_launch(&app, kernel, N);
    app_expect_ramp(&app, other, N, 10, 2);

    SHOW(clSetUserEventStatus(gate, outcome));
    for (size_t i = 0; i < COUNT(events); i++) {
        cl_int status;
        SHOW(clWaitForEvents(1, &events[i]));
        CHECK(clGetEventInfo(events[i], CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status,
                             NULL));
        SHOW(status < 0);
    }
    SHOW(clFinish(queue));
    cl_int first;
    app_read(&app, out, sizeof first, &first);
    SHOW(first);
}

int main(int argc, char **argv)
{
    EXPECT(argc == 2);
    setvbuf(stdout, NULL, _IOLBF, 0);
    app = app_open();
    cl_kernel kernel = app_scale_add(&app);
    for (enum route route = DIRECTLY; route < ROUTES; route++)
        run(kernel, route, strcmp(argv[1], "fail") == 0 ? -1 : CL_COMPLETE);
    return 0;
}
