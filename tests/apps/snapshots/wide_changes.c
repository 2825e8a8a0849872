/* wide_changes [hidden]: launches change one word in few or many chunks of a buffer of 600 chunks
 * and a bit. Two programs take turns, and are built anew each time. "hidden" denies the host access
 * to the buffer, and uses a queue that is out of order. */
#include "tests/apps/support/app.h"

enum {
    CHUNK = 1 << 16,
    SIZE = 600 * CHUNK + 12
};

static const char source[] = "kernel void mark(global uint *data, uint step, uint value) {\n"
                             "    size_t i = get_global_id(0), chunk = 600 - i * step;\n"
                             "    if (step)\n"
                             "        data[chunk * 16384 + 1] = value * SCALE + chunk;\n"
                             "}\n";

int main(int argc, char **argv)
{
    (void)argv;
    static const struct {
        cl_uint chunks, step;
    } launches[] = {{1, 0}, {1, 1}, {300, 1}, {300, 2}, {3, 7}, {1, 0}};
    struct app app = app_open();
    if (argc > 1)
        app.queue = app_queue(&app, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    cl_mem buffer =
        CREATE(clCreateBuffer, app.context, argc > 1 ? CL_MEM_HOST_NO_ACCESS : 0, SIZE, NULL);
    CHECK(clEnqueueFillBuffer(app.queue, buffer, &(cl_int){0}, sizeof(cl_int), 0, SIZE, 0, NULL,
                              NULL));
    for (cl_uint i = 0; i < COUNT(launches); i++) {
        cl_program program = app_program(&app, source, i % 2 ? "-DSCALE=1000" : "-DSCALE=10000");
        cl_kernel kernel = CREATE(clCreateKernel, program, "mark");
        ARG(kernel, 0, buffer);
        ARG(kernel, 1, launches[i].step);
        ARG(kernel, 2, i);
        CHECK(clFinish(app.queue));
        app_launch(&app, kernel, launches[i].chunks);
    }
    CHECK(clFinish(app.queue));
    return 0;
}
