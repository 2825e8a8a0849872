/* One program built four times: with other options, with a callback, and with an error. */
#include "tests/apps/support/oracle.h"

#include <semaphore.h>
#include <unistd.h>

static void CL_CALLBACK built(cl_program program, void *done)
{
    (void)program;
    sem_post(done);
}

/* PoCL may hold a kernel for a moment after its launch has ended, and then refuses a build. */
static cl_int rebuild(cl_program program, const cl_device_id *device, const char *options,
                      sem_t *done)
{
    for (int tries = 0;; tries++) {
        cl_int status =
            clBuildProgram(program, device != NULL, device, options, done ? built : NULL, done);
        if (status != CL_INVALID_OPERATION || tries == 100)
            return status;
        usleep(10000);
    }
}

int main(void)
{
    struct app app = app_open();
    cl_program program =
        app_program(&app, "kernel void answer(global int *out) { *out = VALUE; }", "-DVALUE=1");
    oracle_run(&app, program, "answer", 1);

    CHECK(rebuild(program, &app.device, "-DVALUE=2 -cl-mad-enable", NULL));
    oracle_run(&app, program, "answer", 2);

    static sem_t done;
    EXPECT(sem_init(&done, 0, 0) == 0);
    CHECK(rebuild(program, NULL, "-DVALUE=3", &done));
    EXPECT(sem_wait(&done) == 0);
    oracle_run(&app, program, "answer", 3);

    EXPECT(rebuild(program, NULL, "-DVALUE=+", NULL) == CL_BUILD_PROGRAM_FAILURE);
    return 0;
}
