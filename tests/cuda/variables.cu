// A kernel whose result depends on a variable that the host never names.
#include <cstdio>

__global__ void next(int *number)
{
    static int count;
    *number = ++count;
}

int main()
{
    int *number, got = 0;
    cudaMalloc(&number, sizeof got);
    next<<<1, 1>>>(number);
    next<<<1, 1>>>(number);
    cudaMemcpy(&got, number, sizeof got, cudaMemcpyDeviceToHost);
    printf("%d\n", got);
    return got != 2;
}
