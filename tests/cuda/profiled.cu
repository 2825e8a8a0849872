// Kernels that memory, arithmetic and spills each hold back, from 3 microseconds to 2 milliseconds.
#include <initializer_list>

#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void stream(float *y, const float *x)
{
    y[INDEX] += 2 * x[INDEX] + 1;
}

__global__ void arithmetic(float *y, int rounds)
{
    float value = y[INDEX];
    for (int i = 0; i < rounds; i++)
        value = value * value * 0.01f + 0.1f;
    y[INDEX] = value;
}

__global__ void spill(float *y, int rounds)
{
    float own[64];
    for (int i = 0; i < 64; i++)
        own[i] = y[INDEX] + i;
    for (int i = 0; i < rounds; i++)
        own[(i * 7 + INDEX) % 64] += own[(i + INDEX) % 64];
    y[INDEX] = own[INDEX % 64];
}

int main()
{
    const int count = 1 << 25;
    float *x, *y;
    cudaMalloc(&x, count * sizeof *x);
    cudaMalloc(&y, count * sizeof *y);
    cudaMemset(x, 0, count * sizeof *x);
    cudaMemset(y, 0, count * sizeof *y);
    for (int items : {count >> 7, count >> 3, count})
        stream<<<items / 256, 256>>>(y, x);
    arithmetic<<<4096, 256>>>(y, 200);
    spill<<<2048, 256>>>(y, 64);
    return cudaDeviceSynchronize();
}
