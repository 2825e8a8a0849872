"""CuPy kernels to edit. The second launch of `square` finds its results there already."""
import cupy

SOURCE = """
typedef float real;
extern "C" __global__ void axpy(const real *__restrict__ x, real *y, float a, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] += a * x[i];
}
extern "C" __global__ void square(const float *x, float *out, const int *order, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        out[i] = x[order[i]] * x[order[i]];
}
extern "C" __global__ void vague(void *x, void *y, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        ((float *)y)[i] += 2 * ((float *)x)[i];
}
"""

if __name__ == "__main__":
    n = 8 << 20
    module = cupy.RawModule(code=SOURCE)
    x = cupy.arange(n, dtype="f4") % 1000
    order = cupy.arange(n, dtype="i4")
    y, out, z = (cupy.zeros(n, "f4") for _ in range(3))
    shape = (n // 256,), (256,)
    module.get_function("vague")(*shape, (x, z, cupy.int32(n)))
    for _ in range(2):
        module.get_function("axpy")(*shape, (x, y, cupy.float32(2), cupy.int32(n)))
        module.get_function("square")(*shape, (x, out, order, cupy.int32(n)))
    print(float(y.sum() + out.sum() + z.sum()))
