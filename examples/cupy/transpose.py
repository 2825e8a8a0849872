"""A CuPy app with a slow kernel of its own. To make it faster:

    clcapture --python -o before python3 transpose.py
    clreplay before --kernel 'transpose#0' --counters
    clreplay before --kernel 'transpose#0' --source tiled.cu --tune space.yaml
    (the winner's command) --write-kernel best.cu
    clcapture -o after --replace transpose=best.cu python3 transpose.py
    cldiff before after
"""
import hashlib

import cupy

SOURCE = """
extern "C" __global__ void transpose(float *to, const float *from, int n)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    to[x * n + y] = from[y * n + x];
}
"""


def main(n: int = 4096) -> None:
    transpose = cupy.RawKernel(SOURCE, "transpose")
    matrix = cupy.arange(n * n, dtype=cupy.float32).reshape(n, n)
    turned = cupy.empty_like(matrix)
    for _ in range(3):
        transpose((n // 32, n // 32), (32, 32), (turned, matrix, cupy.int32(n)))
        cupy.sqrt(turned, out=matrix)
    print(hashlib.sha256(matrix.get().tobytes()).hexdigest())


if __name__ == "__main__":
    main()
