// usage: variables [NUMBER]
// Kernels that use their module's variables in each way. NUMBER changes a managed one.
#include <cstdio>
#include <cstdlib>
#include <new>

struct Shape {
    __device__ virtual float area() const = 0;
};

struct Square : Shape {
    float side = 3;
    __device__ float area() const override
    {
        return side * side;
    }
};

__device__ __noinline__ float twice(float x)
{
    return 2 * x;
}

__device__ __noinline__ float negate(float x)
{
    return -x;
}

typedef float (*Function)(float);
static __device__ int hidden = 5; // the host never names it
__device__ float table[4] = {1, 2, 3, 4};
__device__ float *cursor = table + 1, *buffer;
__device__ Function functions[] = {twice, negate};
__device__ const char *word = "word";
__constant__ float weights[2] = {10, 20};
__managed__ int counter = 1;

__global__ void step(float *out)
{
    *cursor++ += weights[1] + hidden++;
    *buffer += counter++;
    *out += table[1] + table[2] + functions[hidden % 2](word[hidden % 4]);
}

// Both ways lead to the same float.
__global__ void aliased(volatile float *pointer, float *out)
{
    *pointer = 7;
    *out += ((volatile float *)table)[0];
}

__global__ void call(Function function, float *out)
{
    *out = function(*out);
}

__global__ void construct(Square *room)
{
    new (room) Square;
}

__global__ void measure(const Shape *shape, float *out)
{
    *out += shape->area();
}

int main(int argc, char **argv)
{
    float *out, *other, *first, results[2], changed[] = {30, 40};
    Square *square;
    Function function;
    cudaMalloc(&out, 4);
    cudaMalloc(&other, 4);
    cudaMalloc(&square, sizeof *square);
    cudaMemset(out, 0, 4);
    cudaMemset(other, 0, 4);
    cudaMemset(square, 0, sizeof *square);
    cudaMemcpyToSymbol(buffer, &other, sizeof other);
    step<<<1, 1>>>(out);
    cudaMemcpyToSymbol(weights, changed, sizeof changed);
    cudaDeviceSynchronize();
    counter += argc > 1 ? atoi(argv[1]) : 10;
    step<<<1, 1>>>(out);
    cudaGetSymbolAddress((void **)&first, table);
    aliased<<<1, 1>>>(first, out);
    cudaMemcpyFromSymbol(&function, functions, sizeof function);
    call<<<1, 1>>>(function, out);
    construct<<<1, 1>>>(square);
    measure<<<1, 1>>>(square, out);
    cudaMemcpy(results, out, 4, cudaMemcpyDefault);
    int error = cudaMemcpy(results + 1, other, 4, cudaMemcpyDefault);
    printf("%g %g %d\n", results[0], results[1], counter);
    return error;
}
