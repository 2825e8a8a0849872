/* Keeps, for the sampling timers, a real-time signal that the app does not use, and moves to
 * another as soon as the app shows an interest in it. */
#include "capture/host/sampling/source.h"

#include <errno.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Debuggers and emulators keep the highest few for themselves. */
#define FIRST_CHOICE (SIGRTMAX - 5)

static sigaction_function *set_action;
static const struct timer_signal_user *user;
static atomic_int current;
static _Atomic uint64_t blocked_by_app; /* a bit for each signal, from 1 */
static atomic_flag lock = ATOMIC_FLAG_INIT;
static _Atomic pid_t owner;

static uint64_t bit_of(int number)
{
    return (uint64_t)1 << (number - 1);
}

static void set_handler(int number, sighandler_t handler)
{
    set_action(number, &(struct sigaction){.sa_handler = handler}, NULL);
}

static void on_signal(int number, siginfo_t *info, void *context)
{
    int saved = errno;
    if (!user->handle(info, context)) {
        /* Somebody else sent it, and gets what the app would have done. */
        set_handler(number, SIG_DFL);
        raise(number);
    }
    errno = saved;
}

static bool try_take(int number)
{
    struct sigaction action;
    if (blocked_by_app & bit_of(number) || set_action(number, NULL, &action) != 0 ||
        action.sa_handler != SIG_DFL)
        return false;
    action = (struct sigaction){.sa_sigaction = on_signal,
                                .sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK};
    return set_action(number, &action, NULL) == 0;
}

/* The first free signal from `first` downwards, going round. */
static int take_free_signal(int first)
{
    int count = SIGRTMAX - SIGRTMIN + 1;
    for (int i = 0; i < count; i++) {
        int number = SIGRTMIN + (first - SIGRTMIN + count - i) % count;
        if (try_take(number))
            return number;
    }
    return 0;
}

int timer_signal_lock(void)
{
    while (atomic_flag_test_and_set(&lock))
        sched_yield();
    return current;
}

void timer_signal_unlock(void)
{
    atomic_flag_clear(&lock);
}

/* Straight to the kernel, since the C library's function leads back here. */
static void swap_mask(uint64_t *mask)
{
    uint64_t wanted = *mask;
    syscall(SYS_rt_sigprocmask, SIG_SETMASK, &wanted, mask, sizeof *mask);
}

static void claim(int number)
{
    /* The child of a vfork shares our memory, but not our timers. */
    if (number == 0 || number != current || getpid() != owner)
        return;
    int saved = errno;
    uint64_t mask = UINT64_MAX;
    swap_mask(&mask);
    if (timer_signal_lock() == number) {
        user->delete_timers();
        int next = take_free_signal(number - 1);
        /* Ignoring a signal discards those that are pending. */
        set_handler(number, SIG_IGN);
        set_handler(number, SIG_DFL);
        current = next;
    }
    timer_signal_unlock();
    swap_mask(&mask);
    errno = saved;
}

/* A thread that blocks every signal has no use for ours in particular. Left blocked, ours would
 * cost that thread its samples, and turn up in its sigwait(). */
static void block(sigset_t *set)
{
    int ours = current;
    if (!ours)
        return;
    uint64_t members = 0;
    for (int number = SIGRTMIN; number <= SIGRTMAX; number++)
        if (sigismember(set, number))
            members |= bit_of(number);
    if (2 * __builtin_popcountll(members) > SIGRTMAX - SIGRTMIN) {
        if (getpid() == owner)
            sigdelset(set, ours);
        return;
    }
    blocked_by_app |= members;
    if (members & bit_of(ours))
        claim(ours);
}

const struct signal_watch timer_signal_watch = {claim, block};

void timer_signal_set_sigaction(sigaction_function *real_sigaction)
{
    set_action = real_sigaction;
}

bool timer_signal_start(const struct timer_signal_user *new_user)
{
    user = new_user;
    owner = getpid();
    timer_signal_unlock();
    if (!current)
        current = take_free_signal(FIRST_CHOICE);
    return current != 0;
}
