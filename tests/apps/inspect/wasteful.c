/* wasteful [frugal|initialise]: wastes work in each way that `clinspect stats` knows. With
 * `frugal`, it makes nearly the same calls, and each is needed. Every kind of waste has a size of
 * its own. */
#include "tests/apps/support/app.h"

#include <time.h>

static struct app app;
static cl_kernel kernel;
static bool frugal;
static cl_int ramp[1024], back[1024];

static void upload(cl_mem buffer, size_t first, size_t count)
{
    CHECK(clEnqueueWriteBuffer(app.queue, buffer, CL_TRUE, first * sizeof *ramp,
                               count * sizeof *ramp, ramp + first, 0, NULL, NULL));
}

static void scale_add(cl_mem out, cl_mem in, cl_int factor)
{
    app_scale_add_args(kernel, out, in, factor);
    app_launch(&app, kernel, 64);
}

/* 1,024 bytes twice, then 128 bytes of them: all were there, unless something changed them. */
static void upload_again(cl_mem out)
{
    cl_mem in = app_buffer(&app, 256 * sizeof *ramp, NULL);
    cl_int one = 1;
    upload(in, 0, 256);
    scale_add(out, in, 1);
    if (frugal)
        scale_add(in, out, 1);
    upload(in, 0, 256);
    scale_add(out, in, 1);
    if (frugal)
        CHECK(clEnqueueFillBuffer(app.queue, in, &one, sizeof one, 0, 256, 0, NULL, NULL));
    upload(in, 8, 32);
    CHECK(clFinish(app.queue));
    CHECK(clReleaseMemObject(in));
}

/* 2,048 bytes go into two buffers, one after the other. */
static void send_twice(cl_mem out)
{
    for (int i = 0; i < 2; i++) {
        cl_mem in = app_buffer(&app, 512 * sizeof *ramp, ramp + (frugal ? i : 0));
        scale_add(out, in, 1);
        scale_add(out, out, 1);
        CHECK(clFinish(app.queue));
        CHECK(clReleaseMemObject(in));
    }
}

/* 4,096 bytes come back, twice. */
static void read_unchanged(cl_mem out)
{
    cl_mem buffer = app_buffer(&app, sizeof ramp, ramp);
    for (int i = 0; i < 2; i++) {
        if (frugal)
            scale_add(buffer, out, 1);
        app_read(&app, buffer, sizeof back, back);
    }
    /* Equal bytes into two places are no waste. */
    const size_t zero[3] = {0}, box[3] = {16, 4, 1};
    for (size_t row = 0; frugal && row < 8; row += 4)
        CHECK(clEnqueueWriteBufferRect(app.queue, buffer, CL_TRUE, (size_t[]){0, row, 0}, zero, box,
                                       64, 0, 0, 0, ramp + 100, 0, NULL, NULL));
    CHECK(clReleaseMemObject(buffer));
}

/* New memory happens to hold what a launch, and then an upload, first put there. Only the second
 * launch is waste. */
static void initialise(cl_mem in)
{
    static cl_int chance[64];
    cl_mem fresh = CREATE(clCreateBuffer, app.context, CL_MEM_ALLOC_HOST_PTR, sizeof chance, NULL);
    cl_int *mapped = CREATE(clEnqueueMapBuffer, app.queue, fresh, CL_TRUE, CL_MAP_READ, 0,
                            sizeof chance, 0, NULL, NULL);
    memcpy(chance, mapped, sizeof chance);
    CHECK(clEnqueueUnmapMemObject(app.queue, fresh, mapped, 0, NULL, NULL));
    scale_add(fresh, in, 0);
    scale_add(fresh, in, 0);
    CHECK(clEnqueueWriteBuffer(app.queue, fresh, CL_TRUE, 0, 32, chance, 0, NULL, NULL));
}

int main(int argc, char **argv)
{
    frugal = argc > 1 && strcmp(argv[1], "frugal") == 0;
    for (size_t i = 0; i < COUNT(ramp); i++)
        ramp[i] = (cl_int)i + 1;
    app = app_open();
    kernel = app_scale_add(&app);
    if (argc > 1 && strcmp(argv[1], "initialise") == 0) {
        initialise(app_ramp(&app, 64, 0, 1));
        return 0;
    }
    if (!frugal)
        CHECK(clReleaseKernel(app_scale_add(&app)));

    cl_mem out = app_ramp(&app, 64, 5, 3);
    scale_add(out, out, frugal);
    CHECK(clFinish(app.queue));
    nanosleep(&(struct timespec){.tv_nsec = 50000000}, NULL);
    upload_again(out);
    send_twice(out);
    read_unchanged(out);

    cl_event event;
    CHECK(clEnqueueMarkerWithWaitList(app.queue, 0, NULL, &event));
    CHECK(clFinish(app.queue));
    CHECK(clRetainEvent(event));
    CHECK(clReleaseEvent(event));
    void *shared = clSVMAlloc(app.context, CL_MEM_READ_WRITE, 96, 0);
    if (frugal) {
        clSVMFree(app.context, shared);
        CHECK(clReleaseEvent(event));
        CHECK(clReleaseMemObject(out));
    }
    CHECK(clReleaseKernel(kernel));
    app_close(&app);
    return 0;
}
