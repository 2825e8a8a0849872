/* One buffer passed twice, overlapping sub-buffers with their parent, and a write through const. */
#include "tests/apps/support/oracle.h"

enum {
    STEP = 256,
    TOTAL = 4 * STEP
};

static const char source[] = "kernel void aliases(global volatile int *a, global volatile int *b,\n"
                             "                    global const volatile int *c, int step)\n"
                             "{\n"
                             "    a[2 * step] += 1000;\n"
                             "    b[step] *= 2;\n"
                             "    ((global volatile int *)c)[1] = c[0];\n"
                             "}\n";

static cl_mem sub_buffer(cl_mem parent, size_t first, size_t count)
{
    cl_buffer_region region = {first * sizeof(cl_int), count * sizeof(cl_int)};
    return CREATE(clCreateSubBuffer, parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region);
}

static void run(const struct app *app, cl_kernel kernel, cl_mem a, cl_mem b, cl_mem c, cl_int step)
{
    ARG(kernel, 0, a);
    ARG(kernel, 1, b);
    ARG(kernel, 2, c);
    ARG(kernel, 3, step);
    app_launch(app, kernel, 1);
}

int main(void)
{
    struct app app = app_open();
    cl_kernel kernel = app_kernel(&app, source, "aliases");
    cl_mem same = app_ramp(&app, 2, 5, 1);
    run(&app, kernel, same, same, same, 0);
    ORACLE_INTS(&app, 0, same, 2010, 2010);

    cl_int expected[TOTAL];
    for (int i = 0; i < TOTAL; i++)
        expected[i] = i;
    cl_mem parent = app_buffer(&app, sizeof expected, expected);
    cl_mem middle = sub_buffer(parent, STEP, 2 * STEP),
           end = sub_buffer(parent, 2 * STEP, 2 * STEP);
    run(&app, kernel, parent, middle, end, STEP);
    expected[2 * STEP] = expected[2 * STEP + 1] = (2 * STEP + 1000) * 2;
    oracle_buffer(&app, 0, parent, expected, sizeof expected);
    oracle_buffer(&app, 1, middle, expected + STEP, 2 * STEP * sizeof(cl_int));

    /* Only the sub-buffers keep their parent alive now. */
    CHECK(clReleaseMemObject(parent));
    run(&app, kernel, middle, end, middle, 0);
    expected[STEP] = expected[STEP + 1] = STEP + 1000;
    expected[2 * STEP] *= 2;
    oracle_buffer(&app, 0, middle, expected + STEP, 2 * STEP * sizeof(cl_int));

    cl_int pair[] = {8, 9};
    cl_mem read_only = CREATE(clCreateBuffer, app.context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                              sizeof pair, pair);
    run(&app, kernel, same, same, read_only, 0);
    ORACLE_INTS(&app, 2, read_only, 8, 8);
    return 0;
}
