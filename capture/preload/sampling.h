/* What the preloaded sampler library and the capture library know of each other. */
#ifndef CLC_CAPTURE_PRELOAD_SAMPLING_H
#define CLC_CAPTURE_PRELOAD_SAMPLING_H

#include <signal.h>

typedef int sigaction_function(int number, const struct sigaction *action, struct sigaction *old);

/* Both are safe in a signal handler, and preserve errno. */
struct signal_watch {
    /* The app is about to read or set this signal's action. */
    void (*claim)(int number);
    /* The app is about to block these signals. The set may be changed. */
    void (*block)(sigset_t *set);
};

/* Called once, on the main thread, before main(). NULL: no signal needs watching. */
typedef const struct signal_watch *sampling_entry(sigaction_function *real_sigaction);
#define SAMPLING_ENTRY "clcapture_start_sampling"
__attribute__((visibility("default"))) sampling_entry clcapture_start_sampling;

#endif
