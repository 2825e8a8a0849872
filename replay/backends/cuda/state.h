/* What the parts of the CUDA backend share. The functions are entries of its table. */
#ifndef CLC_REPLAY_BACKENDS_CUDA_STATE_H
#define CLC_REPLAY_BACKENDS_CUDA_STATE_H

#include "base/address_map.h"
#include "format/api/cuda/driver.h"
#include "replay/engine/backend.h"

#include <stdatomic.h>

extern struct clc_cuda_driver clc_cu;
#define CU_TRY(call, what) CLC_TRY(clc_cuda_status(clc_cu.call, what))

/* The unit in which every GPU maps memory. */
#define GRANULE ((uint64_t)2 << 20)

static inline uint64_t round_down(uint64_t address, uint64_t unit)
{
    return address / unit * unit;
}

struct cuda_flusher {
    CUmodule module;
    CUfunction kernel;
    CUdeviceptr buffer; /* 0 until all is ready */
    size_t size;
};

/* A device's primary context. */
struct cuda_context {
    CUdevice device;
    CUcontext handle;
    CUevent start, end;
    atomic_bool launched; /* see clock.c, like the next */
    uint64_t event_ns;
    struct cuda_flusher flusher;
    struct counting *counting; /* set while runs are passes of the counters */
};

/* The worker may have several devices open. */
static inline void cuda_enter(const struct cuda_context *context)
{
    clc_cu.cuCtxSetCurrent(context->handle);
}

/* Steps through the memory of a launch, and gives each once. `at` starts at 0. */
const struct clc_memory *clc_cuda_next_memory(const struct clc_bind_request *request, size_t *at);

/* Before the context is made, since that takes addresses for itself. What cannot be had is left. */
void clc_cuda_reserve(struct clc_reader *reader);
void clc_cuda_unreserve(void);
bool clc_cuda_has_addresses(struct clc_reader *reader);
/* How many bytes from there on are in one reservation. */
uint64_t clc_cuda_reserved_from(uint64_t address);

/* Before a run: the device loses its access to other launches' memory, so a stray access faults. */
clc_status clc_cuda_isolate(const struct clc_bind_request *request);
/* Gives it back, before a copy. */
clc_status clc_cuda_allow(uint64_t address, uint64_t size);
clc_status clc_cuda_allocate(void *context, struct clc_memory *memory, uint64_t wanted);
void clc_cuda_release_memory(void *context, struct clc_memory *memory);

clc_status clc_cuda_build(void *context, const struct clc_build_request *request, void **program);
void clc_cuda_release_program(void *context, void *program);
clc_status clc_cuda_bind_kernel(void *context, void *program,
                                const struct clc_bind_request *request, void **kernel);
void clc_cuda_release_kernel(void *context, void *kernel);
clc_status clc_cuda_run(void *context, void *kernel, const struct clc_launch *launch, uint64_t *ns);
clc_status clc_cuda_limits(void *context, void *kernel, struct clc_limits *limits);
bool clc_cuda_try_harder(void *kernel, bool harder);
uint64_t clc_cuda_registers(const void *kernel);

/* These bracket a launch. The second waits for it. */
clc_status clc_cuda_start_clock(struct cuda_context *context);
CUresult clc_cuda_stop_clock(struct cuda_context *context, uint64_t *ns);

clc_status clc_cuda_flush_caches(void *opened);
void clc_cuda_release_flusher(struct cuda_flusher *flusher);

clc_status clc_cuda_count(void *opened, void *kernel, struct clc_count_request *request);
/* These bracket the kernel of a pass. */
void clc_cuda_begin_pass(struct counting *counting);
void clc_cuda_end_pass(struct counting *counting);

#endif
