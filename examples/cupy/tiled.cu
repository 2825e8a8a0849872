// A block turns a tile in shared memory, so that it reads and writes whole rows.
#define TILE 32
#define ROWS 1 // for each thread

extern "C" __global__ void transpose(float *to, const float *from, int n)
{
    __shared__ float tile[TILE][TILE + 1];
    int left = blockIdx.x * TILE, top = blockIdx.y * TILE;
    for (int i = 0, y = threadIdx.y; i < ROWS; i++, y += TILE / ROWS)
        tile[y][threadIdx.x] = from[(top + y) * n + left + threadIdx.x];
    __syncthreads();
    for (int i = 0, y = threadIdx.y; i < ROWS; i++, y += TILE / ROWS)
        to[(left + y) * n + top + threadIdx.x] = tile[threadIdx.x][y];
}
