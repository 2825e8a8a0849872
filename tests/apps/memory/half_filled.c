/* half_filled copy|scratch|map|invalidate: a kernel reads a buffer whose end nothing wrote. */
#include "tests/apps/support/app.h"

enum {
    N = 16,
    SIZE = 4096
};

int main(int argc, char **argv)
{
    EXPECT(argc > 1);
    struct app app = app_open();
    cl_int start[N];
    memset(start, 1, sizeof start);
    cl_mem in = CREATE(clCreateBuffer, app.context, CL_MEM_READ_WRITE, SIZE, NULL);
    if (strcmp(argv[1], "copy") == 0 || strcmp(argv[1], "scratch") == 0) {
        cl_mem first = CREATE(clCreateBuffer, app.context, CL_MEM_READ_WRITE, SIZE, NULL);
        CHECK(
            clEnqueueWriteBuffer(app.queue, first, CL_TRUE, 0, sizeof start, start, 0, NULL, NULL));
        if (strcmp(argv[1], "scratch") == 0) {
            cl_kernel earlier = app_scale_add(&app);
            app_scale_add_args(earlier, first, first, 0);
            app_launch(&app, earlier, N);
        }
        CHECK(clEnqueueCopyBuffer(app.queue, first, in, 0, 0, SIZE, 0, NULL, NULL));
    } else {
        cl_map_flags flags =
            strcmp(argv[1], "map") == 0 ? CL_MAP_WRITE : CL_MAP_WRITE_INVALIDATE_REGION;
        void *mapped =
            CREATE(clEnqueueMapBuffer, app.queue, in, CL_TRUE, flags, 0, SIZE, 0, NULL, NULL);
        CHECK(clEnqueueUnmapMemObject(app.queue, in, memcpy(mapped, start, sizeof start), 0, NULL,
                                      NULL));
    }
    cl_mem out = app_buffer(&app, sizeof start, NULL);
    cl_kernel kernel = app_scale_add(&app);
    app_scale_add_args(kernel, out, in, 1);
    app_launch(&app, kernel, N);
    app_expect_ramp(&app, out, N, start[0], 0);
    return 0;
}
