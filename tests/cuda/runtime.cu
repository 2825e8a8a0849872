// usage: runtime [FACTOR]. An ordinary program on CUDA's runtime.
#include <cstdio>
#include <cstdlib>
#include <vector>

template <typename T> __global__ void saxpy(int n, T a, const T *x, T *y)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] += a * x[i];
}

// Reverses each block's items through dynamic shared memory.
__global__ void mirror(float *y)
{
    extern __shared__ float row[];
    y += (blockIdx.y * gridDim.x + blockIdx.x) * blockDim.x;
    row[threadIdx.x] = y[threadIdx.x];
    __syncthreads();
    y[threadIdx.x] = row[blockDim.x - 1 - threadIdx.x];
}

int main(int argc, char **argv)
{
    const int n = 1 << 20;
    const size_t size = n * sizeof(float);
    std::vector<float> host(n);
    for (int i = 0; i < n; i++)
        host[i] = i % 1000;
    float *x, *y;
    cudaMalloc(&x, size);
    cudaMalloc(&y, size);
    cudaMemcpy(x, host.data(), size, cudaMemcpyHostToDevice);
    cudaMemset(y, 0, size);
    saxpy<float><<<n / 256, 256>>>(n, argc > 1 ? atof(argv[1]) : 2, x, y);
    mirror<<<dim3(64, 64), 256, 256 * sizeof(float)>>>(y);
    cudaMemcpy(host.data(), y, size, cudaMemcpyDeviceToHost);
    printf("%g %s\n", host[0], cudaGetErrorName(cudaGetLastError()));
    cudaFree(x);
    cudaFree(y);
    return cudaDeviceReset() != cudaSuccess;
}
