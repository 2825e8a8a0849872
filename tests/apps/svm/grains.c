/* Coarse and fine grained SVM: interior pointers, and every way in which it is written. */
#include "tests/apps/support/oracle.h"

enum {
    N = 64,
    HALF = N / 2,
    SIZE = N * sizeof(cl_int)
};

static struct app app;
static cl_kernel kernel;
static cl_int model[N];

/* Adds the second half of `memory` to the first: both arguments are views of one allocation. */
static void fold(cl_int *memory)
{
    const cl_int factor = 1;
    CHECK(clSetKernelArgSVMPointer(kernel, 0, memory));
    CHECK(clSetKernelArgSVMPointer(kernel, 1, memory + HALF));
    ARG(kernel, 2, factor);
    app_launch(&app, kernel, HALF);
    for (int i = 0; i < HALF; i++)
        model[i] += model[HALF + i];
    cl_int actual[N];
    CHECK(clEnqueueSVMMemcpy(app.queue, CL_TRUE, actual, memory, SIZE, 0, NULL, NULL));
    oracle_memory(0, actual, model, SIZE);
    oracle_memory(1, actual + HALF, model + HALF, SIZE / 2);
}

static void try_commands(cl_int *memory)
{
    CHECK(clEnqueueSVMMap(app.queue, CL_TRUE, CL_MAP_WRITE, memory, SIZE, 0, NULL, NULL));
    for (int i = 0; i < N; i++)
        memory[i] = model[i] = i;
    CHECK(clEnqueueSVMUnmap(app.queue, memory, 0, NULL, NULL));
    fold(memory);

    cl_int value = model[HALF + 1] = -1;
    CHECK(clEnqueueSVMMemFill(app.queue, memory + HALF + 1, &value, sizeof value, sizeof value, 0,
                              NULL, NULL));
    fold(memory);

    value = model[HALF + 2] = -2;
    CHECK(clEnqueueSVMMemcpy(app.queue, CL_TRUE, memory + HALF + 2, &value, sizeof value, 0, NULL,
                             NULL));
    fold(memory);

    value = model[0] = -3;
    cl_mem view = CREATE(clCreateBuffer, app.context, CL_MEM_USE_HOST_PTR, SIZE, memory);
    CHECK(clEnqueueWriteBuffer(app.queue, view, CL_TRUE, 0, sizeof value, &value, 0, NULL, NULL));
    fold(memory);
    oracle_observe(&app, kernel, view, model, N);
    CHECK(clReleaseMemObject(view));
}

int main(void)
{
    app = app_open();
    kernel = app_scale_add(&app);
    void *coarse = clSVMAlloc(app.context, CL_MEM_READ_WRITE, SIZE, 0);
    EXPECT(coarse);
    try_commands(coarse);
    CHECK(clEnqueueSVMFree(app.queue, 1, &coarse, NULL, NULL, 0, NULL, NULL));
    CHECK(clFinish(app.queue));

    cl_int *fine =
        clSVMAlloc(app.context, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER, SIZE, 0);
    EXPECT(fine);
    try_commands(fine);
    for (int i = 0; i < 20; i++) {
        fine[HALF + i] = model[HALF + i] = 1000 * i; /* no call tells of this write */
        fold(fine);
    }
    clSVMFree(app.context, fine);
    return 0;
}
