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

/* The bytes of an allocation that a command touches: `rows` rows of `size` bytes to a slice. */
struct clc_box {
    uint64_t offset, size, rows, slices, row_pitch, slice_pitch;
};

static inline uint64_t clc_box_row(const struct clc_box *box, uint64_t row)
{
    return box->offset + row / box->rows * box->slice_pitch + row % box->rows * box->row_pitch;
}

struct clc_trace_backend {
    /* Gives the plan its memories, its objects and, in `step_bytes`, its steps. */
    clc_status (*plan)(struct clc_reader *reader, struct clc_trace_plan *plan);
    /* Runs a step that moves bytes, and waits for it. */
    clc_status (*run)(const struct clc_transfer *transfer);
    /* Where the step's target or source lies. The box is not empty, and is inside the allocation.
     */
    clc_status (*locate)(const struct clc_transfer *transfer, bool target, struct clc_box *box);
};

#endif
