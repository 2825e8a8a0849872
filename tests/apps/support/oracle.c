#include "tests/apps/support/oracle.h"

void oracle_claim(int launch, int argument, const void *expected, size_t size)
{
    printf("output %d %d ", launch, argument);
    for (size_t i = 0; i < size; i++)
        printf("%02x", ((const unsigned char *)expected)[i]);
    putchar('\n');
    fflush(stdout);
}

void oracle_claim_ramp(int launch, int argument, size_t count, cl_int first, cl_int step)
{
    cl_int *values = calloc(count, sizeof *values);
    EXPECT(values);
    for (size_t i = 0; i < count; i++)
        values[i] = first + (cl_int)i * step;
    oracle_claim(launch, argument, values, count * sizeof *values);
    free(values);
}

void oracle_memory(int argument, const void *actual, const void *expected, size_t size)
{
    oracle_claim(app_launches - 1, argument, expected, size);
    const unsigned char *got = actual, *wanted = expected;
    for (size_t i = 0; i < size; i++) {
        if (got[i] != wanted[i])
            fprintf(stderr, "launch %d, argument %d: byte %zu is %#x, not %#x\n", app_launches - 1,
                    argument, i, got[i], wanted[i]);
        EXPECT(got[i] == wanted[i]);
    }
}

void oracle_buffer(const struct app *app, int argument, cl_mem buffer, const void *expected,
                   size_t size)
{
    void *actual = calloc(1, size);
    EXPECT(actual);
    app_read(app, buffer, size, actual);
    oracle_memory(argument, actual, expected, size);
    free(actual);
}

void oracle_ramp(const struct app *app, int argument, cl_mem buffer, size_t count, cl_int first,
                 cl_int step)
{
    oracle_claim_ramp(app_launches - 1, argument, count, first, step);
    app_expect_ramp(app, buffer, count, first, step);
}

void oracle_run(const struct app *app, cl_program program, const char *name, cl_int expected)
{
    cl_kernel kernel = CREATE(clCreateKernel, program, name);
    cl_mem out = app_buffer(app, sizeof expected, NULL);
    ARG(kernel, 0, out);
    app_launch(app, kernel, 1);
    oracle_buffer(app, 0, out, &expected, sizeof expected);
    CHECK(clReleaseMemObject(out));
    CHECK(clReleaseKernel(kernel));
}

void oracle_observe(const struct app *app, cl_kernel scale_add, cl_mem in, const cl_int *expected,
                    size_t count)
{
    cl_mem out = app_buffer(app, count * sizeof *expected, NULL);
    app_scale_add_args(scale_add, out, in, 1);
    app_launch(app, scale_add, count);
    oracle_buffer(app, 0, out, expected, count * sizeof *expected);
    CHECK(clReleaseMemObject(out));
}
