#include "capture/backends/cuda/lanes.h"

#include "capture/backends/cuda/fault.h"

#include <stdlib.h>
#include <sys/param.h>

/* Wider graphs share them, as they share the device's queues without us. */
enum {
    MAX_LANES = 32
};

struct place {
    unsigned lane;
    CUevent done; /* where a node in another lane needs it */
};

struct lanes {
    CUstream streams[MAX_LANES]; /* the first stands for the app's */
    size_t count;
    struct place places[];
};

/* For each lane, the latest of its nodes that lies behind some point, plus 1. */
struct past {
    uint32_t latest[MAX_LANES];
};

/* A node takes the first lane that holds nothing but what it has to wait for anyway. */
static void place_nodes(struct lanes *lanes, const struct plan *plan, struct past *pasts)
{
    struct past now = {0};
    for (size_t i = 0; i < lanes->count; i++) {
        const struct node *node = plan_node(plan, i);
        uint32_t *latest = pasts[i].latest;
        for (size_t j = 0; j < node->need_count; j++)
            for (unsigned lane = 0; lane < MAX_LANES; lane++)
                latest[lane] = MAX(latest[lane], pasts[plan_need(plan, node, j)].latest[lane]);
        unsigned lane = 0;
        while (lane < MAX_LANES && latest[lane] != now.latest[lane])
            lane++;
        lane = lanes->places[i].lane = lane < MAX_LANES ? lane : i % MAX_LANES;
        latest[lane] = now.latest[lane] = (uint32_t)i + 1;
    }
}

static bool make_streams_and_events(struct lanes *lanes, const struct plan *plan)
{
    for (size_t i = 0; i < lanes->count; i++) {
        const struct node *node = plan_node(plan, i);
        unsigned lane = lanes->places[i].lane;
        if (lane && !lanes->streams[lane] &&
            cu.cuStreamCreate(&lanes->streams[lane], CU_STREAM_NON_BLOCKING) != CUDA_SUCCESS)
            return false;
        for (size_t j = 0; j < node->need_count; j++) {
            struct place *need = &lanes->places[plan_need(plan, node, j)];
            if (need->lane != lane && !need->done &&
                cu.cuEventCreate(&need->done, CU_EVENT_DISABLE_TIMING) != CUDA_SUCCESS)
                return false;
        }
    }
    return true;
}

struct lanes *lanes_new(const struct plan *plan)
{
    size_t count = plan_count(plan);
    struct lanes *lanes = track_alloc(1, sizeof *lanes + count * sizeof *lanes->places);
    struct past *pasts = track_alloc(count, sizeof *pasts);
    if (lanes && pasts) {
        lanes->count = count;
        place_nodes(lanes, plan, pasts);
    }
    bool made = lanes && pasts && make_streams_and_events(lanes, plan);
    free(pasts);
    if (!made)
        lanes_free(lanes);
    return made ? lanes : NULL;
}

void lanes_free(struct lanes *lanes)
{
    for (size_t i = 0; lanes && i < lanes->count; i++)
        if (lanes->places[i].done)
            cu.cuEventDestroy_v2(lanes->places[i].done);
    for (size_t i = 0; lanes && i < MAX_LANES; i++)
        if (lanes->streams[i])
            cuda_hook_end_stream(&(struct api_call){&clc_cuda_functions[CLC_API_cuStreamDestroy_v2],
                                                    (any_function)cu.cuStreamDestroy_v2,
                                                    .slots = {as_slot(lanes->streams[i])}});
    free(lanes);
}

CUstream lanes_enter(const struct lanes *lanes, const struct plan *plan, size_t index,
                     CUstream stream)
{
    const struct node *node = plan_node(plan, index);
    unsigned lane = lanes->places[index].lane;
    stream = lane ? lanes->streams[lane] : stream;
    for (size_t i = 0; i < node->need_count; i++) {
        const struct place *need = &lanes->places[plan_need(plan, node, i)];
        if (need->lane != lane) {
            cu.cuStreamWaitEvent(stream, need->done, 0);
            cuda_note_hold_up();
        }
    }
    return stream;
}

void lanes_leave(const struct lanes *lanes, size_t index, CUstream lane)
{
    if (lanes->places[index].done)
        cu.cuEventRecord(lanes->places[index].done, lane);
}
