/* A kernel that runs until the host sets a flag in fine-grained SVM, after the enqueue. */
#include "tests/apps/support/oracle.h"

int main(void)
{
    struct app app = app_open();
    cl_kernel kernel = app_kernel(
        &app, "kernel void await(volatile global int *flag) { while (!flag[0]) {} flag[1] = 7; }",
        "await");
    volatile cl_int *flag =
        clSVMAlloc(app.context, CL_MEM_SVM_FINE_GRAIN_BUFFER, 2 * sizeof *flag, 0);
    EXPECT(flag);
    flag[0] = flag[1] = 0;
    CHECK(clSetKernelArgSVMPointer(kernel, 0, (void *)flag));
    app_launch(&app, kernel, 1);
    CHECK(clFlush(app.queue));
    flag[0] = 1;
    CHECK(clFinish(app.queue));
    EXPECT(flag[1] == 7);
    flag[1] = 0;
    app_launch(&app, kernel, 1);
    CHECK(clFinish(app.queue));
    oracle_memory(0, (void *)flag, (cl_int[]){1, 7}, 2 * sizeof *flag);
    return 0;
}
