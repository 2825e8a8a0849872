/* A buffer above 4 GiB, read and written beyond the reach of a 32-bit offset. */
#include "tests/apps/support/oracle.h"

#include <sys/mman.h>

static const char source[] = "kernel void far(global int *out, global int *huge, ulong index)\n"
                             "{\n"
                             "    out[0] = huge[index];\n"
                             "    out[1] = huge[index % (1ul << 30)];\n"
                             "    huge[index + 1] = 3;\n"
                             "}\n";

int main(void)
{
    const size_t size = (4ULL << 30) + (1 << 20);
    const cl_ulong index = size / sizeof(cl_int) - 2;
    /* Pages that nothing writes take no memory. */
    cl_int *host = mmap(NULL, size, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    EXPECT(host != MAP_FAILED);
    madvise(host, size, MADV_HUGEPAGE);
    host[index] = 1;
    host[index % (1 << 30)] = 2;

    struct app app = app_open();
    cl_kernel kernel = app_kernel(&app, source, "far");
    cl_mem out = app_ramp(&app, 2, 0, 0);
    cl_mem huge = CREATE(clCreateBuffer, app.context, CL_MEM_USE_HOST_PTR, size, host);
    ARG(kernel, 0, out);
    ARG(kernel, 1, huge);
    ARG(kernel, 2, index);
    app_launch(&app, kernel, 1);
    ORACLE_INTS(&app, 0, out, 1, 2);

    cl_int last;
    CHECK(clEnqueueReadBuffer(app.queue, huge, CL_TRUE, size - sizeof last, sizeof last, &last, 0,
                              NULL, NULL));
    EXPECT(last == 3);
    return 0;
}
