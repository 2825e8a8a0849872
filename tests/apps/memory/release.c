/* Buffers released right after the enqueue that uses them, so that handles are used again. */
#include "tests/apps/support/oracle.h"

enum {
    N = 8,
    LAUNCHES = 40
};

int main(void)
{
    struct app app = app_open();
    cl_kernel kernel = app_scale_add(&app);
    cl_mem sum = app_ramp(&app, N, 0, 0);
    for (int i = 0; i < LAUNCHES; i++) {
        cl_mem in = app_ramp(&app, N, i, 1), unread = app_ramp(&app, N, 5, 0);
        app_scale_add_args(kernel, sum, in, 1);
        app_launch(&app, kernel, N);
        oracle_claim_ramp(2 * i, 0, N, i * (i + 1) / 2, i + 1);
        ARG(kernel, 0, unread);
        app_launch(&app, kernel, N);
        oracle_claim_ramp(2 * i + 1, 0, N, 5 + i, 1);
        CHECK(clReleaseMemObject(in));
        CHECK(clReleaseMemObject(unread));
    }
    CHECK(clReleaseKernel(kernel));
    app_expect_ramp(&app, sum, N, LAUNCHES * (LAUNCHES - 1) / 2, LAUNCHES);
    return 0;
}
