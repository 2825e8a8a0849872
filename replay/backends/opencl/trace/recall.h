/* Inside trace replay: makes a recorded call again, by walking its description. Contexts and queues
 * become the replay's, events are dropped, and the call blocks. Zero-initialise one, set `plan` and
 * `residents`, and end it with clc_recall_end(). */
#ifndef CLC_REPLAY_BACKENDS_OPENCL_TRACE_RECALL_H
#define CLC_REPLAY_BACKENDS_OPENCL_TRACE_RECALL_H

#include "replay/backends/opencl/opencl.h"
#include "replay/engine/resident.h"
#include "replay/trace/plan.h"

struct clc_recall {
    const struct clc_trace_plan *plan;
    /* The residents of the memory that the call touches. The first is never NULL. */
    struct clc_resident *residents[2];
    const struct clc_api_function *function;
    uint64_t slots[CLC_API_MAX_PARAMETERS];
    /* Private. */
    struct clc_arena arena;
    struct clc_buffer views; /* the cl_mem that were made for it */
};

static inline void *clc_as_pointer(uint64_t word)
{
    return (void *)(uintptr_t)word; // NOLINT(performance-no-int-to-ptr)
}

static inline const struct clc_opencl *clc_recall_device(const struct clc_recall *recall)
{
    return recall->residents[0]->context->handle;
}

CLC_CHECKED clc_status clc_recall_decode(struct clc_recall *recall,
                                         const struct clc_planned_call *call);
/* The slot of the parameter with this name, or NULL. */
uint64_t *clc_recall_slot(struct clc_recall *recall, const char *name);
/* What a slot holds, as a pointer; NULL where there is no such parameter. */
void *clc_recall_pointer(struct clc_recall *recall, int index);
void *clc_recall_named_pointer(struct clc_recall *recall, const char *name);
/* `result` is what the function returns, unless that is its status. */
CLC_CHECKED clc_status clc_recall_invoke(struct clc_recall *recall, void **result);
void clc_recall_end(struct clc_recall *recall);

#endif
