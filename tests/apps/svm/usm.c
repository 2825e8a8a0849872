/* Intel's unified shared memory of each kind, as arguments and through stored pointers. */
#include "tests/apps/support/oracle.h"

#define LOAD(function) function##_fn function = (function##_fn)app_extension(&app, #function)

enum {
    N = 4,
    SIZE = N * sizeof(cl_int)
};

static const char source[] = "kernel void gather(global int *out, global ulong *table)\n"
                             "{\n"
                             "    global int *in = (global int *)table[get_global_id(0)];\n"
                             "    out[get_global_id(0)] = (*in)++;\n"
                             "}\n";

static struct app app;

static void set_pointer(cl_kernel kernel, cl_uint index, const void *pointer)
{
    LOAD(clSetKernelArgMemPointerINTEL);
    CHECK(clSetKernelArgMemPointerINTEL(kernel, index, pointer));
}

static void copy(void *to, const void *from, size_t size)
{
    LOAD(clEnqueueMemcpyINTEL);
    CHECK(clEnqueueMemcpyINTEL(app.queue, CL_TRUE, to, from, size, 0, NULL, NULL));
}

static void try_arguments(cl_int *host, cl_int *shared, cl_int *device)
{
    LOAD(clEnqueueMemFillINTEL);
    const cl_int hundred = 100, factor = 2;
    cl_int actual[N];
    cl_kernel kernel = app_scale_add(&app);
    CHECK(clEnqueueMemFillINTEL(app.queue, device, &hundred, sizeof hundred, SIZE, 0, NULL, NULL));
    memcpy(host, (cl_int[]){1, 2, 3, 4}, SIZE);
    memset(shared, 0, SIZE);
    set_pointer(kernel, 0, device);
    set_pointer(kernel, 1, host + 1);
    ARG(kernel, 2, factor);
    app_launch(&app, kernel, N - 1);
    copy(actual, device, SIZE);
    oracle_memory(0, actual, (cl_int[]){104, 106, 108, 100}, SIZE);

    copy(device, &factor, sizeof factor);
    set_pointer(kernel, 0, shared);
    set_pointer(kernel, 1, device);
    app_launch(&app, kernel, N);
    CHECK(clFinish(app.queue));
    oracle_memory(0, shared, (cl_int[]){4, 212, 216, 200}, SIZE);
}

static void try_indirect_access(cl_int *host, cl_int *shared, cl_int *device)
{
    LOAD(clSharedMemAllocINTEL);
    void *pointers[] = {host + 3, shared + 1, device + 2};
    void *table = CREATE(clSharedMemAllocINTEL, app.context, app.device, NULL, sizeof pointers, 0);
    memcpy(table, pointers, sizeof pointers);
    cl_mem out = app_ramp(&app, COUNT(pointers), 0, 0);
    cl_program program = app_program(&app, source, NULL);

    cl_kernel kernel = CREATE(clCreateKernel, program, "gather");
    const cl_bool yes = CL_TRUE;
    for (cl_uint name = CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL;
         name <= CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL; name++)
        CHECK(clSetKernelExecInfo(kernel, name, sizeof yes, &yes));
    ARG(kernel, 0, out);
    set_pointer(kernel, 1, table);
    app_launch(&app, kernel, COUNT(pointers));
    ORACLE_INTS(&app, 0, out, 4, 212, 108);

    void *blocks[] = {host, shared, device, table};
    CHECK(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL, sizeof blocks, blocks));
    host[3] = -1;
    app_launch(&app, kernel, COUNT(pointers));
    ORACLE_INTS(&app, 0, out, -1, 213, 109);
}

int main(void)
{
    app = app_open();
    LOAD(clHostMemAllocINTEL);
    LOAD(clSharedMemAllocINTEL);
    LOAD(clDeviceMemAllocINTEL);
    LOAD(clMemBlockingFreeINTEL);
    cl_int *host = CREATE(clHostMemAllocINTEL, app.context, NULL, SIZE, 0);
    cl_int *shared = CREATE(clSharedMemAllocINTEL, app.context, app.device, NULL, SIZE, 0);
    cl_int *device = CREATE(clDeviceMemAllocINTEL, app.context, app.device, NULL, SIZE, 0);
    try_arguments(host, shared, device);
    try_indirect_access(host, shared, device);
    CHECK(clMemBlockingFreeINTEL(app.context, device));
    return 0;
}
