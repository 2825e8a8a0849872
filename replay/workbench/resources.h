/* What a job asks of its device, and what the device allows. One thread at a time. */
#ifndef CLC_REPLAY_WORKBENCH_RESOURCES_H
#define CLC_REPLAY_WORKBENCH_RESOURCES_H

#include "replay/core/job.h"

struct clc_ranges {
    uint32_t dimensions;
    uint64_t global[3], local[3]; /* 1 beyond the dimensions; `local` is all 0 where it is open */
};

struct clc_resources {
    struct clc_ranges ranges;
    uint64_t bytes, writable_bytes; /* that it can touch; aliased bytes count once */
    uint64_t max_group_size, max_item_sizes[3], preferred_multiple;
    uint64_t required_size[3]; /* all 0 where the kernel requires none */
    uint64_t local_memory, max_local_memory, private_memory;
    uint32_t compute_units;
};

/* `overrides` may be NULL. */
struct clc_ranges clc_ranges_of(const struct clc_launch *launch,
                                const struct clc_overrides *overrides);
/* The product of three sizes, or UINT64_MAX where it is too large. */
uint64_t clc_volume(const uint64_t sizes[3]);

CLC_CHECKED clc_status clc_resources_of(const struct clc_job *job,
                                        const struct clc_overrides *overrides,
                                        struct clc_resources *resources);
/* Fails where the launch would be illegal, and says what would fit. `uniform`: the work-group size
 * must divide the global size. */
CLC_CHECKED clc_status clc_resources_vet(const struct clc_resources *resources, bool uniform);

#endif
