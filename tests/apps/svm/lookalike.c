/* SVM holds a number that equals an SVM address, and the kernel computes with it. */
#include "tests/apps/support/oracle.h"

static const char source[] = "kernel void hash(global ulong *out, global ulong *numbers)\n"
                             "{\n"
                             "    *out = *numbers % 1000003;\n"
                             "}\n";

int main(void)
{
    struct app app = app_open();
    cl_kernel kernel = app_kernel(&app, source, "hash");
    cl_ulong *numbers = clSVMAlloc(app.context, CL_MEM_READ_WRITE | CL_MEM_SVM_FINE_GRAIN_BUFFER,
                                   sizeof *numbers, 0);
    EXPECT(numbers);
    *numbers = (uintptr_t)numbers;
    cl_ulong expected = *numbers % 1000003;
    cl_mem out = app_buffer(&app, sizeof expected, NULL);
    ARG(kernel, 0, out);
    CHECK(clSetKernelArgSVMPointer(kernel, 1, numbers));
    app_launch(&app, kernel, 1);
    oracle_buffer(&app, 0, out, &expected, sizeof expected);
    return 0;
}
