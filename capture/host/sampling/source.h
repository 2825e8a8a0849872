/* The two ways to take samples. Each only copies a thread's registers and the top of its stack;
 * the sampler's thread unwinds the copy, so a sample is safe wherever it lands.
 * One thread at a time. */
#ifndef CLC_CAPTURE_HOST_SAMPLING_SOURCE_H
#define CLC_CAPTURE_HOST_SAMPLING_SOURCE_H

#include "base/buffer.h"
#include "capture/preload/sampling.h"
#include "format/record/profile.h"
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SAMPLE_STACK_SIZE ((size_t)32 << 10)

/* DWARF's numbering for x86-64: rax, rdx, rcx, rbx, rsi, rdi, rbp, rsp, r8 to r15, rip. */
#define SAMPLE_REGISTER_COUNT 17
#define SAMPLE_STACK_POINTER 7

struct raw_sample {
    uint32_t thread;
    uint64_t time_ns, cpu_ns;
    uint64_t registers[SAMPLE_REGISTER_COUNT];
    struct clc_bytes stack; /* from the stack pointer up */
};

struct sample_source {
    const char *name;
    CLC_CHECKED clc_status (*start)(uint64_t period_ns);
    /* Hands over every waiting sample, and returns how many were lost since the last call. */
    uint64_t (*drain)(void (*take)(const struct raw_sample *sample));
    /* Optional: called often, to follow the app's threads. */
    void (*tend)(void);
};

extern const struct sample_source perf_source, timer_source;

/* Returns how many there are, or 0 where they cannot be listed. The main thread is listed even
 * after it has ended. `visit` may be NULL. */
size_t threads_of_app(void (*visit)(uint32_t thread));

/* Fills `addresses` as paths_intern() takes them, as far as the copy reaches. */
size_t unwind_sample(const struct raw_sample *sample, uintptr_t addresses[CLC_MAX_PATH_DEPTH]);

struct timer_signal_user {
    /* False: the signal did not come from one of our timers. */
    bool (*handle)(const siginfo_t *info, void *context);
    /* Deletes every timer. It runs under the lock below, perhaps in a signal handler. */
    void (*delete_timers)(void);
};

extern const struct signal_watch timer_signal_watch;

/* Before anything else. */
void timer_signal_set_sigaction(sigaction_function *real_sigaction);

/* Called before main(), and again in a forked child. False: no signal is free. */
bool timer_signal_start(const struct timer_signal_user *user);

/* Returns the signal, or 0 if none is left. It stays ours until the unlock. */
int timer_signal_lock(void);
void timer_signal_unlock(void);

#endif
