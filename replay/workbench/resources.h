/* What a job asks of its device, and what the device allows. One thread at a time. */
#ifndef CLC_REPLAY_WORKBENCH_RESOURCES_H
#define CLC_REPLAY_WORKBENCH_RESOURCES_H

#include "format/launch.h"
#include "replay/engine/job.h"

struct clc_ranges {
    uint32_t dimensions;
    uint64_t global[3], local[3]; /* 1 beyond the dimensions; `local` is all 0 where it is open */
};

struct clc_resources {
    struct clc_ranges ranges;
    uint64_t bytes, writable_bytes; /* that it can touch; aliased bytes count once */
    struct clc_limits limits;
    uint32_t compute_units;
};

/* The product of three sizes, or UINT64_MAX where it is too large. */
uint64_t clc_volume(const uint64_t sizes[3]);

CLC_CHECKED clc_status clc_resources_of(const struct clc_job *job, struct clc_resources *resources);
/* Fails where the launch would be illegal, and says what would fit. */
CLC_CHECKED clc_status clc_resources_vet(const struct clc_resources *resources);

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
