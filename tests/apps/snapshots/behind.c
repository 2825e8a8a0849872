/* behind HOW: each launch adds a ramp to one buffer, and the app dies as soon as it learns, in that
 * way, that the last has ended. With "queues" two take turns. With "exit" it only returns, and with
 * "returns" it waits first. "fault" and "error" need a GPU. */
#include "tests/apps/support/app.h"

#include <pthread.h>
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

static void poll_status(cl_event event)
{
    for (cl_int status = CL_QUEUED; status > CL_COMPLETE;)
        CHECK(
            clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
}

/* A query is no cancellation point. */
static void *poll_while_cancelled(void *event)
{
    pthread_cancel(pthread_self());
    poll_status(event);
    return NULL;
}

static void poll_times(cl_event event)
{
    cl_ulong end;
    while (clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL))
        continue;
}

/* The app learns of the fault from a wait, or else from whichever call fails first. */
static void fault(struct app *app, cl_mem sum, bool waits)
{
    cl_kernel kernel =
        app_kernel(app, "kernel void wild(global int *out) { out[1L << 38] = 1; }", "wild");
    ARG(kernel, 0, sum);
    app_launch(app, kernel, 1);
    if (waits)
        EXPECT(clFinish(app->queue) != CL_SUCCESS);
    while (!waits && clFlush(app->queue) == CL_SUCCESS &&
           clEnqueueReadBuffer(app->queue, sum, CL_TRUE, 0, sizeof(int), &(int){0}, 0, NULL,
                               NULL) == CL_SUCCESS)
        continue;
}

/* Through a command that follows the last launch in another queue. */
static void learn_from_another_queue(struct app *app, const char *how, cl_mem ramp, cl_event last)
{
    cl_command_queue other = app_queue(app, 0);
    cl_int status;
    if (strcmp(how, "read") == 0) {
        CHECK(clEnqueueReadBuffer(other, ramp, CL_TRUE, 0, sizeof status, &status, 1, &last, NULL));
    } else if (strcmp(how, "map") == 0) {
        EXPECT(clEnqueueMapBuffer(other, ramp, CL_TRUE, CL_MAP_READ, 0, sizeof status, 1, &last,
                                  NULL, &status));
    } else {
        CHECK(clEnqueueMarkerWithWaitList(other, 1, &last, NULL));
        CHECK(clFinish(other));
    }
}

int main(int argc, char **argv)
{
    EXPECT(argc == 2);
    const char *how = argv[1];
    struct app app = app_open();
    if (strcmp(how, "times") == 0)
        app.queue = app_queue(&app, CL_QUEUE_PROFILING_ENABLE);
    cl_command_queue queues[] = {app.queue, strcmp(how, "queues") ? app.queue : app_queue(&app, 0)};
    cl_kernel kernel = app_scale_add(&app);
    cl_mem sum = app_ramp(&app, N, 0, 0), ramp = app_ramp(&app, N, 0, 1);
    cl_event last = NULL;
    app_scale_add_args(kernel, sum, ramp, 1);
    for (int i = 0; i < LAUNCHES; i++)
        CHECK(clEnqueueNDRangeKernel(queues[i % 2], kernel, 1, NULL, &(size_t){N}, &(size_t){1},
                                     i > 0, i ? &(cl_event){last} : NULL, &last));
    if (strcmp(how, "exit") == 0)
        return 0;
    CHECK(clFlush(app.queue));
    if (strcmp(how, "callback") == 0) {
        CHECK(clSetEventCallback(last, CL_COMPLETE, die, NULL));
        pause();
    } else if (strcmp(how, "poll") == 0) {
        poll_status(last);
    } else if (strcmp(how, "cancelled") == 0) {
        pthread_t thread;
        void *result;
        EXPECT(pthread_create(&thread, NULL, poll_while_cancelled, last) == 0);
        EXPECT(pthread_join(thread, &result) == 0 && result != PTHREAD_CANCELED);
    } else if (strcmp(how, "times") == 0) {
        poll_times(last);
    } else if (strcmp(how, "fault") == 0 || strcmp(how, "error") == 0) {
        fault(&app, sum, *how == 'f');
    } else if (strcmp(how, "read") == 0 || strcmp(how, "map") == 0 || strcmp(how, "marker") == 0) {
        learn_from_another_queue(&app, how, ramp, last);
    } else {
        CHECK(clWaitForEvents(1, &last));
    }
    if (strcmp(how, "returns") == 0)
        return 0;
    die(last, CL_COMPLETE, NULL);
    return 1;
}
