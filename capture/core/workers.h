/* Threads of ours that share a loop with its caller, on the cores that the process may use.
 * Any thread may call these. */
#ifndef CLC_CAPTURE_CORE_WORKERS_H
#define CLC_CAPTURE_CORE_WORKERS_H

#include <stdbool.h>
#include <stddef.h>

struct errand {
    void (*work)(void *argument); /* returns once nothing is left to take */
    void *argument;
    size_t helpers; /* at most */
    /* Another will follow at once, and no kernel needs these cores: they stay awake a moment. */
    bool is_urgent;
};

/* How many threads can work at once, with the caller. */
unsigned workers_width(void);
/* Works on it too, and returns when all have done. */
void workers_run(const struct errand *errand);

#endif
