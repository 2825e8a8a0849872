/* Arguments set long before a launch, changed between launches, refused, and cloned. */
#include "tests/apps/support/oracle.h"

enum {
    N = 8
};

int main(void)
{
    struct app app = app_open();
    cl_kernel kernel = app_scale_add(&app);
    cl_mem out = app_ramp(&app, N, 0, 0), ones = app_ramp(&app, N, 1, 0);
    cl_mem ramp = app_ramp(&app, N, 0, 1);
    app_scale_add_args(kernel, out, ones, 3);
    for (int i = 0; i < 100; i++)
        CHECK(clReleaseMemObject(app_ramp(&app, N, i, i)));

    app_launch(&app, kernel, N);
    oracle_claim_ramp(0, 0, N, 3, 0);
    ARG(kernel, 1, ramp);
    app_launch(&app, kernel, N);
    oracle_claim_ramp(1, 0, N, 3, 3);

    cl_int factor = 10;
    ARG(kernel, 2, factor);
    factor = -1;
    EXPECT(clSetKernelArg(kernel, 2, 1, &factor) == CL_INVALID_ARG_SIZE);
    EXPECT(clEnqueueNDRangeKernel(app.queue, kernel, 0, NULL, NULL, NULL, 0, NULL, NULL) < 0);
    app_launch(&app, kernel, N);
    oracle_ramp(&app, 0, out, N, 3, 13);

    cl_kernel clone = CREATE(clCloneKernel, kernel);
    ARG(kernel, 2, factor);
    app_launch(&app, clone, N);
    oracle_ramp(&app, 0, out, N, 3, 23);
    app_launch(&app, kernel, N);
    oracle_ramp(&app, 0, out, N, 3, 22);
    CHECK(clReleaseKernel(kernel));
    ARG(clone, 1, ones);
    app_launch(&app, clone, N);
    oracle_ramp(&app, 0, out, N, 13, 22);
    return 0;
}
