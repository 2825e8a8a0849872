/* Calls the functions of loader.c. */
#include <stdio.h>

int clGetPlatformIDs(unsigned size, void *platforms, unsigned *count);
int clGetKernelSuggestedLocalWorkSize(void *queue, void *kernel, unsigned dimensions,
                                      const size_t *offset, const size_t *global, size_t *local);
long clFutureFunction(long a, long b, long c, long d, long e, long f, long g, long h);

int main(void)
{
    unsigned count;
    size_t global = 64, local = 0;
    clGetPlatformIDs(0, NULL, &count);
    clGetKernelSuggestedLocalWorkSize(NULL, NULL, 1, NULL, &global, &local);
    printf("%zu %ld\n", local, clFutureFunction(1, 2, 3, 4, 5, 6, 7, 8));
    return 0;
}
