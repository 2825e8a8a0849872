/* What trace replay needs from an API, besides the engine's table. One thread at a time. */
#ifndef CLC_REPLAY_TRACE_BACKEND_H
#define CLC_REPLAY_TRACE_BACKEND_H

#include "replay/engine/resident.h"
#include "replay/trace/plan.h"

struct clc_transfer {
    const struct clc_trace_plan *plan;
    const struct clc_step *step;
    struct clc_resident *source, *target; /* NULL for the host's own memory */
    /* The host's side, with rows packed: what is uploaded, or room for what is read back. */
    uint8_t *host;
    uint64_t host_size;
};

struct clc_trace_backend {
    /* Gives the plan its memories, its objects and, in `step_bytes`, its steps. */
    clc_status (*plan)(struct clc_reader *reader, struct clc_trace_plan *plan);
    /* Runs a step that moves bytes, and waits for it. */
    clc_status (*run)(const struct clc_transfer *transfer);
    /* After a read-back into shared memory: puts `host` in `target`, as the call lays it out. */
    clc_status (*deliver)(const struct clc_transfer *transfer);
};

#endif
