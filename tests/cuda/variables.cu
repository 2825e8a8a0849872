// A kernel whose result depends on a constant, and on a variable that the host never names.
#include <cstdio>

__constant__ int step;

__global__ void next(int *number)
{
    static int count;
    *number = count += step;
}

int main()
{
    int *number, got = 3;
    cudaMalloc(&number, sizeof got);
    cudaMemcpyToSymbol(step, &got, sizeof got);
    next<<<1, 1>>>(number);
    next<<<1, 1>>>(number);
    cudaMemcpy(&got, number, sizeof got, cudaMemcpyDeviceToHost);
    printf("%d\n", got);
    return got != 6;
}
