// A kernel that launches another. It needs -rdc=true.
#include <cstdio>

__global__ void child(int *items)
{
    items[threadIdx.x] += 3;
}

__global__ void parent(int *items)
{
    child<<<1, 4>>>(items);
}

int main()
{
    int *items, first;
    cudaMalloc(&items, 64);
    cudaMemset(items, 0, 64);
    parent<<<1, 1>>>(items);
    cudaMemcpy(&first, items, sizeof first, cudaMemcpyDeviceToHost);
    std::printf("%d\n", first);
    return cudaGetLastError();
}
