// A kernel that reads a texture, or with -DMANAGED one that writes a managed variable.
#include <cstdio>

#ifdef MANAGED
__managed__ int runs;
#endif

__global__ void fetch(cudaTextureObject_t texture, int *number)
{
#ifdef MANAGED
    *number = ++runs;
#else
    number[1] = tex1Dfetch<int>(texture, 0);
#endif
}

int main()
{
    int *numbers, got[2] = {7, 0};
    cudaTextureObject_t texture = 0;
    cudaMalloc(&numbers, sizeof got);
    cudaMemcpy(numbers, got, sizeof got, cudaMemcpyHostToDevice);
#ifndef MANAGED
    cudaResourceDesc resource = {cudaResourceTypeLinear};
    resource.res.linear = {numbers, cudaCreateChannelDesc<int>(), sizeof got};
    cudaTextureDesc sampling = {};
    cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
#endif
    fetch<<<1, 1>>>(texture, numbers);
    cudaError_t error = cudaMemcpy(got, numbers, sizeof got, cudaMemcpyDeviceToHost);
    printf("%d %d\n", got[0], got[1]);
    return error != cudaSuccess;
}
