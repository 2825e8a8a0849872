/* The first launch gets a plain host pointer, whose extent no call tells. The second is plain. */
#include "tests/apps/support/oracle.h"

int main(void)
{
    struct app app = app_open();
    cl_kernel kernel = app_scale_add(&app);
    static cl_int host[] = {1, 2, 3};
    cl_mem out = app_ramp(&app, COUNT(host), 0, 0);
    app_scale_add_args(kernel, out, out, 2);
    CHECK(clSetKernelArgSVMPointer(kernel, 1, host));
    app_launch(&app, kernel, COUNT(host));
    oracle_observe(&app, kernel, out, (cl_int[]){2, 4, 6}, COUNT(host));
    return 0;
}
