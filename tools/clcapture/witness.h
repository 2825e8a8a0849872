/* Tells whether a signal went to the launcher alone or to its whole process group, app included.
 * The signal itself does not say, so an idle process in the group is asked if it got one too. */
#ifndef CLC_TOOLS_CLCAPTURE_WITNESS_H
#define CLC_TOOLS_CLCAPTURE_WITNESS_H

#include <stdbool.h>
#include <sys/types.h>

struct witness {
    pid_t pid; /* negative if it could not be started; then it has seen nothing */
    int channel;
};

/* Every signal must be blocked. */
struct witness witness_start(void);
bool witness_saw(const struct witness *witness, int signal);
void witness_stop(const struct witness *witness);

#endif
