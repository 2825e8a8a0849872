/* Host threads that share an input and a queue, or have their own queue, launch at once. */
#include "tests/apps/support/oracle.h"

#include <pthread.h>

enum {
    N = 64,
    THREADS = 8,
    ROUNDS = 20
};

static struct app shared;
static cl_program program;
static cl_mem in;

static void *work(void *argument)
{
    cl_int factor = *(cl_int *)argument;
    struct app app = shared;
    if (factor % 2)
        app.queue = app_queue(&app, 0);
    cl_kernel kernel = CREATE(clCreateKernel, program, "scale_add");
    cl_mem out = app_ramp(&app, N, 0, 0);
    app_scale_add_args(kernel, out, in, factor);
    for (int i = 0; i < ROUNDS; i++)
        app_launch(&app, kernel, N);
    app_expect_ramp(&app, out, N, 0, ROUNDS * factor);
    return out;
}

int main(void)
{
    shared = app_open();
    program = app_program(&shared, app_scale_add_source, NULL);
    in = app_ramp(&shared, N, 0, 1);
    pthread_t threads[THREADS];
    cl_int factors[THREADS];
    void *outputs[THREADS];
    for (int i = 0; i < THREADS; i++) {
        factors[i] = i + 1;
        EXPECT(pthread_create(&threads[i], NULL, work, &factors[i]) == 0);
    }
    for (int i = 0; i < THREADS; i++)
        EXPECT(pthread_join(threads[i], &outputs[i]) == 0);

    cl_kernel kernel = CREATE(clCreateKernel, program, "scale_add");
    app_scale_add_args(kernel, outputs[0], outputs[THREADS - 1], 1);
    app_launch(&shared, kernel, N);
    oracle_ramp(&shared, 0, outputs[0], N, 0, ROUNDS * (1 + THREADS));
    return 0;
}
