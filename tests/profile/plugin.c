/* A library that launches a kernel. The test builds it twice, with a different STEP and PADDING. */
#include <CL/cl.h>

void plugin_run(cl_command_queue queue, cl_kernel kernel);

static void STEP(cl_command_queue queue, cl_kernel kernel)
{
    size_t sizes[PADDING] = {64, 1};
    clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &sizes[0], &sizes[1], 0, NULL, NULL);
}

void plugin_run(cl_command_queue queue, cl_kernel kernel)
{
    STEP(queue, kernel);
}
