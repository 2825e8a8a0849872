/* Inside trace replay: runs the steps that move bytes, and waits for them. */
#ifndef CLC_REPLAY_TRACE_TRANSFERS_H
#define CLC_REPLAY_TRACE_TRANSFERS_H

#include "replay/core/resident.h"
#include "replay/trace/plan.h"

struct clc_transfer {
    const struct clc_trace_plan *plan;
    const struct clc_step *step;
    struct clc_resident *source, *target; /* NULL for the host's own memory */
    /* The host's side, with rows packed: what is uploaded, or room for what is read back. */
    uint8_t *host;
    uint64_t host_size;
};

CLC_CHECKED clc_status clc_transfer_run(const struct clc_transfer *transfer);
/* After a read-back whose `target` is shared memory: puts `host` there, as the call lays it out. */
CLC_CHECKED clc_status clc_transfer_deliver(const struct clc_transfer *transfer);

#endif
