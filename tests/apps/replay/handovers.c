/* handovers SEED [callback]: a slow kernel hands its result to a quick one in another queue, by
 * each of the ways in which an app can wait. A replay that loses one reads back another number. */
#include "tests/apps/support/app.h"

#include <sched.h>

static const char source[] =
    "kernel void stir(volatile global uint *data, uint rounds) {\n"
    "    uint x = data[0];\n"
    "    for (uint i = 0; i < rounds; i++) data[1] = x = x * 1664525 + 1;\n"
    "    data[0] = x;\n"
    "}\n";

enum way {
    EVENT,
    FINISH,
    WAIT,
    POLL,
    READ,
    MARKER,
    BARRIER,
    GATE,
    UNORDERED,
    CALLBACK
};

static struct app app;
static cl_kernel kernel;
static cl_mem other;
static _Atomic bool called;

static cl_event stir(cl_command_queue queue, cl_uint rounds, const cl_event *after)
{
    size_t one = 1;
    cl_event event;
    ARG(kernel, 1, rounds);
    CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &one, &one, after != NULL, after, &event));
    CHECK(clFlush(queue));
    return event;
}

static void CL_CALLBACK on_end(cl_event event, cl_int state, void *unused)
{
    (void)event, (void)state, (void)unused;
    called = true;
}

static void wait_on_host(enum way way, cl_command_queue from, cl_event slow)
{
    cl_int state = CL_QUEUED;
    if (way == FINISH)
        CHECK(clFinish(from));
    if (way == WAIT)
        CHECK(clWaitForEvents(1, &slow));
    if (way == READ)
        CHECK(clEnqueueReadBuffer(from, other, CL_TRUE, 0, sizeof state, &state, 0, NULL, NULL));
    for (; way == POLL && state != CL_COMPLETE; sched_yield())
        CHECK(clGetEventInfo(slow, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL));
    if (way == CALLBACK)
        CHECK(clSetEventCallback(slow, CL_COMPLETE, on_end, NULL));
    while (way == CALLBACK && !called)
        sched_yield();
}

static void hand_over(enum way way, cl_command_queue from, cl_command_queue to)
{
    cl_event gate = way == GATE ? CREATE(clCreateUserEvent, app.context) : NULL;
    cl_event slow = stir(from, 3000000, gate ? &gate : NULL);
    wait_on_host(way, from, slow);
    if (way == MARKER)
        CHECK(clEnqueueMarkerWithWaitList(from, 0, NULL, &slow));
    if (way == BARRIER)
        CHECK(clEnqueueBarrierWithWaitList(to, 1, &slow, NULL));
    if (way == UNORDERED)
        CHECK(clEnqueueBarrierWithWaitList(to, 0, NULL, NULL));
    cl_event quick = stir(to, 1, way == EVENT || way == MARKER || gate ? &slow : NULL);
    if (gate)
        CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    CHECK(clWaitForEvents(1, &quick));
}

int main(int argc, char **argv)
{
    EXPECT(argc >= 2);
    unsigned seed = (unsigned)strtoul(argv[1], NULL, 10);
    app = app_open();
    kernel = app_kernel(&app, source, "stir");
    other = app_buffer(&app, 8, NULL);
    cl_mem data = app_buffer(&app, 8, NULL);
    ARG(kernel, 0, data);
    cl_command_queue queues[] = {app.queue, app_queue(&app, 0),
                                 app_queue(&app, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)};
    for (enum way way = argc > 2 ? CALLBACK : EVENT; way < CALLBACK + (argc > 2); way++) {
        unsigned from = (unsigned)rand_r(&seed) % (way == READ ? 2 : 3);
        unsigned to = (from + 1 + (unsigned)rand_r(&seed) % 2) % 3;
        hand_over(way, queues[way == UNORDERED ? 2 : from], queues[way == UNORDERED ? 2 : to]);
    }
    cl_uint result;
    app_read(&app, data, sizeof result, &result);
    return 0;
}
