/* Waits for the app, passes on the signals that missed it, and ends it at the timeout. */
#ifndef CLC_TOOLS_CLCAPTURE_SUPERVISE_H
#define CLC_TOOLS_CLCAPTURE_SUPERVISE_H

#include "tools/clcapture/witness.h"

struct ending {
    int wait_status;
    bool timed_out;
};

/* Every signal must be blocked. A `timeout` of 0 sets no limit. */
struct ending supervise(pid_t app, const struct witness *witness, double timeout);

#endif
