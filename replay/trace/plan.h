/* A process's call stream, reduced to the commands that touch memory, in an order that its queues
 * and events allow. Making a plan starts no runtime. Once made, any thread may read it. */
#ifndef CLC_REPLAY_TRACE_PLAN_H
#define CLC_REPLAY_TRACE_PLAN_H

#include "base/dictionary.h"
#include "format/api/description.h"
#include "format/stream/reader.h"
#include "replay/engine/resident.h"

/* The id's value in a table that starts as all zero. It is made if it is new. NULL: out of memory.
 */
static inline void *clc_ids_add(struct clc_dictionary *table, uint64_t id, size_t size)
{
    table->value_size = size;
    return clc_dictionary_add(table, &id, sizeof id);
}

static inline void *clc_ids_find(const struct clc_dictionary *table, uint64_t id)
{
    return clc_dictionary_find(table, &id, sizeof id);
}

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
    /* Of an unmapping whose bytes the host need not all have written: the call that mapped them. */
    uint64_t mapped_by;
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
    size_t order; /* its position in the plan's */
};

/* One of the app's commands with the steps that it has, or a wait of the host's. Those of a lane
 * run one after another. Nothing starts before the host's earlier ones have ended. */
struct clc_order {
    size_t end;            /* of its steps, which start where those of the one before end */
    uint64_t lane, device; /* 0 for the host */
    const size_t *waits;   /* the positions of those in other lanes that must end first */
    size_t wait_count;
    bool awaited; /* another has it among those */
};

struct clc_trace_plan {
    const struct clc_step *steps;
    size_t step_count;
    const struct clc_order *orders; /* every step is in one */
    bool has_unseen_waits;          /* the host may have waited where these do not say so */
    uint64_t calls;
    const struct clc_trace_backend *backend;
    /* By id: struct clc_planned_object, struct clc_planned_memory, and a position in `steps`. */
    struct clc_dictionary objects, memories, launch_steps;
    struct clc_buffer step_bytes, order_bytes;
    struct clc_arena arena;
};

/* Free the plan also where this fails. */
CLC_CHECKED clc_status clc_trace_plan_make(struct clc_reader *reader, struct clc_trace_plan *plan);
void clc_trace_plan_free(struct clc_trace_plan *plan);

/* NULL for a launch that the plan does not have. */
const struct clc_step *clc_trace_plan_launch(const struct clc_trace_plan *plan, uint64_t launch);

struct clc_transfer {
    const struct clc_trace_plan *plan;
    const struct clc_step *step;
    struct clc_resident *source, *target; /* NULL for the host's own memory */
    /* The host's side, with rows packed: what is uploaded, or room for what is read back. */
    uint8_t *host;
    uint64_t host_size;
    void *lane; /* if set, it goes there and need not be waited for */
};

/* The bytes of an allocation that a command touches: `rows` rows of `size` bytes to a slice. */
struct clc_rect {
    uint64_t offset, size, rows, slices, row_pitch, slice_pitch;
};

static inline uint64_t clc_rect_volume(const struct clc_rect *box)
{
    return box->size * box->rows * box->slices;
}

static inline uint64_t clc_rect_row(const struct clc_rect *box, uint64_t row)
{
    return box->offset + row / box->rows * box->slice_pitch + row % box->rows * box->row_pitch;
}

/* The host's memory, of a kind that a device can reach while it does other work. */
struct clc_pinned {
    size_t size;
    uint8_t *data;
    void *handle;
};

/* Queues that run side by side. Only `finish`, and `await` with no lane, wait for the device. */
struct clc_lane_backend {
    clc_status (*open)(void *context, void **lane);
    void (*close)(void *lane);
    clc_status (*launch)(void *context, void *lane, void *kernel, const struct clc_launch *launch);
    /* A mark stands for all that the lane has been given so far. */
    clc_status (*mark)(void *lane, void **mark);
    clc_status (*await)(void *lane, void *mark);
    void (*release_mark)(void *mark);
    clc_status (*finish)(void *lane);
    clc_status (*pin)(void *context, struct clc_pinned *pinned); /* which has its size */
    void (*unpin)(void *context, const struct clc_pinned *pinned);
};

struct clc_trace_backend {
    /* Gives the plan its memories, its objects, and the bytes of its steps and orders. */
    clc_status (*plan)(struct clc_reader *reader, struct clc_trace_plan *plan);
    /* Runs a step that moves bytes, and waits for it. */
    clc_status (*run)(const struct clc_transfer *transfer);
    /* Where the step's target or source lies. The box is not empty, and is inside the allocation.
     */
    clc_status (*locate)(const struct clc_transfer *transfer, bool target, struct clc_rect *box);
    const struct clc_lane_backend *lanes;
};

#endif
