/* usage: replaced [binary|twice]
 * Launches `gain` over 64 and then 48 items, and `shift` after each. It prints their sum. */
#include "tests/apps/support/app.h"

static const char source[] = " kernel void gain(global int *x, int by, local int *tile)\n"
                             "{\n"
                             "    tile[get_local_id(0)] = by;\n"
                             "    for (int i = 0; i < EACH; i++)\n"
                             "        x[get_global_id(0) * EACH + i] *= tile[get_local_id(0)];\n"
                             "}\n"
                             "kernel void shift(global int *x) { x[get_global_id(0)] += 1; }\n";

static cl_program reloaded(const struct app *app, cl_program program)
{
    size_t size;
    CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    unsigned char *binary = malloc(size);
    CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, (void *)&binary, NULL));
    CHECK(clReleaseProgram(program));
    program = CREATE(clCreateProgramWithBinary, app->context, 1, &app->device, &size,
                     (const unsigned char **)&binary, NULL);
    CHECK(clBuildProgram(program, 0, NULL, "-DEACH=1", NULL, NULL));
    free(binary);
    return program;
}

int main(int argc, char **argv)
{
    struct app app = app_open();
    cl_program program = app_program(&app, source, "-DEACH=1");
    bool twice = argc > 1 && strcmp(argv[1], "twice") == 0;
    if (argc > 1 && !twice)
        program = reloaded(&app, program);
    cl_mem x = app_ramp(&app, 64, 0, 1);
    cl_int by = 2, items[64], sum = 0;
    for (size_t count = 64; count >= 48; count -= 16) {
        cl_kernel kernels[2];
        if (twice && count == 48) {
            CHECK(clReleaseProgram(program));
            program = app_program(&app, source + 1, "-DEACH=1");
        }
        kernels[0] = CREATE(clCreateKernel, program, "gain");
        kernels[1] = CREATE(clCreateKernel, program, "shift");
        ARG(kernels[0], 1, by);
        CHECK(clSetKernelArg(kernels[0], 2, 2 * sizeof by, NULL));
        for (size_t i = 0; i < 2; i++) {
            ARG(kernels[i], 0, x);
            CHECK(clEnqueueNDRangeKernel(app.queue, kernels[i], 1, NULL, &count, &(size_t){2}, 0,
                                         NULL, NULL));
            CHECK(clReleaseKernel(kernels[i]));
        }
    }
    app_read(&app, x, sizeof items, items);
    for (size_t i = 0; i < 64; i++)
        sum += items[i];
    CHECK(clReleaseProgram(program));
    printf("%d\n", sum);
    return 0;
}
