/* Calls one of PoCL's own extension functions. */
#include "tests/apps/support/oracle.h"

int main(void)
{
    struct app app = app_open();
    cl_int (*set_content_size)(cl_mem, cl_mem) = app_extension(&app, "clSetContentSizeBufferPoCL");
    cl_mem data = app_ramp(&app, 3, 1, 1);
    cl_mem size = app_buffer(&app, sizeof(cl_ulong), &(cl_ulong){3 * sizeof(cl_int)});
    EXPECT(set_content_size(data, NULL) == CL_INVALID_MEM_OBJECT);
    CHECK(set_content_size(data, size));
    EXPECT(!clGetExtensionFunctionAddressForPlatform(app.platform, "clNoSuchFunction"));
    oracle_observe(&app, app_scale_add(&app), app_ramp(&app, 3, 1, 1), (cl_int[]){1, 2, 3}, 3);
    return 0;
}
