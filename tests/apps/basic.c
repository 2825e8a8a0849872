/* basic [LAUNCHES [FACTOR [ELEMENTS]]]: the plainest app. Each launch adds i * FACTOR to out[i]. */
#include "tests/apps/support/app.h"

int main(int argc, char **argv)
{
    int launches = argc > 1 ? atoi(argv[1]) : 3;
    cl_int factor = argc > 2 ? atoi(argv[2]) : 2;
    size_t count = argc > 3 ? (size_t)atoi(argv[3]) : 64;

    struct app app = app_open();
    cl_kernel kernel = app_scale_add(&app);
    cl_mem out = app_ramp(&app, count, 0, 0), in = app_ramp(&app, count, 0, 1);
    app_scale_add_args(kernel, out, in, factor);
    for (int i = 0; i < launches; i++)
        app_launch(&app, kernel, count);
    app_expect_ramp(&app, out, count, 0, launches * factor);
    printf("%d launches\n", launches);

    CHECK(clReleaseMemObject(out));
    CHECK(clReleaseMemObject(in));
    CHECK(clReleaseKernel(kernel));
    app_close(&app);
    return 0;
}
