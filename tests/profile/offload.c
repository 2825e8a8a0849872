/* offload [ADDEND | host | around N]: each kind of target construct and transfer, or none of them,
 * or a data region around an OpenCL launch, from which N comes back unless it is 0.
 * The test finds lines by the comments at their ends. */
#include "tests/apps/support/app.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT 256

static int table[COUNT], state[COUNT];

#pragma omp declare target
int weights[COUNT];
#pragma omp end declare target

static void copy_by_hand(void)
{
    int *memory = omp_target_alloc(64, 1);
    omp_target_memcpy(memory, table, 64, 0, 0, 1, omp_get_initial_device());
    omp_target_memcpy(table, memory, 32, 0, 32, omp_get_initial_device(), 1);
    omp_target_free(memory, 1);
}

static int around_opencl(int value)
{
    struct app app = app_open();
    cl_kernel kernel = app_scale_add(&app);
    app_scale_add_args(kernel, app_ramp(&app, 64, 0, 0), app_ramp(&app, 64, 0, 1), 1);
#pragma omp target data map(to : state)
    {
#pragma omp target
        state[0] = value;
        app_launch(&app, kernel, 64);
        CHECK(clFinish(app.queue));
#pragma omp target update from(state [0:1]) if (value)
    }
    return 0;
}

int main(int argc, char **argv)
{
    if (argc > 1 && strcmp(argv[1], "host") == 0)
        return omp_get_max_threads() < 1;
    if (argc > 2)
        return around_opencl(atoi(argv[2]));
    int addend = argc > 1 ? atoi(argv[1]) : 1;
    for (int i = 0; i < COUNT; i++) {
        table[i] = i;
        state[i] = -i;
    }

    for (int step = 0; step < 3; step++) {
#pragma omp target teams distribute num_teams(2) map(to : table) map(state) /* loop */
        for (int i = 0; i < COUNT; i++)
            state[i] += 3 * table[i] + (step == 2 && i == 7 ? addend : 0);
    }

#pragma omp target enter data map(alloc : state)
#pragma omp target nowait /* deferred */
    state[9] = 99;
#pragma omp taskwait
#pragma omp target update from(state [9:1])
#pragma omp target exit data map(delete : state)

    for (int i = 0; i < 2; i++) {
#pragma omp target update to(weights) /* declared */
    }
#pragma omp target data map(to : table) device(1)
    addend = 0;

    copy_by_hand();
    printf("%d %d %d\n", state[7], state[9], table[0]);
    return 0;
}
