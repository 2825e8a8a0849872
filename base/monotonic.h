/* The host's CLOCK_MONOTONIC, which all recorded times and all deadlines are on. Any thread. */
#ifndef CLC_BASE_MONOTONIC_H
#define CLC_BASE_MONOTONIC_H

#include <stdint.h>
#include <time.h>

/* Reads any clock. 0 where there is no such clock. */
static inline uint64_t clc_clock_ns(clockid_t clock)
{
    struct timespec time = {0};
    clock_gettime(clock, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

static inline uint64_t clc_now_ns(void)
{
    return clc_clock_ns(CLOCK_MONOTONIC);
}

static inline double clc_now_seconds(void)
{
    return (double)clc_now_ns() * 1e-9;
}

static inline struct timespec clc_timespec_of(uint64_t ns)
{
    return (struct timespec){(time_t)(ns / 1000000000), (long)(ns % 1000000000)};
}

#endif
