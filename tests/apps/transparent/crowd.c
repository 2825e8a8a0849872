/* 64 threads create, launch, wait for and release objects at once, in one context. */
#include "tests/apps/support/observe.h"

#include <pthread.h>

enum {
    N = 16,
    THREADS = 64,
    ROUNDS = 4
};

static struct app shared;
static cl_program program;
static cl_mem in;
static pthread_barrier_t ready;
static _Atomic int callbacks;

static void CL_CALLBACK on_done(cl_event event, cl_int status, void *data)
{
    (void)event, (void)data;
    callbacks += status == CL_COMPLETE;
}

static void round_of(const struct app *app, cl_int factor, bool gated)
{
    cl_kernel kernel = CREATE(clCreateKernel, program, "scale_add");
    cl_mem out = app_ramp(app, N, factor, 0);
    cl_event gate = CREATE(clCreateUserEvent, app->context), done;
    app_scale_add_args(kernel, out, in, factor);
    CHECK(clEnqueueNDRangeKernel(app->queue, kernel, 1, NULL, &(size_t){N}, &(size_t){1}, gated,
                                 gated ? &gate : NULL, &done));
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    app_expect_ramp(app, out, N, factor, factor);
    CHECK(clSetEventCallback(done, CL_COMPLETE, on_done, NULL));
    CHECK(clReleaseEvent(done));
    CHECK(clReleaseEvent(gate));
    CHECK(clReleaseMemObject(out));
    CHECK(clReleaseKernel(kernel));
}

static void *work(void *argument)
{
    cl_int number = *(cl_int *)argument;
    bool own_queue = number % 2;
    struct app app = shared;
    pthread_barrier_wait(&ready);
    if (own_queue)
        app.queue = app_queue(&app, 0);
    for (int i = 0; i < ROUNDS; i++)
        round_of(&app, number + i, own_queue && i % 2);
    if (own_queue)
        CHECK(clReleaseCommandQueue(app.queue));
    return NULL;
}

int main(void)
{
    pthread_t threads[THREADS];
    cl_int numbers[THREADS];
    shared = app_open();
    program = app_program(&shared, app_scale_add_source, NULL);
    in = app_ramp(&shared, N, 0, 1);
    round_of(&shared, 1, false);
    EXPECT(pthread_barrier_init(&ready, NULL, THREADS) == 0);
    for (int i = 0; i < THREADS; i++) {
        numbers[i] = i;
        EXPECT(pthread_create(&threads[i], NULL, work, &numbers[i]) == 0);
    }
    for (int i = 0; i < THREADS; i++)
        EXPECT(pthread_join(threads[i], NULL) == 0);
    EXPECT(observe_wait(&callbacks, THREADS * ROUNDS + 1));
    SHOW(callbacks);
    return 0;
}
