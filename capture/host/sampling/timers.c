/* Samples from a timer on each thread's processor clock, for where perf events are denied.
 * Such a timer fires only while its thread runs, so it does not interrupt a sleep or a read. */
#include "base/monotonic.h"
#include "capture/core/recorder.h"
#include "capture/host/sampling/source.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

#define SLOT_COUNT 512
#define MAX_TIMERS 4096
#define PAGE_BYTES ((size_t)4096)

enum slot_state {
    SLOT_FREE,
    SLOT_FILLING,
    SLOT_FULL
};

struct slot {
    struct raw_sample sample;
    uint8_t stack[SAMPLE_STACK_SIZE];
};

struct thread_timer {
    uint32_t thread;
    int id;
};

static struct slot *slots;
static PER_PROCESS _Atomic enum slot_state states[SLOT_COUNT];
static PER_PROCESS _Atomic uint64_t lost;
static uint64_t period;

/* Under the signal's lock. */
static struct thread_timer timers[MAX_TIMERS];
static PER_PROCESS size_t timer_count;
static int timer_signal;

/* The kernel does the copying, and stops where the stack ends. */
static size_t copy_stack(uint8_t *copy, uintptr_t top)
{
    struct iovec to = {copy, SAMPLE_STACK_SIZE}, from = {(void *)top, SAMPLE_STACK_SIZE};
    long size = syscall(SYS_process_vm_readv, gettid(), &to, 1, &from, 1, 0);
    if (size > 0)
        return (size_t)size;
    size_t in_page = PAGE_BYTES - top % PAGE_BYTES;
    memcpy(copy, (const void *)top, in_page);
    return in_page;
}

static void fill_slot(struct slot *slot, const siginfo_t *info, const ucontext_t *context)
{
    static const int registers[SAMPLE_REGISTER_COUNT] = {
        REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI, REG_RBP, REG_RSP, REG_R8,
        REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15, REG_RIP};
    struct raw_sample *sample = &slot->sample;
    for (size_t i = 0; i < SAMPLE_REGISTER_COUNT; i++)
        sample->registers[i] = (uint64_t)context->uc_mcontext.gregs[registers[i]];
    sample->thread = (uint32_t)gettid();
    sample->time_ns = recorder_now();
    /* These clocks advance only on the scheduler's tick, which may span several periods. */
    sample->cpu_ns = period * (1 + (uint64_t)info->si_overrun);
    sample->stack.data = slot->stack;
    sample->stack.size = copy_stack(slot->stack, sample->registers[SAMPLE_STACK_POINTER]);
}

static bool handle_signal(const siginfo_t *info, void *context)
{
    if (info->si_code != SI_TIMER || info->si_value.sival_ptr != timers)
        return false;
    for (size_t i = 0; i < SLOT_COUNT; i++) {
        enum slot_state expected = SLOT_FREE;
        if (atomic_compare_exchange_strong(&states[i], &expected, SLOT_FILLING)) {
            fill_slot(&slots[i], info, context);
            states[i] = SLOT_FULL;
            return true;
        }
    }
    lost++;
    return true;
}

static void delete_timers(void)
{
    while (timer_count)
        syscall(SYS_timer_delete, timers[--timer_count].id);
}

static void ensure_timer(uint32_t thread)
{
    for (size_t i = 0; i < timer_count; i++)
        if (timers[i].thread == thread)
            return;
    struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID,
                             .sigev_signo = timer_signal,
                             .sigev_value.sival_ptr = timers,
                             ._sigev_un._tid = (pid_t)thread};
    int id;
    if (timer_count == MAX_TIMERS ||
        syscall(SYS_timer_create, recorder_thread_clock(thread), &event, &id) != 0)
        return;
    struct timespec interval = clc_timespec_of(period);
    syscall(SYS_timer_settime, id, 0, &(struct itimerspec){interval, interval}, NULL);
    timers[timer_count++] = (struct thread_timer){thread, id};
}

static void delete_ended_timers(void)
{
    for (size_t i = timer_count; i-- > 0;) {
        struct timespec resolution;
        if (clock_getres(recorder_thread_clock(timers[i].thread), &resolution) == 0)
            continue;
        syscall(SYS_timer_delete, timers[i].id);
        timers[i] = timers[--timer_count];
    }
}

/* Listing threads allocates, so it happens outside a lock that a signal handler may wait for. */
static void add_timer(uint32_t thread)
{
    timer_signal = timer_signal_lock();
    if (timer_signal)
        ensure_timer(thread);
    timer_signal_unlock();
}

static void timers_tend(void)
{
    bool has_signal = timer_signal_lock() != 0;
    delete_ended_timers();
    timer_signal_unlock();
    if (has_signal)
        threads_of_app(add_timer);
    else if (recorder_started())
        recorder_note(CLC_NOTE_INFO, "sampling stopped: the app uses every real-time signal");
}

static clc_status timers_start(uint64_t period_ns)
{
    static const struct timer_signal_user user = {handle_signal, delete_timers};
    period = period_ns;
    if (!slots && !(slots = calloc(SLOT_COUNT, sizeof *slots)))
        return clc_no_memory();
    if (!timer_signal_start(&user))
        return clc_fail(CLC_UNSUPPORTED, "no real-time signal is free");
    add_timer((uint32_t)gettid());
    return clc_ok();
}

static uint64_t timers_drain(void (*take)(const struct raw_sample *))
{
    for (size_t i = 0; i < SLOT_COUNT; i++) {
        if (states[i] != SLOT_FULL)
            continue;
        take(&slots[i].sample);
        states[i] = SLOT_FREE;
    }
    return atomic_exchange(&lost, 0);
}

const struct sample_source timer_source = {
    .name = "timers", .start = timers_start, .drain = timers_drain, .tend = timers_tend};
