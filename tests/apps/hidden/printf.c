/* A kernel that prints. */
#include "tests/apps/support/oracle.h"

static const char source[] = "kernel void talk(global int *out)\n"
                             "{\n"
                             "    printf(\"the kernel says {%d\\n\", *out = 5);\n"
                             "}\n";

int main(void)
{
    struct app app = app_open();
    oracle_run(&app, app_program(&app, source, NULL), "talk", 5);
    return 0;
}
