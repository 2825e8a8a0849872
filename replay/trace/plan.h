/* A process's call stream, reduced to the commands that touch memory, in an order that its queues
 * and events allow. Making a plan starts no runtime. Once made, any thread may read it. */
#ifndef CLC_REPLAY_TRACE_PLAN_H
#define CLC_REPLAY_TRACE_PLAN_H

#include "format/api/description.h"
#include "format/stream/reader.h"

struct clc_planned_memory {
    struct clc_allocation allocation;
    size_t last_step; /* 1 more than the position of the last that uses it */
    uint64_t device;  /* the first that its context had a queue on */
    bool mapped;      /* at some time; the host may then have its very bytes, for good */
    bool given;       /* it started with bytes of the app's */
    /* Whether the host can change it with no call; and whether apps do, as it needs no mapping. */
    bool host_can_write, host_writes_freely;
};

/* A call that can be made again: a value for each parameter of `function`, encoded. */
struct clc_planned_call {
    const struct clc_api_function *function;
    struct clc_bytes values;
};

/* A handle: some bytes of an allocation, or an image over another, which `creation` makes. */
struct clc_planned_object {
    struct clc_planned_memory *memory;
    uint64_t offset, size;
    struct clc_planned_call creation;
};

enum clc_step_kind {
    CLC_STEP_ALLOCATE,
    CLC_STEP_LAUNCH,
    CLC_STEP_UPLOAD,
    CLC_STEP_READ_BACK, /* it has a target where the app read into shared memory */
    CLC_STEP_COPY,
    CLC_STEP_FILL,
    CLC_STEP_FOREIGN, /* something that cannot be replayed may have changed the target */
};

/* `memory` is NULL for the host's own. `offset` is where the pointer or the handle starts in it. */
struct clc_step_side {
    struct clc_planned_memory *memory;
    uint64_t offset;
    bool is_pointer;
};

struct clc_step {
    enum clc_step_kind kind;
    uint64_t call;    /* also names its host data */
    const char *name; /* of the function that the app called */
    /* For the unmapping of what the host wrote, this is the call that mapped it. */
    struct clc_planned_call command;
    struct clc_step_side source, target;
    uint64_t size; /* 0 for rectangles */
    bool whole;    /* it overwrites all of the target */
    /* Of a launch. */
    uint64_t launch, device; /* the device as for memory */
    bool stateful;
    /* All the memory that it uses, and for each its `last_step` among the steps before this. */
    struct clc_planned_memory **reach;
    size_t *earlier;
    size_t reach_count;
};

struct clc_trace_plan {
    const struct clc_step *steps;
    size_t step_count;
    uint64_t calls;
    const struct clc_trace_backend *backend;
    /* For the backend only. */
    struct clc_id_entry *objects, *memories, *launch_steps;
    struct clc_buffer step_bytes;
    struct clc_arena arena;
};

/* Free the plan also where this fails. */
CLC_CHECKED clc_status clc_trace_plan_make(struct clc_reader *reader, struct clc_trace_plan *plan);
void clc_trace_plan_free(struct clc_trace_plan *plan);

/* Each returns NULL for an id that the plan does not have. */
const struct clc_planned_object *clc_trace_plan_object(const struct clc_trace_plan *plan,
                                                       uint64_t id);
const struct clc_planned_memory *clc_trace_plan_memory(const struct clc_trace_plan *plan,
                                                       uint64_t allocation);
const struct clc_step *clc_trace_plan_launch(const struct clc_trace_plan *plan, uint64_t launch);

#endif
