/* Shows how far long work has come, with its rate and the time left. It appears only on a terminal
 * and only after half a second. Start with `{.what = "Replaying", .unit = "launches", .total = n}`.
 * One thread at a time. */
#ifndef CLC_BASE_TEXT_PROGRESS_H
#define CLC_BASE_TEXT_PROGRESS_H

#include <stdint.h>

struct clc_progress {
    const char *what;
    const char *unit; /* NULL counts bytes */
    uint64_t total;   /* 0 where it is unknown */
    uint64_t done, start_ns, shown_ns;
};

/* The clock starts at the first call; an amount of 0 will do. Cheap enough for every record. */
void clc_progress_add(struct clc_progress *progress, uint64_t amount);
void clc_progress_end(struct clc_progress *progress);

#endif
