/* usage: two_drivers KERNEL...
 * Launches these kernels. Each plants one kind of change between drivers, by the version of Clang
 * that compiles it: 15 in Debian's PoCL, and 19 or later in conda-forge's. */
#include "tests/apps/support/app.h"

static const char source[] =
    "#define NEW (__clang_major__ >= 19)\n"
    "void spin(global volatile int *o, int n) { for (int i = 0; i < n; i++) *o = *o / 3; }\n"
    "kernel void steady(global int *o) { spin(o, 100000); *o = 1; }\n"
    "kernel void wrong(global int *o) { *o = 2 + NEW; }\n"
    "kernel void crashes(global int *o) { *(global volatile int *)((ulong)o * !NEW + 8 * NEW) = 3; "
    "}\n"
    "kernel void slower(global int *o) { spin(o, NEW ? 300000 : 10000); *o = 4; }\n"
    "kernel void faster(global int *o) { spin(o, NEW ? 10000 : 300000); *o = 5; }\n";

int main(int argc, char **argv)
{
    struct app app = app_open();
    cl_program program = app_program(&app, source, "");
    for (int i = 1; i < argc; i++) {
        cl_kernel kernel = CREATE(clCreateKernel, program, argv[i]);
        cl_mem buffer = app_buffer(&app, sizeof(cl_int), NULL);
        ARG(kernel, 0, buffer);
        app_launch(&app, kernel, 1);
    }
    app_close(&app);
    return 0;
}
