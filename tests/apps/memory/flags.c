/* Every combination of creation flags, as a kernel input and as its output. */
#include "tests/apps/support/oracle.h"

enum {
    N = 16,
    SIZE = N * sizeof(cl_int)
};

/* A buffer that holds what `source` holds. A copy is the one way in that every flag allows. */
static cl_mem create(const struct app *app, cl_mem_flags flags, cl_mem source)
{
    cl_int *host = NULL;
    if (flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)) {
        static cl_int pool[256][N + 1]; /* so most of them are not aligned */
        static size_t used;
        host = pool[used++];
        app_read(app, source, SIZE, host);
    }
    cl_mem buffer = CREATE(clCreateBuffer, app->context, flags, SIZE, host);
    if (!host)
        CHECK(clEnqueueCopyBuffer(app->queue, source, buffer, 0, 0, SIZE, 0, NULL, NULL));
    return buffer;
}

static void run(const struct app *app, cl_kernel kernel, cl_mem_flags flags, cl_mem_flags access)
{
    cl_int seed = app_launches;
    cl_mem plain = app_ramp(app, N, seed, 1);
    cl_mem in = create(app, flags | (access & ~(cl_mem_flags)CL_MEM_WRITE_ONLY), plain);
    cl_mem out = create(app, flags | (access & ~(cl_mem_flags)CL_MEM_READ_ONLY), plain);
    app_scale_add_args(kernel, out, in, 2);
    app_launch(app, kernel, N);
    CHECK(clEnqueueCopyBuffer(app->queue, out, plain, 0, 0, SIZE, 0, NULL, NULL));
    oracle_ramp(app, 0, plain, N, 3 * seed, 3);
}

int main(void)
{
    static const cl_mem_flags kernel_access[] = {CL_MEM_READ_WRITE, CL_MEM_READ_ONLY,
                                                 CL_MEM_WRITE_ONLY};
    static const cl_mem_flags host_access[] = {0, CL_MEM_HOST_NO_ACCESS, CL_MEM_HOST_READ_ONLY,
                                               CL_MEM_HOST_WRITE_ONLY};
    static const cl_mem_flags places[] = {0, CL_MEM_USE_HOST_PTR, CL_MEM_COPY_HOST_PTR,
                                          CL_MEM_ALLOC_HOST_PTR,
                                          CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR};
    struct app app = app_open();
    cl_kernel kernel = app_scale_add(&app);
    for (size_t k = 0; k < COUNT(kernel_access); k++)
        for (size_t h = 0; h < COUNT(host_access); h++)
            for (size_t p = 0; p < COUNT(places); p++)
                run(&app, kernel, host_access[h] | places[p], kernel_access[k]);
    return 0;
}
