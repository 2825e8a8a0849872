#include "capture/sampling/pauses.h"

#include "capture/core/recorder.h"

#include <stdatomic.h>

#define HISTORY 1024

/* The time of a change, whose lowest bit says whether capture was paused until then. */
static _Atomic uint64_t changes[HISTORY];
static _Atomic uint64_t change_count;

void pauses_before_change(void)
{
    changes[change_count++ % HISTORY] = (recorder_now() & ~(uint64_t)1) | recorder_paused();
}

bool pauses_cover(uint64_t time_ns)
{
    bool paused = recorder_paused();
    uint64_t count = change_count;
    for (uint64_t back = 1; back <= count && back <= HISTORY; back++) {
        uint64_t change = changes[(count - back) % HISTORY];
        if (change <= time_ns)
            break;
        paused = change & 1;
    }
    return paused;
}
