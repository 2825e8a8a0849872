/* Compares ways to compress a chunk, and chunk sizes, on two steps of typical GPU data. */
#include "format/store/codec.h"
#include "format/store/content.h"

#include <lz4.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    SIZE = 16 << 20,
    WIDTH = 2048,
    MAX_CHUNK = 1 << 20
};

enum method {
    PLAIN,
    OURS,
    HURRIED,
    XOR_THEN_OURS,
    METHODS
};

static uint8_t steps[2][SIZE], delta[MAX_CHUNK], scratch[MAX_CHUNK], out[2 * MAX_CHUNK];

static double field(size_t i, int step)
{
    size_t row = i / WIDTH;
    return sin((double)(i % WIDTH) * 0.011) * cos((double)row * 0.007) * pow(0.999, step) + 2;
}

static void fill(const char *kind, int step)
{
    for (size_t i = 0; i < SIZE / 4; i++) {
        uint32_t noise = (uint32_t)clc_hash_bytes((size_t[]){i, (size_t)step}, 2 * sizeof i).low;
        float real =
            strcmp(kind, "weights") == 0 ? (float)noise * 0x1p-32F - 0.5F : (float)field(i, step);
        uint32_t index = (uint32_t)i * 3 + noise % 3;
        if (strcmp(kind, "double") != 0)
            memcpy(steps[step] + 4 * i, strcmp(kind, "indices") == 0 ? (void *)&index : &real, 4);
        else if (i < SIZE / 8)
            memcpy(steps[step] + 8 * i, &(double){field(i, step)}, 8);
    }
}

static size_t pack(enum method method, size_t at, size_t size)
{
    const uint8_t *data = steps[1] + at;
    enum codec codec;
    if (method == PLAIN)
        return (size_t)LZ4_compress_default((const char *)data, (char *)out, (int)size, sizeof out);
    for (size_t i = 0; method == XOR_THEN_OURS && i < size; i++)
        delta[i] = data[i] ^ steps[0][at + i];
    return codec_pack(method == XOR_THEN_OURS ? delta : data, size, method == HURRIED, scratch, out,
                      &codec);
}

static void measure(enum method method, size_t chunk)
{
    size_t total = 0;
    clock_t start = clock();
    for (size_t at = 0; at < SIZE; at += chunk)
        total += pack(method, at, chunk);
    printf("  %4.2f at %4.1f GB/s", (double)total / SIZE,
           SIZE / 1e9 / ((double)(clock() - start) / CLOCKS_PER_SEC));
}

int main(void)
{
    const char *kinds[] = {"float", "double", "weights", "indices"};
    printf("Size kept, and speed on one core. Columns: plain lz4; ours; in a hurry; XOR with the "
           "last step, then "
           "ours;\nours with chunks of 16, 256 and 1024 KiB.\n");
    for (size_t i = 0; i < CLC_COUNT(kinds); i++) {
        fill(kinds[i], 0);
        fill(kinds[i], 1);
        printf("%-8s", kinds[i]);
        for (enum method method = PLAIN; method < METHODS; method++)
            measure(method, CLC_CHUNK_SIZE);
        measure(OURS, 16 << 10);
        measure(OURS, 256 << 10);
        measure(OURS, MAX_CHUNK);
        printf("\n");
    }
    return 0;
}
