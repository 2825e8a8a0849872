/* Heat spreads over a plate. An ordinary CUDA program, which knows nothing of clcapture.
 *
 *     nvcc -arch=native heat.cu -o heat
 *     clcapture -o run1 ./heat
 *     clcapture -o run2 ./heat 0.21      # another rate
 *     clreplay run1 --kernel 5 --profile
 *     cldiff run1 run2
 */
#include <stdio.h>
#include <stdlib.h>

constexpr int SIDE = 128, STEPS = 10;

struct Plate {
    int side;
    float *cells;
};

__global__ void ignite(Plate plate)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    bool hot = abs(x - plate.side / 2) < 8 && abs(y - plate.side / 2) < 8;
    plate.cells[y * plate.side + x] = hot ? 100 : 0;
}

__global__ void diffuse(const float *now, float *next, int side, float rate)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    int at = y * side + x;
    bool edge = x == 0 || y == 0 || x == side - 1 || y == side - 1;
    float around = edge ? 0 : now[at - 1] + now[at + 1] + now[at - side] + now[at + side];
    next[at] = edge ? 0 : now[at] + rate * (around - 4 * now[at]);
}

static void check(cudaError_t error)
{
    if (error == cudaSuccess)
        return;
    fprintf(stderr, "heat: %s\n", cudaGetErrorString(error));
    exit(1);
}

int main(int argc, char **argv)
{
    static float cells[SIDE * SIDE];
    float rate = argc > 1 ? atof(argv[1]) : 0.2f, *plates[2];
    for (float *&plate : plates)
        check(cudaMalloc(&plate, sizeof cells));
    dim3 block(16, 16), grid(SIDE / 16, SIDE / 16);
    ignite<<<grid, block>>>(Plate{SIDE, plates[0]});
    for (int step = 0; step < STEPS; step++)
        diffuse<<<grid, block>>>(plates[step % 2], plates[1 - step % 2], SIDE, rate);
    check(cudaGetLastError());
    check(cudaMemcpy(cells, plates[STEPS % 2], sizeof cells, cudaMemcpyDeviceToHost));
    printf("at the rim of the hot spot: %.4f\n", cells[SIDE / 2 * SIDE + SIDE / 2 + 8]);
    return 0;
}
