/* A native kernel, which is host code, changes a buffer between two launches. */
#include "tests/apps/support/oracle.h"

enum {
    N = 4
};

struct block {
    void *memory;
    cl_int amount;
};

static void CL_CALLBACK add(void *data)
{
    const struct block *block = data;
    for (int i = 0; i < N; i++)
        ((cl_int *)block->memory)[i] += block->amount;
}

int main(void)
{
    struct app app = app_open();
    cl_kernel kernel = app_scale_add(&app);
    cl_mem buffer = app_ramp(&app, N, 1, 1);
    oracle_observe(&app, kernel, buffer, (cl_int[]){1, 2, 3, 4}, N);

    struct block block = {buffer, 10};
    const void *place = &block.memory;
    CHECK(clEnqueueNativeKernel(app.queue, add, &block, sizeof block, 1, &buffer, &place, 0, NULL,
                                NULL));
    app_launches++;
    oracle_observe(&app, kernel, buffer, (cl_int[]){11, 12, 13, 14}, N);
    return 0;
}
