/* Keeps, for the sampling timers, a real-time signal that the app does not use, and moves to
 * another as soon as the app shows an interest in it. */
#ifndef CLC_CAPTURE_HOST_SAMPLING_TIMER_SIGNAL_H
#define CLC_CAPTURE_HOST_SAMPLING_TIMER_SIGNAL_H

#include "capture/preload/sampling.h"

#include <stdbool.h>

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
