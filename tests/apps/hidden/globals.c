/* Program-scope variables carry state from one launch to the next, and between two kernels. */
#include "tests/apps/support/oracle.h"

static const char source[] = "global int counter = 10;\n"
                             "kernel void next(global int *out) { *out = ++counter; }\n"
                             "kernel void twice(global int *out) { *out = counter *= 2; }\n";

int main(void)
{
    struct app app = app_open();
    cl_program program = app_program(&app, source, "-cl-std=CL2.0");
    cl_program other = app_program(&app, source, "-cl-std=CL2.0");
    oracle_run(&app, program, "next", 11);
    oracle_run(&app, program, "twice", 22);
    oracle_run(&app, other, "next", 11);
    oracle_run(&app, program, "next", 23);
    return 0;
}
