// usage: app none|access|trap|assert|hang
// Launch 50 of 100 goes wrong. The app learns of it from an allocation, much later, and aborts.
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <unistd.h>

__global__ void innocent(float *data)
{
    data[blockIdx.x * blockDim.x + threadIdx.x] += 1;
}

__global__ void guilty(float *data, const long *places, char how)
{
    long place = places[blockIdx.x * blockDim.x + threadIdx.x];
    if (place && how == 't')
        __trap();
    assert(!place || how != 's');
    while (place && how == 'h')
        ((volatile float *)data)[0] = 1;
    data[how == 'a' ? place : 0] = 2; // the line
}

int main(int, char **words)
{
    const int count = 4096;
    const long far = 1L << 38;
    char how = strcmp(words[1], "assert") ? words[1][0] : 's';
    float *data;
    long *places;
    cudaStream_t streams[2];
    cudaEvent_t event;
    cudaMalloc(&data, count * sizeof *data);
    cudaMalloc(&places, count * sizeof *places);
    cudaMemset(data, 0, count * sizeof *data);
    cudaMemset(places, 0, count * sizeof *places);
    cudaMemcpy(places + 777, &far, sizeof far, cudaMemcpyHostToDevice);
    cudaEventCreate(&event);
    for (cudaStream_t &stream : streams)
        cudaStreamCreate(&stream);
    for (int i = 0; i < 100; i++) {
        cudaStream_t stream = streams[i / 3 % 2];
        cudaStreamWaitEvent(stream, event);
        if (i == 50)
            guilty<<<count / 64, 64, 0, stream>>>(data, places, how);
        else
            innocent<<<count / 64, 64, 0, stream>>>(data);
        cudaEventRecord(event, stream);
    }
    if (how == 'h' || how == 'n')
        return cudaDeviceSynchronize() || !puts("done");
    for (int tries = 0; tries < 200 && cudaMalloc(&data, 1 << 22) == cudaSuccess; tries++)
        usleep(100000);
    abort();
}
