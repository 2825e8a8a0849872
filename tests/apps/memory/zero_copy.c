/* The host writes through a mapping for reading, and after an unmap. OpenCL allows neither, but
 * both work on a device that shares the host's memory. */
#include "tests/apps/support/oracle.h"

enum {
    N = 8
};

int main(void)
{
    struct app app = app_open();
    cl_kernel kernel = app_scale_add(&app);
    cl_int model[N] = {0};
    cl_mem buffer = CREATE(clCreateBuffer, app.context,
                           CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR, sizeof model, model);
    oracle_observe(&app, kernel, buffer, model, N);
    cl_bool shared;
    CHECK(clGetDeviceInfo(app.device, CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof shared, &shared, NULL));
    if (!shared)
        return 0;

    cl_int *mapped = CREATE(clEnqueueMapBuffer, app.queue, buffer, CL_TRUE, CL_MAP_READ, 0,
                            sizeof model, 0, NULL, NULL);
    mapped[0] = model[0] = 1;
    CHECK(clEnqueueUnmapMemObject(app.queue, buffer, mapped, 0, NULL, NULL));
    oracle_observe(&app, kernel, buffer, model, N);
    mapped[1] = model[1] = 2;
    oracle_observe(&app, kernel, buffer, model, N);
    return 0;
}
