/* Inside trace replay: what is known while a plan is being made, and the parts of that work. */
#ifndef CLC_REPLAY_BACKENDS_OPENCL_TRACE_PLANNER_H
#define CLC_REPLAY_BACKENDS_OPENCL_TRACE_PLANNER_H

#include "base/address_map.h"
#include "replay/backends/opencl/opencl.h"
#include "replay/engine/resident.h"
#include "replay/trace/plan.h"

/* A queue that is out of order gets so many. */
#define CLC_LANES_OF_QUEUE 8

struct clc_planned_queue {
    uint64_t device; /* as for memory */
    bool out_of_order;
    bool holding, barred; /* it has a command that is held back; one of those is a barrier */
    uint64_t lanes[CLC_LANES_OF_QUEUE];
    /* 1 more than the position of an order, or 0: each lane's last, and the latest barrier. */
    size_t tails[CLC_LANES_OF_QUEUE], barrier;
    size_t turn;
};

/* An enqueued command, until it has its place in the plan. */
struct clc_held {
    struct clc_planned_queue *queue;
    uint64_t call, event;
    uint64_t *waits;
    size_t wait_count;
    bool waits_for_all, is_barrier; /* in a queue that is out of order */
    struct clc_bytes steps;
    struct clc_held *prev, *next;
};

/* The launches that one call enqueued. */
struct clc_call_launches {
    uint64_t id;
    struct clc_call_launches *next;
};

struct clc_planner {
    struct clc_reader *reader;
    struct clc_trace_plan *plan;
    struct clc_arena arena, scratch; /* the first lasts until the plan is made */
    struct clc_dictionary queues;    /* struct clc_planned_queue */
    struct clc_dictionary contexts;  /* the device of the first queue of each */
    struct clc_dictionary creations; /* by call: the id of the allocation that it made */
    struct clc_dictionary launches;  /* by call: struct clc_call_launches */
    struct clc_dictionary mappings, command_buffers, buffer_queues, events;
    struct clc_address_map addresses; /* of the SVM and USM that has not been freed */
    struct clc_held *held;
    struct clc_host_wait *host_waits;   /* that have not returned yet */
    struct clc_dictionary event_orders; /* as `tails` has them */
    struct clc_buffer waits;            /* of the order at hand */
    uint64_t lane_count;
    struct clc_buffer steps; /* of the call at hand */
    struct clc_buffer values;
};

CLC_CHECKED clc_status clc_opencl_plan(struct clc_reader *reader, struct clc_trace_plan *plan);

/* The argument at an index of the description, which may be -1. Never NULL. */
const struct clc_value *clc_planner_argument(const struct clc_call *call,
                                             const struct clc_api_function *function, int index);
/* Keeps the call's arguments for `function`, which need only share their names. */
CLC_CHECKED clc_status clc_planner_keep(struct clc_planner *planner, const struct clc_call *call,
                                        const struct clc_api_function *function,
                                        struct clc_planned_call *kept);

/* Reads the queues, allocations and launches. */
CLC_CHECKED clc_status clc_planner_survey(struct clc_planner *planner);
/* Each of these adds the call's steps to `steps`. */
CLC_CHECKED clc_status clc_planner_create(struct clc_planner *planner, const struct clc_call *call,
                                          const struct clc_api_function *function);
CLC_CHECKED clc_status clc_planner_command(struct clc_planner *planner, const struct clc_call *call,
                                           const struct clc_api_function *function);
void clc_planner_forget_address(struct clc_planner *planner, uint64_t allocation);
/* What a memory object or a pointer refers to. */
struct clc_step_side clc_planner_locate(struct clc_planner *planner, const struct clc_value *value);

/* Moves `steps` into the plan, or holds them back while a user event does. */
CLC_CHECKED clc_status clc_planner_order(struct clc_planner *planner, const struct clc_call *call,
                                         const struct clc_api_function *function);
CLC_CHECKED clc_status clc_planner_user_event(struct clc_planner *planner, uint64_t event,
                                              bool complete);

/* These two make an order of the plan's newest steps. */
CLC_CHECKED clc_status clc_planner_place(struct clc_planner *planner,
                                         const struct clc_held *command);
CLC_CHECKED clc_status clc_planner_place_on_host(struct clc_planner *planner);
/* The first notes a call in which the host waits, and the second places those that have returned.
 */
CLC_CHECKED clc_status clc_planner_note_wait(struct clc_planner *planner,
                                             const struct clc_call *call,
                                             const struct clc_api_function *function);
CLC_CHECKED clc_status clc_planner_end_waits(struct clc_planner *planner, uint64_t now_ns);

extern const struct clc_lane_backend clc_opencl_lanes;

struct clc_recall {
    cl_command_queue lane; /* if set, the call goes there and does not block */
    const struct clc_trace_plan *plan;
    /* The residents of the memory that the call touches. The first is never NULL. */
    struct clc_resident *residents[2];
    const struct clc_api_function *function;
    uint64_t slots[CLC_API_MAX_PARAMETERS];
    /* Private. */
    struct clc_arena arena;
    struct clc_buffer views; /* the cl_mem that were made for it */
};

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
