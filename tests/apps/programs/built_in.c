/* Runs PoCL's built-in kernel that adds two arrays of bytes. */
#include "tests/apps/support/oracle.h"

int main(void)
{
    struct app app = app_open();
    cl_program program =
        CREATE(clCreateProgramWithBuiltInKernels, app.context, 1, &app.device, "pocl.add.i8");
    app_check_build(&app, program, clBuildProgram(program, 1, &app.device, NULL, NULL, NULL));
    cl_kernel kernel = CREATE(clCreateKernel, program, "pocl.add.i8");
    const cl_char values[][4] = {{1, 2, 3, 4}, {10, 20, 30, -40}, {0}}, sums[] = {11, 22, 33, -36};
    cl_mem buffers[COUNT(values)];
    for (cl_uint i = 0; i < COUNT(values); i++) {
        buffers[i] = app_buffer(&app, sizeof values[i], values[i]);
        CHECK(clSetKernelArg(kernel, i, sizeof(cl_mem), &buffers[i]));
    }
    app_launch(&app, kernel, COUNT(sums));
    oracle_buffer(&app, 2, buffers[2], sums, sizeof sums);
    return 0;
}
