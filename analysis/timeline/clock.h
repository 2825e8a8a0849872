/* Maps one device's clock to the host's, drift included.
 *
 * A driver stamps a command as queued while the enqueue runs, so each command bounds the offset
 * between the clocks from both sides. The map is a line with few bends that stays inside the
 * tightest bounds of each stretch of the run. Start with the run's `first_ns` and `last_ns`,
 * observe every command, fit, and then place commands. */
#ifndef CLC_ANALYSIS_TIMELINE_CLOCK_H
#define CLC_ANALYSIS_TIMELINE_CLOCK_H

#include "format/record/records.h"

#define CLC_CLOCK_STRETCHES 1024

struct clc_clock_anchor {
    uint64_t device_ns;
    uint64_t least; /* the offset is this or up to `width` more; it wraps where it is negative */
    uint64_t width;
    uint64_t offset; /* of a bend */
    bool used, bend;
};

struct clc_clock {
    uint64_t first_ns, last_ns;
    /* Private. */
    bool differs; /* from the host's clock */
    size_t count;
    struct clc_clock_anchor anchors[CLC_CLOCK_STRETCHES];
};

void clc_clock_observe(struct clc_clock *clock, const struct clc_command *command);
void clc_clock_fit(struct clc_clock *clock);

/* A timed command's start on the host's clock. It is never before the command's enqueue. */
uint64_t clc_clock_start(const struct clc_clock *clock, const struct clc_command *command);

#endif
