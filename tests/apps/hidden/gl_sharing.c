/* A buffer that OpenGL rewrites between launches, with no OpenCL call that shows it. The layer
 * api/libuser_layer.c plays OpenGL. */
#include "tests/apps/support/oracle.h"

#include <CL/cl_gl.h>

enum {
    N = 4
};

int main(void)
{
    struct app app = app_open();
    cl_kernel kernel = app_scale_add(&app);
    cl_mem shared = CREATE(clCreateFromGLBuffer, app.context, CL_MEM_READ_WRITE, 1);
    app_scale_add_args(kernel, shared, app_ramp(&app, N, 100, 100), 1);
    for (cl_int frame = 1; frame <= 3; frame++) {
        CHECK(clEnqueueAcquireGLObjects(app.queue, 1, &shared, 0, NULL, NULL));
        app_launch(&app, kernel, N);
        oracle_ramp(&app, 0, shared, N, 100 + frame, 100);
        CHECK(clEnqueueReleaseGLObjects(app.queue, 1, &shared, 0, NULL, NULL));
    }
    return 0;
}
