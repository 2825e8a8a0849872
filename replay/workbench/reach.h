/* Which bytes of an allocation a launch can touch, going by its arguments. Any thread. */
#ifndef CLC_REPLAY_WORKBENCH_REACH_H
#define CLC_REPLAY_WORKBENCH_REACH_H

#include "format/launch.h"

/* A run of bytes that the same arguments cover. */
struct clc_stretch {
    uint64_t end;
    bool reachable, writable;
    int argument; /* one that covers it, else the nearest in this allocation, else -1 */
};

/* The stretch that starts at `offset`, which lies inside the allocation. */
struct clc_stretch clc_stretch_at(const struct clc_launch_view *view,
                                  const struct clc_allocation *allocation, uint64_t offset);
/* By its declaration, or by the flags of its memory object. */
bool clc_argument_read_only(const struct clc_launch_view *view, size_t index);

#endif
