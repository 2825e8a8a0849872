/* gemm [N]: multiplies two N x N matrices with CLBlast, to give `clreplay --tune space.yaml` a
 * kernel. The entries are small whole numbers, so every order of summing gives the same bits. */
#include <clblast_c.h>
#include <stdio.h>
#include <stdlib.h>

static void check(int status, const char *what)
{
    if (status != CL_SUCCESS) {
        fprintf(stderr, "gemm: %s failed with %d\n", what, status);
        exit(1);
    }
}

static float entry(size_t index, size_t period)
{
    return (float)(index % period) - 3;
}

static cl_mem make_matrix(cl_context context, size_t n, size_t period)
{
    float *entries = malloc(n * n * sizeof *entries);
    check(entries ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY, "malloc");
    for (size_t i = 0; i < n * n; i++)
        entries[i] = entry(i, period);
    cl_int status;
    cl_mem matrix =
        clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, n * n * sizeof *entries, entries, &status);
    check(status, "clCreateBuffer");
    free(entries);
    return matrix;
}

int main(int argc, char **argv)
{
    size_t n = argc > 1 ? strtoul(argv[1], NULL, 10) : 256;
    if (n == 0 || n > 16384) {
        fprintf(stderr, "usage: gemm [N], with N from 1 to 16384\n");
        return 2;
    }
    cl_platform_id platform;
    cl_device_id device;
    cl_int status;
    check(clGetPlatformIDs(1, &platform, NULL), "clGetPlatformIDs");
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL), "clGetDeviceIDs");
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    check(status, "clCreateContext");
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
    check(status, "clCreateCommandQueue");

    cl_mem a = make_matrix(context, n, 7), b = make_matrix(context, n, 11);
    cl_mem c = make_matrix(context, n, 1);
    check(CLBlastSgemm(CLBlastLayoutRowMajor, CLBlastTransposeNo, CLBlastTransposeNo, n, n, n, 1, a,
                       0, n, b, 0, n, 0, c, 0, n, &queue, NULL),
          "CLBlastSgemm");

    float first = 0, expected = 0;
    check(clEnqueueReadBuffer(queue, c, CL_TRUE, 0, sizeof first, &first, 0, NULL, NULL),
          "clEnqueueReadBuffer");
    for (size_t k = 0; k < n; k++)
        expected += entry(k, 7) * entry(k * n, 11);
    printf("C[0][0] is %g, and should be %g\n", first, expected);
    return first != expected;
}
