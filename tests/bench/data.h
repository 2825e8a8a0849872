/* What the benchmark's programs for both APIs share. */
#ifndef CLC_TESTS_BENCH_DATA_H
#define CLC_TESTS_BENCH_DATA_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Random words, or a smooth field of floats. The caller frees them. */
static inline uint32_t *make_words(size_t size, bool smooth)
{
    uint32_t *words = malloc(size), state = 1;
    float value = 1;
    if (!words)
        abort();
    for (size_t i = 0; i < size / sizeof *words; i++) {
        state ^= state << 13, state ^= state >> 17, state ^= state << 5;
        value += 1e-3F * ((float)(state >> 8) / (float)(1 << 23) - value / 2 - 0.5F);
        memcpy(&words[i], smooth ? (void *)&value : &state, sizeof *words);
    }
    return words;
}

static inline double now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

#endif
