/* Two launches wait for a user event, and hold pointers to SVM that commands then free. The first
 * is ordered before its free. The second is not, and never follows its pointer. */
#include "tests/apps/support/observe.h"

enum {
    LARGE = 33 << 20 /* malloc() gives so much back to the system at once */
};

static const char source[] = "kernel void count(global ulong *node) { node[1]++; }\n";

int main(void)
{
    struct app app = app_open();
    cl_kernel kernel = app_kernel(&app, source, "count");
    cl_command_queue other = app_queue(&app, 0);
    cl_ulong *node = clSVMAlloc(app.context, 0, 2 * sizeof *node, 0), values[2] = {0};
    EXPECT(node);
    CHECK(clSetKernelArgSVMPointer(kernel, 0, node));
    for (int round = 0; round < 2; round++) {
        void *target = clSVMAlloc(app.context, 0, round ? LARGE : 64, 0);
        values[0] = (uintptr_t)target;
        CHECK(clEnqueueSVMMemcpy(app.queue, CL_TRUE, node, values, sizeof values, 0, NULL, NULL));
        cl_event gate = CREATE(clCreateUserEvent, app.context), launched;
        CHECK(clEnqueueNDRangeKernel(app.queue, kernel, 1, NULL, &(size_t){1}, &(size_t){1}, 1,
                                     &gate, &launched));
        CHECK(clFlush(app.queue));
        CHECK(clEnqueueSVMFree(other, 1, &target, NULL, NULL, !round, round ? NULL : &launched,
                               NULL));
        if (round)
            CHECK(clFinish(other));
        CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
        CHECK(clEnqueueSVMMemcpy(app.queue, CL_TRUE, values, node, sizeof values, 0, NULL, NULL));
        CHECK(clFinish(other));
        SHOW(values[1]);
    }
    return 0;
}
