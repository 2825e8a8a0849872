/* A pointer is stored by a command that a user event holds back, so it is not yet there when the
 * launch that follows it is enqueued. The app does not declare where it leads. */
#include "tests/apps/support/oracle.h"

static const char source[] =
    "kernel void follow(global ulong *node) { node[1] = *(global ulong *)node[0]; }\n";

int main(void)
{
    struct app app = app_open();
    cl_kernel kernel = app_kernel(&app, source, "follow");
    cl_ulong *node = clSVMAlloc(app.context, 0, 2 * sizeof *node, 0);
    cl_ulong *target = clSVMAlloc(app.context, 0, sizeof *target, 0);
    EXPECT(node && target);
    cl_ulong values[2] = {0}, expected[] = {(uintptr_t)target, 7};
    CHECK(clEnqueueSVMMemcpy(app.queue, CL_TRUE, node, values, sizeof values, 0, NULL, NULL));
    CHECK(clEnqueueSVMMemcpy(app.queue, CL_TRUE, target, &expected[1], sizeof *target, 0, NULL,
                             NULL));
    CHECK(clSetKernelArgSVMPointer(kernel, 0, node));

    cl_event gate = CREATE(clCreateUserEvent, app.context);
    CHECK(clEnqueueSVMMemcpy(app.queue, CL_FALSE, node, expected, sizeof *node, 1, &gate, NULL));
    app_launch(&app, kernel, 1);
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    app_launch(&app, kernel, 1);
    CHECK(clEnqueueSVMMemcpy(app.queue, CL_TRUE, values, node, sizeof values, 0, NULL, NULL));
    oracle_memory(0, values, expected, sizeof values);
    return 0;
}
