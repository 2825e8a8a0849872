/* Calls an extension function of Intel's that the API description does not have. */
#include "tests/apps/support/oracle.h"

int main(void)
{
    struct app app = app_open();
    cl_int (*count_groups)(cl_command_queue, cl_kernel, cl_uint, const size_t *, const size_t *,
                           size_t *) =
        app_extension(&app, "clGetKernelMaxConcurrentWorkGroupCountINTEL");
    cl_kernel kernel = app_scale_add(&app);
    oracle_observe(&app, kernel, app_ramp(&app, 3, 1, 1), (cl_int[]){1, 2, 3}, 3);

    size_t groups = 0;
    CHECK(count_groups(app.queue, kernel, 1, NULL, &(size_t){1}, &groups));
    EXPECT(groups > 0);
    EXPECT(count_groups(app.queue, NULL, 1, NULL, &(size_t){1}, &groups) == CL_INVALID_KERNEL);
    EXPECT(!clGetExtensionFunctionAddressForPlatform(app.platform, "clNoSuchFunction"));
    return 0;
}
