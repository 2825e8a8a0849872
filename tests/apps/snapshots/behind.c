/* behind HOW: each launch adds a ramp to one buffer, and the app dies as soon as it learns, in that
 * way, that the last has ended. With "queues" two take turns. "fault" needs a GPU. */
#include "tests/apps/support/app.h"

#include <signal.h>
#include <unistd.h>

enum {
    N = 5000,
    LAUNCHES = 100
};

static void die(cl_event event, cl_int status, void *unused)
{
    (void)event, (void)status, (void)unused;
    raise(SIGKILL);
}

int main(int argc, char **argv)
{
    EXPECT(argc == 2);
    struct app app = app_open();
    cl_command_queue queues[] = {app.queue,
                                 strcmp(argv[1], "queues") ? app.queue : app_queue(&app, 0)};
    cl_kernel kernel = app_scale_add(&app);
    cl_mem sum = app_ramp(&app, N, 0, 0), ramp = app_ramp(&app, N, 0, 1);
    cl_event last = NULL;
    app_scale_add_args(kernel, sum, ramp, 1);
    for (int i = 0; i < LAUNCHES; i++)
        CHECK(clEnqueueNDRangeKernel(queues[i % 2], kernel, 1, NULL, &(size_t){N}, &(size_t){1},
                                     i > 0, i ? &(cl_event){last} : NULL, &last));
    if (strcmp(argv[1], "exit") == 0)
        return 0;
    cl_int status = CL_QUEUED;
    CHECK(clFlush(app.queue));
    if (strcmp(argv[1], "callback") == 0) {
        CHECK(clSetEventCallback(last, CL_COMPLETE, die, NULL));
        pause();
    } else if (strcmp(argv[1], "poll") == 0) {
        while (status != CL_COMPLETE)
            CHECK(clGetEventInfo(last, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status,
                                 NULL));
    } else if (strcmp(argv[1], "fault") == 0) {
        kernel =
            app_kernel(&app, "kernel void wild(global int *out) { out[1L << 38] = 1; }", "wild");
        ARG(kernel, 0, sum);
        app_launch(&app, kernel, 1);
        EXPECT(clFinish(app.queue) != CL_SUCCESS);
    } else {
        CHECK(clWaitForEvents(1, &last));
    }
    die(last, status, NULL);
    return 1;
}
