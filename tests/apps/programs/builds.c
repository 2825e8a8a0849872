/* One program built four times: with other options, with a callback, and with an error. */
#include "tests/apps/support/oracle.h"

#include <semaphore.h>

static void CL_CALLBACK built(cl_program program, void *done)
{
    (void)program;
    sem_post(done);
}

int main(void)
{
    struct app app = app_open();
    cl_program program =
        app_program(&app, "kernel void answer(global int *out) { *out = VALUE; }", "-DVALUE=1");
    oracle_run(&app, program, "answer", 1);

    CHECK(clBuildProgram(program, 1, &app.device, "-DVALUE=2 -cl-mad-enable", NULL, NULL));
    oracle_run(&app, program, "answer", 2);

    static sem_t done;
    EXPECT(sem_init(&done, 0, 0) == 0);
    CHECK(clBuildProgram(program, 0, NULL, "-DVALUE=3", built, &done));
    EXPECT(sem_wait(&done) == 0);
    oracle_run(&app, program, "answer", 3);

    EXPECT(clBuildProgram(program, 0, NULL, "-DVALUE=+", NULL, NULL) == CL_BUILD_PROGRAM_FAILURE);
    return 0;
}
