/* A program of nine kernels, of which one runs. */
#include "tests/apps/support/oracle.h"

static const char source[] = "#define K(n) kernel void k##n(global int *out) { *out = n; }\n"
                             "K(1) K(2) K(3) K(4) K(5) K(6) K(7) K(8) K(9)\n";

int main(void)
{
    struct app app = app_open();
    oracle_run(&app, app_program(&app, source, ""), "k7", 7);
    return 0;
}
