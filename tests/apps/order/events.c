/* Only events order the launches on one buffer: on an out-of-order queue, and on two queues. */
#include "tests/apps/support/oracle.h"

enum {
    N = 1024,
    ROUNDS = 12
};

static cl_event launch(cl_command_queue queue, cl_kernel kernel, cl_event after)
{
    cl_event event;
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &(size_t){N}, &(size_t){1}, 1, &after,
                                 &event));
    CHECK(clFlush(queue));
    app_launches++;
    return event;
}

/* Each round overwrites the input as soon as the launch before it allows. */
static void chain(const struct app *app, cl_kernel kernel, const cl_command_queue queues[2],
                  bool gated)
{
    cl_mem sum = app_ramp(app, N, 0, 1), in = app_ramp(app, N, 0, 0);
    cl_event gate = CREATE(clCreateUserEvent, app->context), last = gate;
    if (!gated)
        CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    app_scale_add_args(kernel, sum, in, 1);
    for (cl_int i = 1; i <= ROUNDS; i++) {
        cl_event filled;
        CHECK(clEnqueueFillBuffer(queues[i % 2], in, &i, sizeof i, 0, N * sizeof i, 1, &last,
                                  &filled));
        CHECK(clFlush(queues[i % 2]));
        last = launch(queues[1 - i % 2], kernel, filled);
        oracle_claim_ramp(app_launches - 1, 0, N, i * (i + 1) / 2, 1);
    }
    if (gated)
        CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    CHECK(clWaitForEvents(1, &last));
    app_expect_ramp(app, sum, N, ROUNDS * (ROUNDS + 1) / 2, 1);
}

/* The launch that is enqueued first runs second. */
static void overtake(const struct app *app, cl_kernel kernel, const cl_command_queue queues[2])
{
    cl_mem sum = app_ramp(app, N, 0, 1), ones = app_ramp(app, N, 1, 0);
    cl_event gate = CREATE(clCreateUserEvent, app->context);
    cl_event open = CREATE(clCreateUserEvent, app->context);
    CHECK(clSetUserEventStatus(open, CL_COMPLETE));
    app_scale_add_args(kernel, sum, sum, 1);
    cl_event late = launch(queues[0], kernel, gate);
    oracle_claim_ramp(app_launches - 1, 0, N, 10, 2);
    app_scale_add_args(kernel, sum, ones, 5);
    cl_event early = launch(queues[1], kernel, open);
    oracle_claim_ramp(app_launches - 1, 0, N, 5, 1);
    CHECK(clWaitForEvents(1, &early));
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    CHECK(clWaitForEvents(1, &late));
    app_expect_ramp(app, sum, N, 10, 2);
}

static void barriers(const struct app *app, cl_kernel kernel, cl_command_queue unordered)
{
    cl_mem sum = app_ramp(app, N, 0, 1);
    struct app on_it = *app;
    on_it.queue = unordered;
    app_scale_add_args(kernel, sum, sum, 1);
    for (int i = 1; i <= ROUNDS; i++) {
        app_launch(&on_it, kernel, N);
        oracle_claim_ramp(app_launches - 1, 0, N, 0, 1 << i);
        CHECK(clEnqueueBarrierWithWaitList(unordered, 0, NULL, NULL));
    }
    app_expect_ramp(&on_it, sum, N, 0, 1 << ROUNDS);
}

int main(void)
{
    struct app app = app_open();
    cl_kernel kernel = app_scale_add(&app);
    cl_command_queue unordered = app_queue(&app, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    const cl_command_queue pairs[][2] = {{unordered, unordered}, {app.queue, app_queue(&app, 0)}};
    for (size_t i = 0; i < COUNT(pairs); i++) {
        chain(&app, kernel, pairs[i], false);
        chain(&app, kernel, pairs[i], true);
        overtake(&app, kernel, pairs[i]);
    }
    barriers(&app, kernel, unordered);
    return 0;
}
