/* A source in several strings: without lengths, with lengths, and with some lengths 0. */
#include "tests/apps/support/oracle.h"

static void run(const struct app *app, const char **strings, const size_t *lengths)
{
    cl_program program = CREATE(clCreateProgramWithSource, app->context, 3, strings, lengths);
    app_check_build(app, program, clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
    oracle_run(app, program, "answer", 42);
}

int main(void)
{
    struct app app = app_open();
    const char *head = "kernel void answer(global int *out) { *out = ";
    run(&app, (const char *[]){head, "4", "2; }"}, NULL);
    run(&app, (const char *[]){head, "4 is all", "2; } that counts"},
        (size_t[]){strlen(head), 1, 4});
    run(&app, (const char *[]){head, "42; }}}", "\n"}, (size_t[]){0, 5, 0});
    return 0;
}
