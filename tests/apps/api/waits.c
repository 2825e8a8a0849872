/* usage: waits read|map|finish|events|none
 * Runs a slow kernel and waits for it in that way. With `none` it only polls, between sleeps. */
#include "tests/apps/support/app.h"

#include <unistd.h>

int main(int argc, char **argv)
{
    EXPECT(argc == 2);
    struct app app = app_open();
    cl_kernel kernel = app_kernel(&app,
                                  "kernel void spin(global volatile int *n) {"
                                  "    for (int i = 0; i < 20000000; i++) *n = *n / 3 + i; }",
                                  "spin");
    cl_mem buffer = app_buffer(&app, sizeof(cl_int), NULL);
    cl_int value = CL_QUEUED;
    cl_event event;
    ARG(kernel, 0, buffer);
    CHECK(clEnqueueTask(app.queue, kernel, 0, NULL, &event));
    CHECK(clFlush(app.queue));
    if (strcmp(argv[1], "read") == 0)
        app_read(&app, buffer, sizeof value, &value);
    else if (strcmp(argv[1], "map") == 0)
        CREATE(clEnqueueMapBuffer, app.queue, buffer, CL_TRUE, CL_MAP_READ, 0, 4, 0, NULL, NULL);
    else if (strcmp(argv[1], "finish") == 0)
        CHECK(clFinish(app.queue));
    else if (strcmp(argv[1], "events") == 0)
        CHECK(clWaitForEvents(1, &event));
    else
        while (value > CL_COMPLETE && usleep(5000) == 0)
            CHECK(clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof value, &value,
                                 NULL));
    app_close(&app);
    return 0;
}
