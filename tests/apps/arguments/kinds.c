/* A struct by value, local and constant memory, NULL buffers, and a number equal to a handle. */
#include "tests/apps/support/oracle.h"

static const char source[] =
    "typedef struct { char tag; long big; struct { short a[3]; float b; } inner; } Mixed;\n"
    "kernel void kinds(global long *out, Mixed mixed, local int *scratch, int count,\n"
    "                  constant int *table, global int *maybe, ulong number)\n"
    "{\n"
    "    out[0] = mixed.tag + mixed.big + mixed.inner.a[2] + (long)mixed.inner.b;\n"
    "    for (int i = 0; i < count; i++)\n"
    "        scratch[i] = table[i % 4];\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    out[1] = 0;\n"
    "    for (int i = 0; i < count; i++)\n"
    "        out[1] += scratch[i];\n"
    "    out[2] = maybe ? *maybe : -1;\n"
    "    out[3] = number;\n"
    "}\n";

struct mixed {
    cl_char tag;
    cl_long big;
    struct {
        cl_short a[3];
        cl_float b;
    } inner;
};

int main(void)
{
    static const struct mixed mixed = {7, 1LL << 40, {{1, 2, 300}, 4000}};
    struct app app = app_open();
    cl_kernel kernel = app_kernel(&app, source, "kinds");
    cl_mem out = app_buffer(&app, 4 * sizeof(cl_long), NULL), table = app_ramp(&app, 4, 1, 1);
    cl_mem present = app_ramp(&app, 1, 55, 0), absent = NULL;
    const cl_mem *maybe[] = {&present, NULL, &absent};
    cl_ulong number = (uintptr_t)table;
    ARG(kernel, 0, out);
    ARG(kernel, 1, mixed);
    ARG(kernel, 4, table);
    ARG(kernel, 6, number);
    for (size_t i = 0; i < COUNT(maybe); i++) {
        cl_int count = 4 << (5 * i);
        CHECK(clSetKernelArg(kernel, 2, (size_t)count * sizeof(cl_int), NULL));
        ARG(kernel, 3, count);
        CHECK(clSetKernelArg(kernel, 5, sizeof(cl_mem), maybe[i]));
        app_launch(&app, kernel, 1);
        cl_long expected[] = {mixed.big + 4307, count / 4 * 10, i == 0 ? 55 : -1, (cl_long)number};
        oracle_buffer(&app, 0, out, expected, sizeof expected);
    }
    return 0;
}
